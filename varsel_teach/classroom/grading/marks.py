"""A copy's marks. Whatever is in doubt has no points until the teacher settles it."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from varsel_teach.classroom.grading.submissions import Submission
from varsel_teach.errors import quoted
from varsel_teach.exercises.answer import Judgement

OUT_OF = 20


def french(value: float | None) -> str:
    return "" if value is None else f"{value:g}".replace(".", ",")


def shown(given: object) -> str:
    if isinstance(given, dict):
        return shown([f"{name} = {shown(value)}" for name, value in given.items()])
    if isinstance(given, list):
        items = (f"({shown(v)})" if isinstance(v, list) else shown(v) for v in given[:40])
        return ", ".join(items) or "liste vide"
    if isinstance(given, float):
        return f"{given:.6g}"
    return "" if given is None else str(given)[:5000]


@dataclass
class Mark:
    possible: float
    earned: float | None = None  # None: an open answer to read, or a doubt
    judgement: Judgement = field(default_factory=lambda: Judgement("untried"))
    given: Any = None
    is_open: bool = False
    doubt: str = ""
    code: str = ""  # what the student typed, for the teacher to judge
    evidence: str = ""  # changes with the answer, so that points never outlive what they judged
    comment: str = ""  # the teacher's
    by_teacher: bool = False
    crashed: bool = False  # a zero for code that stops on its own error

    @property
    def is_blank(self) -> bool:
        return self.earned == 0 and self.judgement.status == "untried" and not self.by_teacher

    @property
    def score(self) -> str:
        earned = "à venir" if self.earned is None else french(self.earned)
        return f"{earned} sur {french(self.possible)}"

    @property
    def explanation(self) -> str:
        if self.earned is not None and not self.by_teacher:
            verdict = self.judgement.message or "C'est juste."
            return f"{verdict} {self.comment}".strip()
        if self.is_open:
            return self.comment or "Réponse rédigée, lue par l'enseignant."
        return self.comment or "Question revue par l'enseignant."


@dataclass
class GradedCopy:
    submission: Submission
    student: str = ""
    version: str | None = None  # of its handout; empty if the source's, None if unknown
    marks: dict[str, Mark] = field(default_factory=dict)
    refusal: str = ""  # why there are no marks
    doubts: list[str] = field(default_factory=list)  # about the whole copy; they hold it back
    remarks: list[str] = field(default_factory=list)  # they do not
    confirmed: bool = False  # by the teacher, despite the doubts
    set_grade: float | None = None  # by the teacher
    comment: str = ""

    @property
    def grade(self) -> float | None:
        """Out of 20. Open answers that are yet to be read are left out of the scale."""
        if self.set_grade is not None:
            return self.set_grade
        if any(mark.doubt for mark in self.marks.values()):
            return None
        possible = sum(mark.possible for mark in self.marks.values() if mark.earned is not None)
        earned = sum(mark.earned or 0 for mark in self.marks.values())
        return round(OUT_OF * earned / possible, 2) if possible else None

    @property
    def provisional(self) -> bool:
        unread = (m.is_open and m.earned is None for m in self.marks.values())
        return self.set_grade is None and any(unread)

    @property
    def holds(self) -> list[str]:
        """What the teacher has to settle, open answers aside."""
        if self.set_grade is not None:
            return []
        by_doubt = defaultdict(list)
        for question, mark in self.marks.items():
            if mark.doubt:
                by_doubt[mark.doubt].append(question)
        return [
            *([] if self.marks else [self.refusal]),
            *([] if self.confirmed else self.doubts),
            *(
                f"Question{'s' * (len(questions) > 1)} {quoted(questions, 20)}. {doubt}"
                for doubt, questions in by_doubt.items()
            ),
        ]

    @property
    def is_final(self) -> bool:
        return not self.holds and not self.provisional

    @property
    def state(self) -> str:
        if self.is_final or not self.marks:
            return "notée" if self.is_final else "non notée"
        return ", ".join(["provisoire"] * self.provisional + ["à vérifier"] * bool(self.holds))

    @property
    def notices(self) -> str:
        return " ".join([*self.holds, *self.remarks])

    @property
    def headline(self) -> str:
        if self.holds:
            return "Note en attente : l'enseignant doit revoir cette copie."
        caveat = " (provisoire, sans les réponses rédigées)" * self.provisional
        return f"Note : {french(self.grade)} sur {OUT_OF}{caveat}."

    @property
    def detailed_marks(self) -> dict[str, Mark]:
        """Under a grade that the teacher has set, no points are still to come."""
        is_set = self.set_grade is not None
        return {q: mark for q, mark in self.marks.items() if mark.earned is not None or not is_set}

    @property
    def preamble(self) -> list[str]:
        is_set = self.set_grade is not None
        return ["Cette note est fixée par l'enseignant."] * is_set + [
            f"Commentaire : {self.comment}"
        ] * bool(self.comment)

    def feedback(self) -> list[str]:
        details = [
            f"Question {question} : {mark.score}. {mark.explanation}"
            for question, mark in self.detailed_marks.items()
        ]
        return [self.headline, *self.preamble, *details]
