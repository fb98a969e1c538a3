"""An assignment's source: its version, and the answer key for each student."""

import re
from contextlib import redirect_stdout
from dataclasses import dataclass
from functools import cached_property
from io import StringIO
from pathlib import Path
from traceback import extract_tb
from types import CodeType
from typing import Any

from varsel_teach.classroom.notebooks import generate
from varsel_teach.errors import VarselError, quoted
from varsel_teach.exercises.assignment import COLLECTING, Key
from varsel_teach.exercises.record import read_safely
from varsel_teach.exercises.saved import digest
from varsel_teach.exercises.sources import read_source, tags, with_blanks
from varsel_teach.resources import COURSE

TRIAL_NUMBERS = ("10000001", "10000002")
PRINTED_VERSION = re.compile(r"Version du sujet\s*:\s*([0-9a-f]{6}-[0-9a-f]{6})")
_DISPLAY_MAGIC = re.compile(r"^%(matplotlib|config)\b.*", re.MULTILINE)  # they change no answer


def shipped() -> dict[str, Path]:
    return {path.stem: path for path in sorted((COURSE / "devoirs").glob("*.py"))}


@dataclass
class Homework:
    path: Path

    @classmethod
    def find(cls, name: str) -> "Homework":
        if name in shipped():
            return cls(shipped()[name])
        if not Path(name).is_file() or Path(name).suffix != ".py":
            raise VarselError(
                f"« {name} » n'est ni la source .py d'un devoir, ni un devoir fourni : "
                f"{quoted(shipped())}."
            )
        return cls(Path(name))

    @cached_property
    def source(self) -> Any:
        return read_source(self.path)

    @cached_property
    def blank(self) -> Any:
        """The source without its solutions."""
        return generate(self.source, with_blanks, keep_solutions=False)

    @cached_property
    def handed_out(self) -> set[str]:
        """The digests of the cells that the students receive."""
        return {digest(cell.source) for cell in self.blank.cells}

    @cached_property
    def blank_digests(self) -> dict[str, str]:
        """For each question, the digest of its cell before the student fills it in."""
        return {
            question: digest(with_blanks(self.source.cells[position].source))
            for question, position in self.sample.cells.items()
        }

    @cached_property
    def version(self) -> str:
        """Part of the stored format. One half names the statements, the other the code."""
        cells = self.source.cells
        statements = (
            c.source for c in cells if c.cell_type != "code" and "solution" not in tags(c)
        )
        code = (cell.source for cell in cells if cell.cell_type == "code")
        return f"{digest(*statements)[:6]}-{digest(*code)[:6]}"

    @property
    def description(self) -> str:
        is_shipped = self.path in shipped().values()
        name = f"le devoir fourni {self.path.stem}" if is_shipped else self.path.resolve()
        return f"{name}, version {self.version}"

    def place(self, position: int) -> str:
        return f"{self.path.name}, cellule {position + 1}"

    def _compile(self, position: int, code: str) -> CodeType:
        try:
            return compile(_DISPLAY_MAGIC.sub("", code), f"cellule {position + 1}", "exec")
        except SyntaxError as error:
            line = (error.text or "").strip()
            cause = f"erreur de syntaxe dans « {line} »"
            if line.startswith(("%", "!")):
                cause = (
                    f"« {line} » est une commande de Jupyter, que la correction ne peut pas "
                    'exécuter. Retirez-la, ou placez-la dans une cellule tags=["illustration"]'
                )
            raise VarselError(f"{self.place(position)}, ligne {error.lineno} : {cause}.") from None

    @cached_property
    def _solution(self) -> dict[int, CodeType]:
        return {
            position: self._compile(position, cell.source)
            for position, cell in enumerate(self.source.cells)
            if cell.cell_type == "code" and "illustration" not in tags(cell)
        }

    def key(self, student: str) -> Key:
        """Run the teacher's solution, never a student's code, on that student's data."""
        key, cells = Key(student), self._solution
        namespace = {"__name__": "__main__", "display": lambda *_, **__: None}
        token = COLLECTING.set(key)
        try:
            with redirect_stdout(StringIO()):
                for position, cell in cells.items():
                    exec(cell, namespace)
                    key.cells = dict.fromkeys(key.answers, position) | key.cells
        except Exception as error:
            frame = extract_tb(error.__traceback__)[1]
            raise VarselError(
                f"La solution de {self.path.name} échoue pour le numéro {student} "
                f"({frame.filename}, "
                f"ligne {frame.lineno}) : {type(error).__name__}, {error}"
            ) from None
        finally:
            COLLECTING.reset(token)
        if not sum(key.points.values()):
            raise VarselError(
                f"{self.path.name} ne contient aucune question notée : voir vt.assignment."
            )
        for question, answer in key.answers.items():
            if (reading := read_safely(answer, answer.expected)).status:
                raise VarselError(
                    f"La solution de la question {question} est illisible. {reading.message}"
                )
        return key

    @cached_property
    def sample(self) -> Key:
        """The name, questions and points, which are the same for everyone."""
        return self.key(TRIAL_NUMBERS[0])
