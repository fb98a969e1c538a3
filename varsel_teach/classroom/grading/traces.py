"""What a saved copy shows of one question: its record, its cells, and whether the two agree."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from math import inf

from varsel_teach.classroom.grading.dependence import depends_on
from varsel_teach.classroom.homework import PRINTED_VERSION, Homework
from varsel_teach.exercises.saved import Record, SavedCell, SavedNotebook, cell_digest
from varsel_teach.exercises.verbal import Text

_CALL = (
    r"\.(?:numbers?|terms|moves|choice|function|text)"
    r"""\(\s*(?:question\s*=\s*)?["']?{}["']?\s*,"""
)
# Any other error may come from the machine: a missing file or package, memory, Ctrl+C.
_ERRORS_OF_CODE = re.compile(
    r"(Syntax|Indentation|Tab|Name|UnboundLocal|Type|Value|Key|Index|Attribute|ZeroDivision"
    r"|Recursion|Assertion|LinAlg|Patsy|Varsel)Error"
)


def _is_current(record: Record, cell: SavedCell) -> bool:
    """Copies made with 0.1 and 0.2 do not say which code ran."""
    return record.get("code") in (None, cell_digest(cell.source))


def _failure(cell: SavedCell) -> Record | None:
    return next((record for record in cell.records if "error" in record), None)


@dataclass
class Trace:
    notebook: SavedNotebook
    homework: Homework
    question: str
    is_other_version: bool

    def _is_answer(self, record: Record) -> bool:
        asked = self.homework.sample.name, self.question
        return (record.get("assignment"), str(record.get("question"))) == asked

    def _is_untouched(self, cell: SavedCell) -> bool:
        return cell.digest == self.homework.blank_digests[self.question]

    @cached_property
    def record(self) -> Record | None:
        """The last answer given."""
        answers = [r for r in self.notebook.records if self._is_answer(r) and r.get("tried")]
        return answers[-1] if answers else None

    @cached_property
    def _written(self) -> list[SavedCell]:
        return [cell for cell in self.notebook.cells if cell.source.strip()]

    @cached_property
    def _positions(self) -> list[int]:
        call = re.compile(_CALL.format(re.escape(self.question)))
        return [
            position
            for position, cell in enumerate(self._written)
            if call.search(cell.source)
            or any(map(self._is_answer, cell.records))
            or self._is_untouched(cell)
        ]

    @property
    def cells(self) -> list[SavedCell]:
        return [self._written[position] for position in self._positions]

    @cached_property
    def filled(self) -> list[SavedCell]:
        return [cell for cell in self.cells if not self._is_untouched(cell)]

    def _is_added(self, cell: SavedCell) -> bool:
        return (
            cell.digest not in self.homework.handed_out
            and not PRINTED_VERSION.search(cell.source)
            and not any("error" not in record for record in cell.records)
            and not (cell.kind == "code" and re.search(_CALL.format(".+?"), cell.source))
        )

    @cached_property
    def beside(self) -> list[SavedCell]:
        """What the student wrote next to the cell, which may be the answer; for an open question,
        also their texts anywhere.
        """
        is_open = isinstance(self.homework.sample.answers[self.question], Text)
        near = {position + shift for position in self._positions for shift in (-1, 0, 1)}
        return [
            cell
            for position, cell in enumerate(self._written)
            if position in near or (is_open and (cell.kind != "code" or '"""' in cell.source))
            if self._is_added(cell)
        ]

    def _run_to(self, cell: SavedCell) -> list[SavedCell]:
        return [c for c in self._written[: self._written.index(cell) + 1] if c.kind == "code"]

    def _rests_on(self, is_suspect: Callable[[SavedCell, SavedCell], bool]) -> bool:
        """`is_suspect` takes the cell of the recorded answer, and a cell above it."""
        cell = next((cell for cell in self.cells if self.record in cell.records), None)
        return bool(
            cell
            and cell.kind == "code"
            and depends_on(self._run_to(cell), partial(is_suspect, cell))
        )

    @property
    def follows_a_change(self) -> bool:
        """A cell that the answer depends on was edited, or run again, after it."""

        def changed(cell: SavedCell, above: SavedCell) -> bool:
            ran_later = (above.count or 0) > (cell.count or inf)
            return ran_later or not all(_is_current(record, above) for record in above.records)

        return self._rests_on(changed)

    @property
    def follows_an_error(self) -> bool:
        return self._rests_on(lambda _, above: bool(_failure(above)))

    @property
    def has_other_given_code(self) -> bool:
        """The source hands out code, for this question or above it, that the copy lacks."""
        typed = "".join("".join(cell.source for cell in self._written).split())
        handed_out = [
            SavedCell("code", cell.source, None, [])
            for cell in self.homework.blank.cells
            if cell.cell_type == "code"
        ]

        def is_missing(cell: SavedCell) -> bool:
            lines = (line for line in cell.source.splitlines() if "..." not in line)
            return not all("".join(line.split()) in typed for line in lines)

        run = handed_out[: list(map(self._is_untouched, handed_out)).index(True) + 1]
        return is_missing(run[-1]) or depends_on(run, is_missing)

    @property
    def has_unrecorded_code(self) -> bool:
        return not all(
            any(
                self._is_answer(r) and r.get("tried") and _is_current(r, cell) for r in cell.records
            )
            for cell in self.filled
        )

    @property
    def error(self) -> str:
        failures = filter(None, map(_failure, self.filled))
        return next((str(failure["error"])[:40] for failure in failures), "")

    @property
    def fails_by_itself(self) -> bool:
        """Whether this very code fails in a run from the top, by its own fault."""
        if len(self.filled) != 1 or not (failure := _failure(self.filled[0])):
            return False
        (cell,) = self.filled
        run = self._run_to(cell)
        first = run[0].count or 0
        return (
            [earlier.count for earlier in run] == list(range(first, first + len(run)))
            and not depends_on(run, lambda above: bool(_failure(above)))
            and _is_current(failure, cell)
            and bool(_ERRORS_OF_CODE.fullmatch(self.error))
        )

    @property
    def code(self) -> str:
        typed = self.filled or self.beside
        return "\n\n".join(cell.source for cell in typed)
