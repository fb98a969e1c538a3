"""CSV files that go through a spreadsheet and come back."""

import csv
import re
from collections.abc import Callable, Iterable, Sequence
from difflib import SequenceMatcher
from io import StringIO
from pathlib import Path
from unicodedata import normalize

from varsel_teach.classroom.grading.marks import GradedCopy, french
from varsel_teach.data.text import read_text
from varsel_teach.errors import VarselError
from varsel_teach.exercises.verbal import fold

Rows = list[list[str]]


def _as_text(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{cell}" if re.match(r"\s*[=+@]|\s*-.|[\t\r]", cell, re.DOTALL) else cell


def as_typed(cell: str) -> str:
    return cell[1:] if _as_text(cell[1:]) == cell else cell


def to_csv(rows: Iterable[Sequence[str]], delimiter: str) -> bytes:
    text = StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue().encode("utf-8-sig", errors="replace")


def for_excel(rows: Iterable[Sequence[str]]) -> bytes:
    return to_csv(([_as_text(cell) for cell in row] for row in rows), ";")


def read_sheet(path: Path, is_header: Callable[[set[str]], bool]) -> Rows | None:
    """The header, known by its folded names, then the rows, none shorter than it."""
    lines = StringIO(read_text(path), newline="").readlines()
    for start, line in enumerate(lines[:20]):
        for delimiter in ";,\t":
            if is_header(set(map(fold, line.split(delimiter)))):
                reader = csv.reader(lines[start:], delimiter=delimiter, strict=True)
                try:
                    rows = [row for row in reader if "".join(row).strip()]
                except csv.Error:
                    raise VarselError(
                        f"« {path.name} » est tronqué ou abîmé vers la ligne "
                        f"{start + reader.line_num} : un guillemet n'y est pas refermé."
                    ) from None
                return [row + [""] * (len(rows[0]) - len(row)) for row in rows]
    return None


def number(text: str) -> float | None:
    is_number = re.fullmatch(r"\d+([.,]\d*)?|[.,]\d+", text.strip())
    return float(text.replace(",", ".")) if is_number else None


def require_number(text: str, place: str, maximum: float = 1e6) -> float:
    if (value := number(text)) is None or value > maximum:
        raise VarselError(f"{place} : « {text} » n'est pas un nombre entre 0 et {french(maximum)}.")
    return value


def survives_as(original: str, saved: str) -> bool:
    """Excel's default CSV writes ? for the characters that Windows-1252 lacks."""
    original, saved = (" ".join(normalize("NFC", text).split()) for text in (original, saved))
    return saved in (original, original.encode("cp1252", "replace").decode("cp1252"))


def named_copies(name: str, copies: list[GradedCopy]) -> list[GradedCopy]:
    """Those that a cell designates, by the surest of the ways that fit."""
    name, folded = normalize("NFC", name.strip()), fold(name).removesuffix(".ipynb")
    base, identifier = re.sub(r"\(\d+\)$", "", folded), re.sub(r"\D", "", name.rpartition("(")[2])

    def bears(copy: GradedCopy, wanted: str) -> bool:
        return wanted == fold(copy.submission.name).removesuffix(".ipynb")

    def is_respelt(copy: GradedCopy) -> bool:
        """Moodle's number alone is not enough: a group and a student may have the same."""
        return (
            base != folded
            and identifier == copy.submission.participant
            and SequenceMatcher(None, base, fold(copy.submission.name)).ratio() >= 0.7
            and (bears(copy, base) or not any(bears(other, base) for other in copies))
        )

    ways: list[Callable[[GradedCopy], object]] = [
        lambda copy: name == copy.submission.label,
        lambda copy: survives_as(copy.submission.label, name),
        is_respelt,
        lambda copy: bears(copy, folded),
        lambda copy: copy.student and folded.removeprefix("n°") == fold(copy.student),
    ]
    return next(filter(None, ([copy for copy in copies if way(copy)] for way in ways)), [])
