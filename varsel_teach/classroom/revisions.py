"""A student's work in one version of a lesson, carried over into another."""

import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from copy import deepcopy
from functools import cache
from pathlib import Path
from typing import Any

import nbformat

from varsel_teach.classroom.notebooks import fingerprint
from varsel_teach.exercises.saved import cell_digest
from varsel_teach.exercises.sources import checked_exercises

_REVISED = "*Cette partie a été révisée. Voici ce que vous aviez écrit dans la version précédente.*"


def read_lesson(content: bytes) -> Any:
    """None if the file is damaged."""
    try:
        raw = json.loads(content)
        for cell in raw["cells"]:
            cell |= {"source": "".join(cell["source"]), "metadata": dict(cell["metadata"])}
            cell["cell_type"] = str(cell["cell_type"])
        raw["metadata"]["varsel"] = dict(raw["metadata"].get("varsel", {}))
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        return None
    return nbformat.from_dict(raw)


def revision(notebook: Any) -> str:
    return str(notebook.metadata.varsel.get("revision"))


@cache
def _early_versions() -> dict[str, dict[str, str]]:
    """Lessons from 0.1 and 0.2 do not say what their cells held: {version: {cell id: digest}}."""
    table = json.loads(Path(__file__).with_name("early_lessons.json").read_bytes())
    return {
        version: {f"cell-{rank}": digest for rank, digest in enumerate(digests.split(" "))}
        for version, digests in table.items()
    }


def _origin(cell: Any, notebook: Any) -> str | None:
    """The digest of the cell as it was handed out; None for one that the student added."""
    early = _early_versions().get(str(notebook.metadata.varsel.get("version")), {})
    return cell.metadata.get("varsel") or early.get(cell.get("id"))


def _is_own(cell: Any, notebook: Any) -> bool:
    return bool(cell.source.strip()) and cell_digest(cell.source) != _origin(cell, notebook)


def own_work(notebook: Any) -> set[str]:
    return {cell_digest(cell.source) for cell in notebook.cells if _is_own(cell, notebook)}


def _carried(notebook: Any) -> set[str]:
    """The work that it took from earlier notebooks, even if the student has since changed it."""
    return set(map(str, notebook.metadata.varsel.get("carried", [])))


def covers(notebook: Any, other: Any) -> bool:
    """Whether `other` has nothing to add to it."""
    return own_work(other) <= own_work(notebook) | _carried(notebook)


def is_untouched(notebook: Any) -> bool:
    """Running cells leaves nothing to keep: the journal has the answers to the quiz."""
    as_handed_out = fingerprint(notebook) == notebook.metadata.varsel.get("version")
    is_ours = bool(notebook.metadata.varsel)
    return as_handed_out or (is_ours and not any(_is_own(c, notebook) for c in notebook.cells))


class _Merge:
    def __init__(self, lesson: Any) -> None:
        self.lesson = deepcopy(lesson)
        self.digests = [cell_digest(cell.source) for cell in lesson.cells]
        self.exercises = {
            name: position
            for position, cell in reversed(list(enumerate(lesson.cells)))
            for name in checked_exercises(cell.source)
        }
        self.added: dict[int, list[Any]] = defaultdict(list)  # by the cell that they follow
        self.seen = set(self.digests)

    def _position(self, digest: str | None, after: int) -> int | None:
        found = [position for position, known in enumerate(self.digests) if known == digest]
        return next((position for position in found if position > after), next(iter(found), None))

    def take(self, notebook: Any, outdated: set[str]) -> None:
        anchor = -1
        checks = Counter(
            name for cell in notebook.cells for name in set(checked_exercises(cell.source))
        )
        for cell in notebook.cells:
            origin, digest = _origin(cell, notebook), cell_digest(cell.source)
            position = self._position(origin or digest, anchor)
            name = next(iter(checked_exercises(cell.source)), "")
            if position is None and not origin and checks[name] == 1:  # cut, then pasted
                position = self.exercises.get(name)
            home = self.exercises.get(name) if position is None and origin else position
            anchor = anchor if home is None else home
            is_known = digest in outdated or (digest in self.seen and (origin or position))
            if is_known or not _is_own(cell, notebook):
                continue
            if position is not None and not _is_own(self.lesson.cells[position], self.lesson):
                blank = self.lesson.cells[position]
                self.lesson.cells[position] = _like(cell, id=blank.id, metadata=blank.metadata)
            elif cell.source not in (other.source for other in self.added[anchor]):
                if origin and position is None:
                    self.added[anchor].append(nbformat.v4.new_markdown_cell(_REVISED))
                metadata = {key: value for key, value in cell.metadata.items() if key != "varsel"}
                self.added[anchor].append(_like(cell, metadata=metadata))
            self.seen.add(digest)

    def result(self) -> Any:
        for rank, cell in enumerate(cell for cells in self.added.values() for cell in cells):
            cell.id = f"own-{rank}"
        cells = list(self.added[-1])
        for position, cell in enumerate(self.lesson.cells):
            cells += [cell, *self.added[position]]
        self.lesson.cells = cells
        return self.lesson


def _like(cell: Any, **changes: Any) -> Any:
    return nbformat.from_dict(dict(cell) | changes)


def carried_over(lesson: Any, notebooks: Sequence[Any]) -> Any:
    """The lesson with the answers and added cells of these notebooks; the first has priority."""
    merge = _Merge(lesson)
    for notebook in notebooks:
        # What another notebook took from this one has been kept there, or corrected.
        successors = (other for other in notebooks if not _carried(other) <= _carried(notebook))
        merge.take(notebook, set().union(*map(_carried, successors)))
    taken = set().union(*map(own_work, notebooks), *map(_carried, notebooks))
    merge.lesson.metadata.varsel["carried"] = sorted(taken)
    return merge.result()
