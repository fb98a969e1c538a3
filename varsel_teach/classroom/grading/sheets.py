"""The spreadsheets of grading: marks, open answers, and Moodle's worksheet."""

import csv
import re
from collections.abc import Iterable, Sequence
from html import escape
from io import StringIO
from pathlib import Path

from varsel_teach.classroom.grading.marking import OUT_OF, GradedCopy, french
from varsel_teach.data.text import read_text
from varsel_teach.errors import VarselError

OPEN_HEADER = ["Copie", "Question", "Sur", "Points", "Commentaire", "Réponse"]
_MOODLE_HEADERS = {
    "identifier": ("identifiant", "identifier"),
    "grade": ("note", "grade"),
    "maximum": ("note maximale", "maximum grade"),
    "feedback": ("feedback par commentaires", "feedback comments"),
}
_SCALE_HEADERS = {"barème", "scale"}  # Moodle would ignore every numeric mark


def _as_text(cell: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{cell}" if re.match(r"\s*[=+@]|\s*-.|[\t\r]", cell, re.DOTALL) else cell


def _as_typed(cell: str) -> str:
    return cell[1:] if _as_text(cell[1:]) == cell else cell


def _csv(rows: Iterable[Sequence[str]], delimiter: str) -> bytes:
    text = StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue().encode("utf-8-sig", errors="replace")


def _for_excel(rows: Iterable[Sequence[str]]) -> bytes:
    return _csv(([_as_text(cell) for cell in row] for row in rows), ";")


def _read(path: Path) -> list[list[str]]:
    text = read_text(path)
    try:
        delimiter = csv.Sniffer().sniff(text.partition("\n")[0], ",;\t").delimiter
        return [
            row for row in csv.reader(StringIO(text, newline=""), delimiter=delimiter) if any(row)
        ]
    except csv.Error:
        raise VarselError(
            f"« {path.name} » n'est pas un tableau CSV dont la première ligne est l'en-tête."
        ) from None


def _number(text: str, place: str, maximum: float = 1e6) -> float:
    if (
        not re.fullmatch(r"\d+([.,]\d+)?", text.strip())
        or (value := float(text.replace(",", "."))) > maximum
    ):
        raise VarselError(f"{place} : « {text} » n'est pas un nombre entre 0 et {french(maximum)}.")
    return value


def marks_sheet(copies: list[GradedCopy], points: dict[str, float]) -> bytes:
    questions = [f"Q{question} (sur {french(possible)})" for question, possible in points.items()]
    rows = [["Copie", "Numéro d'étudiant", f"Note sur {OUT_OF}", "État", *questions, "Remarques"]]
    for copy in copies:
        earned = [french(copy.marks[q].earned) if copy.marks else "" for q in points]
        number = copy.student and f"n° {copy.student}"  # or Excel would drop its leading zeros
        rows.append(
            [
                copy.submission.label,
                number,
                french(copy.grade),
                copy.state,
                *earned,
                " ".join(copy.remarks),
            ]
        )
    return _for_excel(rows)


def _open_key(cells: Sequence[str], participants: set[str]) -> tuple[str, str]:
    """Moodle's identifier, if any: a spreadsheet may have re-encoded the name beside it."""
    label, question = (cell.strip().lstrip("'") for cell in cells[:2])
    participant = label.rpartition("(")[2].removesuffix(")")
    return participant if participant in participants else label, question


def merge_open_answers(copies: list[GradedCopy], path: Path) -> bytes | None:
    """Apply the points that the teacher typed in `path`; return it with any new answers."""
    header, *rows = _read(path) if path.exists() else [OPEN_HEADER]
    if [name.strip() for name in header[: len(OPEN_HEADER)]] != OPEN_HEADER:
        raise VarselError(f"{path.name} doit garder ses colonnes : {', '.join(OPEN_HEADER)}.")
    participants = {copy.submission.participant for copy in copies}
    rows = [[*map(_as_typed, row), *[""] * (len(OPEN_HEADER) - len(row))] for row in rows]
    sheet = {_open_key(row, participants): row for row in rows}
    for copy in copies:
        for question, mark in copy.marks.items():
            if mark.earned is None:
                blank = [
                    copy.submission.label,
                    f"Q{question}",
                    french(mark.possible),
                    "",
                    "",
                    mark.given,
                ]
                row = sheet.setdefault(_open_key(blank, participants), blank)
                # Letters and digits only: a spreadsheet may have re-encoded the rest.
                if re.sub(r"[^A-Za-z0-9]", "", row[5]) != re.sub(r"[^A-Za-z0-9]", "", mark.given):
                    if row[3].strip():
                        copy.remarks.append(
                            f"La réponse rédigée {question} n'est plus celle que vous aviez notée."
                        )
                    row[:] = blank  # the old points stay in the backup
                elif row[3].strip():
                    mark.earned = _number(row[3], f"{path.name}, {row[0]}, {row[1]}", mark.possible)
                    mark.comment = row[4]
    return _for_excel([header, *sheet.values()]) if sheet else None


def fill_worksheet(copies: list[GradedCopy], path: Path) -> tuple[bytes, list[str]]:
    """Moodle's worksheet with the final marks, and the graded copies that it has no row for."""
    header, *rows = _read(path)
    names = [name.strip().casefold() for name in header]
    column = {
        role: names.index(n)
        for role, spellings in _MOODLE_HEADERS.items()
        for n in spellings
        if n in names
    }
    if not {"identifier", "grade"} <= set(column):
        raise VarselError(
            f"« {path.name} » n'est pas un formulaire d'évaluation de Moodle : il lui faut "
            f"les colonnes Identifiant et Note."
        )
    if _SCALE_HEADERS & set(names):
        raise VarselError(
            "Dans Moodle, ce devoir est évalué par un barème : choisissez une note en points, "
            "puis téléchargez à nouveau le formulaire."
        )
    pending = {copy.submission.participant or copy.submission.label: copy for copy in copies}
    for row in rows:
        row += [""] * (len(header) - len(row))
        copy = pending.pop(re.sub(r"\D", "", row[column["identifier"]]), None)
        if copy is None or copy.grade is None or copy.provisional:
            continue
        maximum = row[column["maximum"]] if "maximum" in column else str(OUT_OF)
        grade = f"{copy.grade * _number(maximum, 'Note maximale') / OUT_OF:.2f}"
        row[column["grade"]] = grade.replace(".", ",") if "," in maximum else grade
        if "feedback" in column:
            row[column["feedback"]] = "<br>".join(map(escape, copy.feedback()))
    absent = [copy.submission.label for copy in pending.values() if copy.grade is not None]
    return _csv([header, *rows], delimiter=","), absent
