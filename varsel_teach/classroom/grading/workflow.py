"""`varsel grade`, from the copies to the folder left to the teacher."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from varsel_teach.classroom.grading.batch import grade_all, guess_homework, rerun_all
from varsel_teach.classroom.grading.decisions import SHEET, Decisions
from varsel_teach.classroom.grading.marks import GradedCopy
from varsel_teach.classroom.grading.marks_sheet import MARKS_SHEET, marks_table, review_changes
from varsel_teach.classroom.grading.memory import MEMORY_FILE, REPORT_FILE, Memory, recall
from varsel_teach.classroom.grading.reports import class_report, feedback_pages
from varsel_teach.classroom.grading.rerun import Limits
from varsel_teach.classroom.grading.spreadsheets import for_excel
from varsel_teach.classroom.grading.submissions import Submission, open_submissions
from varsel_teach.classroom.grading.upload import MARKS_FILE, PAGES_FILE, upload_files
from varsel_teach.classroom.grading.worksheet import Worksheet
from varsel_teach.classroom.homework import Homework
from varsel_teach.errors import VarselError, counted, quoted
from varsel_teach.writing import retire, write_file, write_files

PAGES_FOLDER = "retours"


def _claim(folder: Path, memory: Memory, homework: Homework) -> None:
    name = homework.sample.name
    if memory.assignment not in ("", name):
        raise VarselError(
            f"« {folder} » contient les notes du devoir « {memory.assignment} » : choisissez un "
            f"autre dossier pour « {name} », avec -o."
        )
    memory.assignment = name


def _mark(
    submissions: list[Submission],
    homework: Homework,
    memory: Memory,
    limits: Limits | None,
    folder: Path,
) -> list[GradedCopy]:
    accepted = memory.accepted.get(homework.version, [])
    copies = grade_all(submissions, homework, accepted, memory.runs)
    foreign = Counter(c.refusal for c in copies if c.version and c.version not in accepted)
    if foreign and foreign.total() == sum(copy.version is not None for copy in copies):
        ((refusal, count),) = foreign.most_common(1)
        raise VarselError(
            f"Rien n'est noté avec {homework.description}. {refusal} Cela concerne "
            f"{counted(count, 'copie')}."
        )
    if limits is None:
        return copies
    runs = list(zip(submissions, rerun_all(submissions, limits), strict=True))
    memory.runs |= {submission.digest: run for submission, run in runs if not isinstance(run, str)}
    write_file(folder / MEMORY_FILE, memory.content())  # a slip in a sheet must not cost the runs
    copies = grade_all(submissions, homework, accepted, memory.runs)
    for copy, (_, run) in zip(copies, runs, strict=True):
        if isinstance(run, str) and run != copy.refusal:
            copy.remarks.append(run)
    return copies


def _provenance(copies: list[GradedCopy], homework: Homework) -> list[str]:
    versions = Counter(copy.version for copy in copies if copy.version and copy.student)
    return [f"Correction d'après {homework.description}."] + [
        f"À votre demande, elle vaut aussi pour {counted(count, 'copie')} de la version {version}."
        for version, count in versions.items()
    ]


def _outcome(copies: list[GradedCopy], decisions: Decisions, folder: Path) -> list[str]:
    final = sum(copy.is_final for copy in copies)
    messages = [f"{counted(final, 'note définitive')} sur {len(copies)}. Résultats dans {folder}."]
    messages += [f"{c.submission.label} ({c.state}) : {c.notices}" for c in copies if c.notices]
    if orphans := dict.fromkeys(decisions.orphans):
        messages.append(f"Lignes de {SHEET} gardées, sans effet sur ce lot : {quoted(orphans)}.")
    if waiting := len(copies) - final:
        provisional = sum(copy.provisional for copy in copies)
        among = f", dont {counted(provisional, 'note provisoire')}" * bool(provisional)
        messages.append(
            f"{counted(waiting, 'copie')} en attente, hors des fichiers pour Moodle"
            f"{among} : remplissez la colonne Points de {SHEET} "
            f"({counted(decisions.pending, 'ligne')}), puis relancez cette commande."
        )
    return messages


def grade_class(
    place: Path,
    folder: Path,
    assignment: str | None,
    worksheet_path: Path | None,
    accept: Sequence[str],
    limits: Limits | None,
) -> list[str]:
    """Write the results, all or none; return what the teacher should be told."""
    memory = recall(folder)
    decisions = Decisions(folder, memory.set_aside)
    worksheet = Worksheet(worksheet_path) if worksheet_path else None
    with open_submissions(place, folder) as submissions:
        homework = Homework.find(assignment) if assignment else guess_homework(submissions)
        _claim(folder, memory, homework)
        if accept:
            known = memory.accepted.get(homework.version, [])
            memory.accepted[homework.version] = sorted({*known, *accept})
        copies = _mark(submissions, homework, memory, limits, folder)
    key = homework.sample
    absentees = worksheet.attribute(copies) if worksheet else []
    decisions.apply(copies + absentees, key.points)
    copies += [copy for copy in absentees if copy.marks or copy.is_final]

    table, provenance = marks_table(copies, key.points), _provenance(copies, homework)
    messages = [*provenance, *_outcome(copies, decisions, folder)]
    messages += review_changes(folder, memory.marks, table, copies)
    memory.marks, memory.set_aside = table, decisions.set_aside
    sheets = {folder / SHEET: decisions.content(), folder / MARKS_SHEET: for_excel(table)}
    pages = {folder / REPORT_FILE: class_report(copies, key, provenance)}
    pages |= {
        folder / PAGES_FOLDER / n: html for n, html in feedback_pages(copies, key.name).items()
    }
    uploads, advice = (
        upload_files(worksheet, key.name, folder, memory.overridden) if worksheet else ({}, [])
    )
    files = sheets | uploads | {path: html.encode(errors="replace") for path, html in pages.items()}
    write_files(files | {folder / MEMORY_FILE: memory.content()}, [*sheets, folder / MARKS_FILE])
    _clear_outdated(folder, set(files))
    if not worksheet and any(copy.submission.participant for copy in copies):
        advice = [
            f"Pour obtenir {MARKS_FILE} et {PAGES_FILE}, ajoutez --worksheet et le formulaire."
        ]
    return messages + advice


def _clear_outdated(folder: Path, written: set[Path]) -> None:
    current = {path.stat().st_ino for path in written}  # a disk may respell the names
    for path in [*folder.glob(f"{PAGES_FOLDER}/*_retour*.html"), *folder.glob(PAGES_FILE)]:
        if path.stat().st_ino not in current:
            path.unlink()
    for path in set(folder.glob(MARKS_FILE)) - written:
        retire(path)
