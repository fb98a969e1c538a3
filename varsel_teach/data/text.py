"""Bytes to text, in one library call."""

from pathlib import Path

from charset_normalizer import from_bytes

from varsel_teach.errors import VarselError

# What spreadsheets and R write on French systems. Among all encodings, short files get exotic ones.
ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def read_text(path: Path) -> str:
    best = from_bytes(path.read_bytes(), cp_isolation=ENCODINGS, threshold=1.0).best()
    if best is None:
        raise VarselError(
            f"« {path.name} » n'est pas un fichier texte en UTF-8, UTF-16 ou Windows-1252."
        )
    return str(best)
