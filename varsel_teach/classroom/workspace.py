"""The student's working folder: lessons are copied in, and work is never overwritten."""

from pathlib import Path
from typing import Any

from varsel_teach.classroom.build import chosen_lessons, student_path
from varsel_teach.classroom.copies import copies_of, existing_folder
from varsel_teach.classroom.notebooks import to_text
from varsel_teach.classroom.revisions import (
    carried_over,
    is_untouched,
    read_lesson,
    revision,
)
from varsel_teach.errors import VarselError, counted, quoted
from varsel_teach.exercises.journal import Journal, since_reset
from varsel_teach.exercises.saved import make_record
from varsel_teach.resources import COURSE, DATASETS
from varsel_teach.writing import append_lines, retire, write_file

OFFERED = ".revisions"  # the names of the revised lessons already offered


def _work(lesson: Path, folder: Path) -> list[Any]:
    """What the student has written in this lesson; for a damaged file, at its last checkpoint."""
    notebooks = []
    for path in copies_of(lesson, folder):
        checkpoint = path.parent / ".ipynb_checkpoints" / f"{path.stem}-checkpoint.ipynb"
        readings = (read_lesson(file.read_bytes()) for file in (path, checkpoint) if file.exists())
        notebooks.append(next(filter(None, readings), None))
    return [notebook for notebook in notebooks if notebook and not is_untouched(notebook)]


def _offer(lesson: Path, fresh: Any, folder: Path, is_damaged: bool) -> str | None:
    """Write the lesson with the student's work in it, beside their own file, once."""
    offer, offered = (
        folder / f"{lesson.stem}_revision_{revision(fresh)[:6]}.ipynb",
        folder / OFFERED,
    )
    was_offered = offered.exists() and offer.name.encode() in offered.read_bytes()
    if read_lesson(offer.read_bytes()) if offer.exists() else was_offered and not is_damaged:
        return None
    damaged = offer if offer.exists() else lesson if is_damaged else None
    write_file(offer, to_text(carried_over(fresh, _work(lesson, folder))), keep=True)
    append_lines(offered, [offer.name])
    if damaged:
        return (
            f"{damaged.name} était abîmé (disque plein ?). Le fichier est gardé ; continuez dans "
            f"{offer.name}, qui reprend ce qui a pu être retrouvé."
        )
    return (
        f"{lesson.name} a une nouvelle version. Votre fichier ne change pas ; {offer.name} est la "
        "leçon révisée, avec vos réponses et vos cellules."
    )


def _update_lessons(folder: Path) -> list[str]:
    messages, replaced = [], 0
    for lesson in sorted(COURSE.glob("*.ipynb")):
        copy, original = folder / lesson.name, lesson.read_bytes()
        if not copy.exists():
            write_file(copy, original)
        if (content := copy.read_bytes()) == original:
            continue
        fresh, mine = read_lesson(original), read_lesson(content)
        if mine and revision(mine) == revision(fresh):
            continue
        if is_untouched(mine) if mine else original.startswith(content):  # nothing to keep in it
            work = _work(lesson, folder)
            write_file(copy, to_text(carried_over(fresh, work)) if work else original)
            replaced += bool(mine)
            if not mine:
                messages.append(
                    f"{lesson.name} était tronqué (disque plein ?) : il est remis en état, avec ce "
                    "qui a pu être retrouvé."
                )
        elif message := _offer(lesson, fresh, folder, is_damaged=mine is None):
            messages.append(message)
    if replaced:
        summary = f"Mise à jour : {counted(replaced, 'notebook remplacé')}, sans rien perdre."
        messages.insert(0, summary)
    return messages


def _copy_data(folder: Path) -> None:
    """For the lessons' R code; the cards give each table's origin and licence."""
    for original in [*DATASETS.glob("*.csv"), *DATASETS.glob("*.md")]:
        copy, content = folder / DATASETS.name / original.name, original.read_bytes()
        mine = copy.read_bytes() if copy.exists() else b""
        if content.startswith(mine) and not mine.endswith(b"\n"):  # missing, or cut in mid-line
            write_file(copy, content)


def claim(folder: Path) -> Journal:
    """Make this a working folder, with a journal that holds everything its notebooks do."""
    if folder.resolve().is_relative_to(COURSE.resolve()):
        raise VarselError(
            f"« {folder} » contient les originaux du cours, qu'une mise à jour remplace : "
            "choisissez un autre dossier de travail."
        )
    folder.mkdir(0o700, parents=True, exist_ok=True)  # classmates may share the machine
    journal = Journal(folder)
    journal.append(journal.unknown(journal.catch_up()[0]))  # unlike catch_up, this may not fail
    return journal


def prepare(folder: Path) -> list[str]:
    """Bring the lessons and data up to date; return what the student should be told."""
    claim(folder)
    messages = _update_lessons(folder)
    _copy_data(folder)
    return messages


def start_again(lesson: int | str, folder: str | Path | None = None) -> str:
    if not str(lesson).isdecimal():
        raise VarselError(f"Donnez le numéro de la leçon, par exemple 6, et non « {lesson} ».")
    (source,) = chosen_lessons([int(lesson)])
    journal, original = claim(existing_folder(folder)), student_path(source)
    blank = original.read_bytes()
    copies = [path for path in copies_of(original, journal.folder) if path.read_bytes() != blank]
    kept = [retire(path).name for path in copies]
    write_file(journal.folder / original.name, blank)
    number = str(int(lesson))
    voided = [record["time"] for record in since_reset(journal.read(), number)]
    journal.append([make_record(reset=number, voids=voided)])
    return (
        f"La leçon {int(lesson)} repart de zéro, exercices et quiz. Si elle est ouverte, fermez-la "
        "sans l'enregistrer, puis rouvrez-la."
    ) + f" Votre ancien travail reste dans {quoted(kept)}." * bool(kept)


def reset_lesson(lesson: int | str, folder: str | Path | None = None) -> None:
    """Recommence une leçon : notebook vierge, exercices et quiz à zéro. L'ancien est gardé."""
    print(start_again(lesson, folder))
