"""Finding a student's notebooks."""

from pathlib import Path

from varsel_teach.errors import VarselError
from varsel_teach.exercises.journal import working_folder
from varsel_teach.writing import is_backup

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


def current_copy(lesson: Path, folder: Path) -> Path:
    """Where to go on: the last saved of the notebooks that no other one has superseded."""
    paths = copies_of(lesson, folder)
    if len(paths) < 2:
        return next(iter(paths), folder / f"{lesson.stem}.ipynb")
    from varsel_teach.classroom.revisions import covers, read_lesson  # nbformat loads slowly

    notebooks = {path: found for path in paths if (found := read_lesson(path.read_bytes()))}

    def merit(path: Path) -> tuple[bool, bool]:
        mine = notebooks[path]
        is_superseded = any(
            covers(other, mine) and not covers(mine, other) for other in notebooks.values()
        )
        return not is_superseded, all(
            covers(mine, other) for other in notebooks.values()
        ) and "_revision_" in path.name

    return max(notebooks, key=merit, default=paths[0])
