"""The student's journal: one record per line, only ever added to. This is a stored format."""

import json
import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from varsel_teach.errors import VarselError
from varsel_teach.exercises.saved import FORMAT_VERSION, Record, saved_records
from varsel_teach.resources import COURSE, WELCOME
from varsel_teach.writing import append_lines, is_backup

JOURNAL_FILE = "journal.jsonl"
UNSAVED = (
    f"Impossible d'écrire dans {JOURNAL_FILE} (disque plein, dossier protégé ?) : cette réponse "
    "n'est que dans le notebook, pensez à l'enregistrer."
)
_paused = False


def pause_journal() -> None:
    """Jusqu'au redémarrage du noyau, les réponses ne comptent plus dans votre avancement."""
    global _paused
    _paused = True


def lesson_of(record: Record) -> str:
    name = record.get("exercise", record.get("quiz", record.get("reset")))
    return str(name).partition(".")[0]


def _is_work(record: Record) -> bool:
    is_answer = record.get("status") in ("right", "wrong") or bool(record.get("answered"))
    return (is_answer or "reset" in record) and not record.get("paused")


def _identity(record: Record) -> tuple[str, ...]:
    """Not the answer, whose numbers JupyterLab writes in its own way."""
    return tuple(str(record.get(field)) for field in ("time", "exercise", "quiz", "reset"))


def parse_lines(content: bytes) -> list[Record]:
    """A line that was cut short, or that comes from a later format, is passed over."""
    records = []
    for line in content.splitlines():
        with suppress(ValueError, KeyError, TypeError, RecursionError):
            record = json.loads(line)
            if record["format"] <= FORMAT_VERSION and isinstance(record["time"], str):
                records.append(record)
    return records


def since_reset(records: Iterable[Record], lesson: str) -> list[Record]:
    """The lesson's records, oldest first, less those that were voided by starting it again.

    A reset names them, so that it spares the work done meanwhile on another machine.
    """
    own = sorted((r for r in records if lesson_of(r) == lesson), key=lambda r: str(r["time"]))
    voided = {str(time) for record in own for time in record.get("voids", ())}
    return [record for record in own if "reset" not in record and record["time"] not in voided]


@dataclass(frozen=True)
class Journal:
    folder: Path

    @property
    def path(self) -> Path:
        return self.folder / JOURNAL_FILE

    def read(self) -> list[Record]:
        return parse_lines(self.path.read_bytes()) if self.path.exists() else []

    def append(self, records: Iterable[Record]) -> None:
        append_lines(self.path, [json.dumps(record) for record in records])

    def unknown(self, records: Iterable[Record]) -> list[Record]:
        known = set(map(_identity, self.read()))
        by_identity = {_identity(record): record for record in records if _is_work(record)}
        return [record for identity, record in by_identity.items() if identity not in known]

    def catch_up(self) -> tuple[list[Record], list[str]]:
        """Take in what only the saved notebooks hold. Return every record, and the bad files."""
        saved, problems = [], []
        for path in sorted([*self.folder.glob("*.ipynb"), *self.folder.glob("[!.]*/*.ipynb")]):
            try:
                saved += saved_records(path.read_bytes())
            except (VarselError, OSError) as error:
                cause = error if isinstance(error, VarselError) else "Le fichier est illisible."
                advice = f"`{path.name}` : {cause} Supprimez-le s'il ne vous sert plus."
                problems += [advice] * (not is_backup(path))
        records, new = self.read(), self.unknown(saved)
        if new:
            with suppress(OSError):  # they are still in their notebooks
                self.append(new)
        return records + new, problems


def working_folder() -> Path | None:
    """The one around this notebook; failing that, in Jupyter, the notebook's own folder."""
    notebook = Path(os.environ.get("JPY_SESSION_NAME", ""))
    starts = [notebook.parent] * notebook.is_absolute()
    candidates = (
        folder
        for start in (*starts, Path.cwd())
        for folder in (start, *start.parents)
        if any(os.access(folder / name, os.F_OK) for name in (JOURNAL_FILE, f"{WELCOME}.ipynb"))
    )
    folder = next(candidates, next(iter(starts), None))
    return None if folder is None or folder.resolve().is_relative_to(COURSE.resolve()) else folder


def current_journal() -> Journal | None:
    return None if _paused or (folder := working_folder()) is None else Journal(folder)


def log(record: Record) -> bool:
    """Whether nothing went wrong. A paused record is marked, lest it be taken in later."""
    if _paused:
        record["paused"] = True
    try:
        if _is_work(record) and (journal := current_journal()):
            if not journal.path.exists():
                journal.catch_up()
            journal.append([record])
    except OSError:
        return False
    return True
