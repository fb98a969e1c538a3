"""`assignment`: homework on personal data. The student's copy only records answers.

The same calls, run on the teacher's source, collect the answer key instead.
"""

import hashlib
import re
from collections.abc import Callable, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from varsel_teach.display.document import Document, Paragraph
from varsel_teach.errors import VarselError, require_between, require_choice
from varsel_teach.exercises import sitting
from varsel_teach.exercises.answer import Answer, is_blank
from varsel_teach.exercises.function import Function
from varsel_teach.exercises.numeric import RELATIVE_TOLERANCE, Number, Numbers
from varsel_teach.exercises.record import bundle, read_safely, show
from varsel_teach.exercises.saved import make_record
from varsel_teach.exercises.verbal import Choice, Moves, Terms, Text

Data = TypeVar("Data")
_RETURNS: dict[str, Callable[[Any], Answer]] = {
    "number": Number,
    "numbers": Numbers,
    "terms": Terms,
    "moves": Moves,
}
_NO_NUMBER = (
    "Saisissez votre numéro d'étudiant en haut du notebook, puis exécutez toutes les cellules."
)


@dataclass
class Key:
    """What the teacher's solution gives for one student."""

    student: str
    name: str = ""
    digest: float = 0.0
    answers: dict[str, Answer] = field(default_factory=dict)
    points: dict[str, float] = field(default_factory=dict)
    cells: dict[str, int] = field(default_factory=dict)  # where the source asks each question


COLLECTING: ContextVar[Key | None] = ContextVar("key", default=None)


def student_id(value: object) -> str | None:
    if is_blank(value) or not (text := re.sub(r"\s", "", str(value)).upper()).strip("."):
        return None
    if not re.fullmatch(r"[A-Z0-9][A-Z0-9_-]{0,29}", text):
        raise VarselError(
            f"« {str(value)[:40]} » n'est pas un numéro d'étudiant : écrivez ses chiffres et ses "
            'lettres entre guillemets, par exemple "22301234".'
        )
    return text


class Assignment:
    """Un devoir. Chaque méthode enregistre la réponse à une question, qui vaut `points`."""

    def __init__(self, name: str, student: object) -> None:
        self.name, self._key, self._digest = name, COLLECTING.get(), 0.0
        self.student = self._key.student if self._key else student_id(student)
        # Part of the stored format: saved copies were answered on the data of this seed.
        self.seed = int.from_bytes(hashlib.sha256(f"{name}:{self.student}".encode()).digest()[:4])
        if self._key:
            self._key.name = name
        else:
            self._sitting = sitting.begin(name, self.student)
            text = f"Numéro d'étudiant : {self.student}. Vos données vous sont propres."
            greeting = (
                Paragraph(text, "box") if self.student else Paragraph(_NO_NUMBER, "box wrong")
            )
            show(bundle(Document(greeting), make_record(assignment=name, student=self.student)))

    def use(self, data: Data) -> Data:
        """Déclare les données personnelles, pour que la correction vérifie qu'elle a les mêmes."""
        values = np.nan_to_num(pd.DataFrame(data).select_dtypes("number").to_numpy(float)).ravel()
        self._digest = float(np.arcsinh(values) @ np.cos(np.arange(len(values))))
        if self._key:
            self._key.digest = self._digest
        return data

    def _record(
        self, question: str, value: Any, points: float, kind: Callable[[Any], Answer]
    ) -> None:
        question = str(question)
        if self._key:
            if question in self._key.answers:
                raise VarselError(f"Deux questions portent le nom « {question} ».")
            self._key.answers[question] = kind(value)
            self._key.points[question] = require_between("points", points, 0, np.inf)
            return
        reading = read_safely(kind(None), value)
        if reading.status:
            text = (
                f"{'○' if reading.status == 'untried' else '✗'} Question {question} : "
                f"{reading.message}"
            )
        elif self.student is None:
            text = f"✗ Question {question} : {_NO_NUMBER}"
        else:
            text = (
                f"Question {question} : réponse enregistrée (ce message ne dit pas si elle est "
                f"juste)."
            )
        record = make_record(
            assignment=self.name,
            student=self.student,
            digest=self._digest,
            question=question,
            tried=reading.status != "untried",
            answer=reading.data,
            code=sitting.running_code(),
        )
        role = reading.status or ("recorded" if self.student else "wrong")
        self._sitting.note(question, role)
        show(bundle(Document(Paragraph(text, f"box {role}")), record))

    def number(
        self,
        question: str,
        value: Any,
        points: float = 1,
        tolerance: float = RELATIVE_TOLERANCE,
        percent: bool = False,
    ) -> None:
        """Un nombre, ou avec `percent` un pourcentage ; un arrondi à trois chiffres est accepté."""
        self._record(question, value, points, partial(Number, tolerance=tolerance, percent=percent))

    def numbers(
        self,
        question: str,
        value: Any,
        points: float = 1,
        labels: Sequence[str] = (),
        tolerance: float = RELATIVE_TOLERANCE,
    ) -> None:
        """Plusieurs nombres. Ceux qui portent un nom sont comparés par leur nom.

        `labels` donne ces noms, quand la solution n'en a pas, et l'ordre d'une simple liste.
        """

        def kind(expected: Any) -> Answer:
            if labels:
                names = list(map(str, labels))
                blank = Numbers(dict.fromkeys(names, 0.0))
                values = blank.reread(blank.expected if expected is None else expected)
                expected = dict(zip(names, values, strict=True))
            return Numbers(expected, tolerance=tolerance)

        self._record(question, value, points, kind)

    def terms(self, question: str, value: Any, points: float = 1, ordered: bool = False) -> None:
        """Des variables, dans n'importe quel ordre sauf si `ordered`."""
        self._record(question, value, points, partial(Terms, ordered=ordered))

    def moves(self, question: str, value: Any, points: float = 1) -> None:
        """Des mouvements, comme ["+ x1", "- x2"]."""
        self._record(question, value, points, Moves)

    def choice(
        self, question: str, value: Any, points: float = 1, options: Sequence[str] = ()
    ) -> None:
        """Un mot parmi `options` ; par défaut, oui ou non."""
        self._record(question, value, points, partial(Choice, options=options))

    def function(
        self,
        question: str,
        value: Any,
        points: float = 1,
        *,
        cases: Sequence[tuple[Any, ...]],
        returns: str = "number",
    ) -> None:
        """Une fonction, dont on enregistre les résultats sur les arguments de `cases`."""
        if any(argument is ... for case in cases for argument in case):
            raise VarselError(
                f"Les essais (cases) de la question {question} utilisent une réponse encore vide."
            )
        result = _RETURNS[require_choice("returns", returns, _RETURNS)]
        self._record(
            question,
            value,
            points,
            lambda right: Function(right or (lambda *_: None), cases, returns=result),
        )

    def text(self, question: str, value: Any, points: float = 1) -> None:
        """Une réponse rédigée, que l'enseignant lira."""
        self._record(question, value, points, Text)

    def mistake(self, question: str, value: Any, message: str) -> None:
        """Pour l'enseignant, dans une cellule `solution` : une erreur à reconnaître."""
        if self._key:
            answer = self._key.answers[
                require_choice("La question", str(question), self._key.answers)
            ]
            answer.mistakes = [*answer.mistakes, (value, message)]


def assignment(name: str, student: object) -> Assignment:
    """Ouvre un devoir pour ce numéro d'étudiant ; `.seed` en tire ses données personnelles."""
    return Assignment(name, student)
