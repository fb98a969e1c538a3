"""The folder that grading leaves to the teacher."""

import re
from collections import Counter
from pathlib import Path
from unicodedata import normalize
from zipfile import ZIP_DEFLATED, ZipFile

from varsel_teach.backups import write_keeping
from varsel_teach.classroom.grading import sheets
from varsel_teach.classroom.grading.marking import GradedCopy
from varsel_teach.classroom.grading.reports import class_report, feedback_page
from varsel_teach.classroom.grading.submissions import Submission
from varsel_teach.display.pages import write_page
from varsel_teach.errors import counted, quoted
from varsel_teach.exercises.assignment import Key

OPEN_SHEET = "questions_ouvertes.csv"


def _page_name(submission: Submission) -> str:
    name = normalize("NFC", submission.name.removesuffix(".ipynb"))
    name = re.sub(r"[^\w' -]", "_", name)[:80]
    if not submission.participant:
        return f"{name}_retour"
    # Moodle reads the page's recipient after the first underscore.
    return f"{name.replace('_', ' ')}_{submission.participant}_assignsubmission_file_retour"


def _write_feedback(copies: list[GradedCopy], assignment: str, folder: Path) -> None:
    taken: Counter[str] = Counter()
    for_moodle = []
    for copy in copies:
        name = _page_name(copy.submission)
        taken[name.casefold()] += 1
        suffix = str(taken[name.casefold()]) * (taken[name.casefold()] > 1)
        path = folder / "retours" / f"{name}{suffix}.html"
        write_page(path, feedback_page(copy, assignment))
        if copy.submission.participant and copy.marks and not copy.provisional:
            for_moodle.append(path)
    if for_moodle or (folder / "retours.zip").exists():  # never leave an outdated archive
        with ZipFile(folder / "retours.zip", "w", ZIP_DEFLATED) as archive:
            for path in for_moodle:
                archive.write(path, path.name)


def write_results(
    copies: list[GradedCopy], key: Key, folder: Path, worksheet: Path | None
) -> list[str]:
    """Write everything; return what the teacher should be told."""
    open_answers = sheets.merge_open_answers(copies, folder / OPEN_SHEET)
    graded = sum(copy.grade is not None for copy in copies)
    messages = [f"{counted(graded, 'copie notée')} sur {len(copies)}. Résultats dans {folder}."]
    if worksheet:
        filled, absent = sheets.fill_worksheet(copies, worksheet)
        write_keeping(folder / "moodle.csv", filled)
        messages += [f"Absentes du formulaire de Moodle : {quoted(absent)}."] * bool(absent)
    write_keeping(folder / "notes.csv", sheets.marks_sheet(copies, key.points))
    if open_answers:
        write_keeping(folder / OPEN_SHEET, open_answers)
    write_page(folder / "bilan.html", class_report(copies, key))
    _write_feedback(copies, key.name, folder)
    messages += [
        f"{c.submission.label} ({c.state}) : {' '.join(c.remarks)}" for c in copies if c.remarks
    ]
    if pending := sum(copy.provisional for copy in copies):
        messages.append(
            f"{counted(pending, 'note provisoire')} : notez les réponses rédigées dans la colonne "
            f"Points de {OPEN_SHEET}, puis relancez cette commande. D'ici là, ces copies ne "
            "figurent pas dans les fichiers pour Moodle."
        )
    return messages
