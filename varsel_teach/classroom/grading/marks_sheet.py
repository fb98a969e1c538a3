"""notes.csv, which each run rewrites: what was typed in it, or changes in it, must be said."""

from pathlib import Path

from varsel_teach.classroom.grading.decisions import SHEET
from varsel_teach.classroom.grading.marks import OUT_OF, GradedCopy, french
from varsel_teach.classroom.grading.spreadsheets import (
    Rows,
    as_typed,
    named_copies,
    number,
    read_sheet,
)
from varsel_teach.errors import VarselError

MARKS_SHEET = "notes.csv"
_GRADE = f"Note sur {OUT_OF}"


def marks_table(copies: list[GradedCopy], points: dict[str, float]) -> Rows:
    questions = [f"Q{question} (sur {french(possible)})" for question, possible in points.items()]
    rows = [["Copie", "Numéro d'étudiant", _GRADE, "État", *questions, "Remarques"]]
    for copy in copies:
        earned = [french(copy.marks[q].earned) if copy.marks else "" for q in points]
        student = copy.student and f"n° {copy.student}"  # or Excel would drop its leading zeros
        label, grade = copy.submission.label, french(copy.grade)
        rows.append([label, student, grade, copy.state, *earned, copy.notices])
    return rows


def _by_copy(table: Rows, copies: list[GradedCopy]) -> dict[str, dict[str, str]]:
    rows = [dict(zip(table[0], map(as_typed, row), strict=False)) for row in table[1:]]
    named = ((named_copies(row.get("Copie", ""), copies), row) for row in rows)
    return {found[0].submission.label: row for found, row in named if len(found) == 1}


def _is_same(first: str, second: str) -> bool:
    return first == second or number(first) == number(second) is not None


def review_changes(folder: Path, written: Rows, table: Rows, copies: list[GradedCopy]) -> list[str]:
    """`written` is the table as the last run left it. Refuse to revert a mark typed since."""
    path = folder / MARKS_SHEET
    found = (path.exists() and read_sheet(path, lambda names: "copie" in names)) or []
    before, on_disk, after = (_by_copy(rows, copies) for rows in (written or found, found, table))
    edits = [
        f"{label}, {column} : {cell}"
        for label, row in on_disk.items()
        for column, cell in row.items()
        if (column == _GRADE or " (sur " in column) and cell.strip()
        if not any(_is_same(cell, rows.get(label, {}).get(column, "")) for rows in (before, after))
    ]
    if edits:
        raise VarselError(
            f"{MARKS_SHEET} a été modifié ({' ; '.join(edits[:10])}), alors que chaque correction "
            f"le réécrit. Reportez ces points dans {SHEET} ou, pour y renoncer, supprimez "
            f"{MARKS_SHEET}. Rien n'a été changé."
        )
    changes = [
        f"{label} : {row[_GRADE]} → {after[label][_GRADE if is_final else 'État']}"
        for label, row in before.items()
        if row.get("État") == "notée" and row.get(_GRADE)
        if not (is_final := after[label]["État"] == "notée")
        or not _is_same(row[_GRADE], after[label][_GRADE])
    ]
    messages = [f"Notes qui changent depuis la dernière correction : {' ; '.join(changes)}."]
    was_annotated = found and written and len(found[0]) > len(written[0])
    was_annotated = was_annotated or any(
        row.get("Remarques", "").strip() != before[label].get("Remarques", "").strip()
        for label, row in on_disk.items()
        if label in before
    )
    return messages * bool(changes) + [
        f"Vos annotations de {MARKS_SHEET} restent dans sa dernière sauvegarde (notes.ancien-…). "
        f"Les commentaires pour les étudiants se saisissent dans {SHEET}."
    ] * bool(was_annotated)
