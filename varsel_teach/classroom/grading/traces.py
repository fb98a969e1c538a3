"""What a saved copy shows of one question: its record, its cells, and whether the two agree."""

import re
from dataclasses import dataclass
from functools import cached_property

from varsel_teach.classroom.homework import PRINTED_VERSION, Homework
from varsel_teach.exercises.saved import Record, SavedCell, SavedNotebook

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
    return record.get("code") in (None, cell.digest)


def _failure(cell: SavedCell) -> Record | None:
    return next((record for record in cell.records if "error" in record), None)


@dataclass
class Trace:
    notebook: SavedNotebook
    homework: Homework
    question: str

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

    @cached_property
    def beside(self) -> list[SavedCell]:
        """The student's own text or code next to the question's cell: it may be the answer."""
        around = [
            cell
            for position in self._positions
            for cell in self._written[max(position - 1, 0) : position + 2]
        ]
        return [
            cell
            for cell in around
            if cell.digest not in self.homework.handed_out
            and not PRINTED_VERSION.search(cell.source)
            and not any("error" not in record for record in cell.records)
            and not (cell.kind == "code" and re.search(_CALL.format(".+?"), cell.source))
        ]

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
        """Whether this very code is the first to fail in a run from the top, by its own fault."""
        if len(self.filled) != 1 or not (failure := _failure(self.filled[0])):
            return False
        (cell,) = self.filled
        run = [c for c in self._written[: self._written.index(cell) + 1] if c.kind == "code"]
        first = run[0].count or 0
        return (
            [earlier.count for earlier in run] == list(range(first, first + len(run)))
            and not any(map(_failure, run[:-1]))
            and _is_current(failure, cell)
            and bool(_ERRORS_OF_CODE.fullmatch(self.error))
        )

    @property
    def code(self) -> str:
        typed = self.filled or self.beside
        return "\n\n".join(cell.source for cell in typed)
