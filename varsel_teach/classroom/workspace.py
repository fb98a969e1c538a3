"""The student's working folder: lessons are copied in, and work is never overwritten."""

from pathlib import Path
from typing import Any

from varsel_teach.classroom.build import chosen_lessons, student_path
from varsel_teach.classroom.notebooks import to_text
from varsel_teach.classroom.revisions import carried_over, is_untouched, read_lesson, revision
from varsel_teach.errors import VarselError, counted, quoted
from varsel_teach.exercises.journal import Journal, working_folder
from varsel_teach.exercises.saved import make_record
from varsel_teach.resources import COURSE, DATASETS
from varsel_teach.writing import is_backup, retire, write_file

EARLIER_OFFERS = "nouvelles_versions"  # where 0.1 and 0.2 put revised lessons


def existing_folder(folder: str | Path | None) -> Path:
    """By default, the working folder around this notebook."""
    path = (working_folder() or Path()) if folder is None else Path(folder).expanduser()
    if not path.is_dir():
        raise VarselError(f"Le dossier « {path} » n'existe pas : lancez d'abord varsel lab.")
    return path


def copies_of(lesson: Path, folder: Path) -> list[Path]:
    """The student's notebooks for this lesson, the last saved first."""
    endings = ("", "_revision_??????", ".import-*", "_revision_*.import-*")
    patterns = [*(lesson.stem + end for end in endings), f"{EARLIER_OFFERS}/{lesson.stem}_*"]
    paths = (path for pattern in patterns for path in folder.glob(f"{pattern}.ipynb"))
    current = (path for path in paths if not is_backup(path))
    return sorted(current, key=lambda path: path.stat().st_mtime, reverse=True)


def _offer(lesson: Path, fresh: Any, folder: Path, is_damaged: bool) -> str | None:
    """Write the lesson with the student's work in it, beside their own file, once."""
    offer = folder / f"{lesson.stem}_revision_{revision(fresh)[:6]}.ipynb"
    if offer.exists() and read_lesson(offer.read_bytes()):
        return None
    checkpoints = folder.glob(f".ipynb_checkpoints/{lesson.stem}-checkpoint.ipynb")
    paths = [*(checkpoints if is_damaged else []), *copies_of(lesson, folder)]
    work = filter(None, (read_lesson(path.read_bytes()) for path in paths))
    write_file(offer, to_text(carried_over(fresh, list(work))), keep=True)
    if is_damaged:
        return (
            f"{lesson.name} est abîmé (disque plein ?). Il reste tel quel ; continuez dans "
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
        content = copy.read_bytes() if copy.exists() else b""
        if original.startswith(content):  # missing, or cut short while it was being copied
            write_file(copy, original)
            continue
        fresh, mine = read_lesson(original), read_lesson(content)
        if mine and revision(mine) == revision(fresh):
            continue
        # The answers of a student who went on in a revised copy come along too.
        copies = (read_lesson(path.read_bytes()) for path in copies_of(lesson, folder))
        if mine and is_untouched(mine):
            work = [notebook for notebook in copies if notebook and not is_untouched(notebook)]
            write_file(copy, to_text(carried_over(fresh, work)) if work else original)
            replaced += 1
        elif message := _offer(lesson, fresh, folder, is_damaged=mine is None):
            messages.append(message)
    if replaced:
        messages.insert(
            0, f"Mise à jour : {counted(replaced, 'notebook remplacé')}, sans rien perdre."
        )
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
    journal.append([make_record(reset=str(int(lesson)))])
    return (
        f"La leçon {int(lesson)} repart de zéro, exercices et quiz. Si elle est ouverte, fermez-la "
        "sans l'enregistrer, puis rouvrez-la."
    ) + f" Votre ancien travail reste dans {quoted(kept)}." * bool(kept)


def reset_lesson(lesson: int | str, folder: str | Path | None = None) -> None:
    """Recommence une leçon : notebook vierge, exercices et quiz à zéro. L'ancien est gardé."""
    print(start_again(lesson, folder))
