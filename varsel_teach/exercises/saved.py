"""The stored format of answers. Reading a saved notebook runs nothing and trusts nothing."""

import hashlib
import json
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from typing import Any

from varsel_teach.errors import VarselError

MIME_TYPE = "application/vnd.varsel.answer+json"
FORMAT_VERSION = 1
Record = dict[str, Any]


def make_record(**fields: Any) -> Record:
    return {"format": FORMAT_VERSION, "time": datetime.now(UTC).isoformat(), **fields}


def digest(*texts: str) -> str:
    """A short name for these texts, whatever their spacing."""
    squeezed = "\0".join("".join(text.split()) for text in texts)
    return hashlib.sha256(squeezed.encode(errors="replace")).hexdigest()[:12]


def cell_digest(source: str) -> str:
    """Part of the stored format: it tells a cell that the student has edited."""
    return hashlib.sha256(source.rstrip().encode(errors="replace")).hexdigest()[:8]


def cell_records(cell: Any) -> list[Record]:
    outputs = cell.get("outputs", [])
    return [output["data"][MIME_TYPE] for output in outputs if MIME_TYPE in output.get("data", {})]


@dataclass(frozen=True)
class SavedCell:
    kind: str
    source: str
    count: int | None  # its rank among the cells that the kernel ran
    records: list[Record]

    @cached_property
    def digest(self) -> str:
        return digest(self.source)


@dataclass(frozen=True)
class SavedNotebook:
    cells: list[SavedCell]
    stamps: dict[str, Any]  # what we put in its metadata

    @cached_property
    def records(self) -> list[Record]:
        """Oldest first, so that of two answers to one question the later wins."""
        records = (record for cell in self.cells for record in cell.records)
        return sorted(records, key=lambda record: str(record["time"]))


def _saved_cell(cell: Any) -> SavedCell:
    count = cell.get("execution_count")
    return SavedCell(
        str(cell.get("cell_type", "code")),
        "".join(cell.get("source", "")),
        count if isinstance(count, int) else None,
        cell_records(cell),
    )


def read_notebook(content: bytes) -> SavedNotebook:
    if not content.strip():
        raise VarselError("Le fichier est vide.")
    try:
        raw = json.loads(content)
        stamps = dict(raw.get("metadata", {}).get("varsel", {}))
        notebook = SavedNotebook([_saved_cell(cell) for cell in raw["cells"]], stamps)
        newer = any(record["format"] > FORMAT_VERSION for record in notebook.records)
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise VarselError("Le fichier est abîmé, ou n'est pas un notebook.") from None
    if newer:
        raise VarselError(
            "Ce notebook vient d'une version plus récente de varsel-teach : mettez-la à jour."
        )
    return notebook


def saved_records(content: bytes) -> list[Record]:
    return read_notebook(content).records
