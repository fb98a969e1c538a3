"""An assignment's source: the notebook for the class, and the answer key for each student."""

import re
from contextlib import redirect_stdout
from dataclasses import dataclass
from functools import cached_property
from io import StringIO
from pathlib import Path
from traceback import extract_tb
from types import CodeType
from typing import Any

from varsel_teach.classroom.notebooks import solved_notebook, student_notebook
from varsel_teach.errors import VarselError, quoted
from varsel_teach.exercises.assignment import COLLECTING, Key
from varsel_teach.exercises.record import read_safely
from varsel_teach.exercises.sources import read_source, tags
from varsel_teach.resources import COURSE

TRIAL_NUMBERS = ("10000001", "10000002")
_ANSWER = re.compile(r"""\.(?:numbers?|terms|moves|choice|function|text)\(\s*["'](.+?)["'],""")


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
    def _cells(self) -> list[CodeType]:
        compiled = []
        for number, cell in enumerate(read_source(self.path).cells, 1):
            if cell.cell_type == "code" and "illustration" not in tags(cell):
                try:
                    compiled.append(compile(cell.source, f"cellule {number}", "exec"))
                except SyntaxError as error:
                    place = f"cellule {number}, ligne {error.lineno}"
                    raise VarselError(f"{self.path.name} : erreur de syntaxe, {place}.") from None
        return compiled

    def key(self, student: str) -> Key:
        """Run the teacher's solution, never a student's code, on that student's data."""
        key, namespace, cells = Key(student), {"__name__": "__main__"}, self._cells
        token = COLLECTING.set(key)
        try:
            with redirect_stdout(StringIO()):
                for cell in cells:
                    exec(cell, namespace)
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

    def notebook(self) -> Any:
        """The students' copy, once the source is known to be gradable and to leak nothing."""
        keys = [self.key(number) for number in (*TRIAL_NUMBERS, TRIAL_NUMBERS[0])]
        answers = [
            [answer.read(answer.expected) for answer in key.answers.values()] for key in keys
        ]
        if answers[0] != answers[2]:
            raise VarselError(
                "Les réponses changent d'une exécution à l'autre : tirez tout au hasard "
                "avec la graine .seed du devoir."
            )
        if answers[0] == answers[1]:
            raise VarselError(
                "Tous les étudiants auraient les mêmes réponses : tirez les données avec la "
                "graine .seed du devoir."
            )
        notebook = student_notebook(self.path)
        solved = {cell.id: cell.source for cell in solved_notebook(self.path).cells}
        for cell in notebook.cells:
            if cell.cell_type == "code" and ".mistake(" in cell.source:
                raise VarselError(
                    'Les appels à .mistake() vont dans une cellule marquée tags=["solution"].'
                )
            if (
                cell.cell_type == "code"
                and _ANSWER.search(cell.source)
                and cell.source == solved[cell.id]
            ):
                raise VarselError(
                    f"La cellule de la question {_ANSWER.findall(cell.source)[0]} n'a pas de bloc "
                    "<solution> : sa réponse serait distribuée aux étudiants."
                )
        return notebook
