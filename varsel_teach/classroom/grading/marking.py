"""One copy against the teacher's key. Only the recorded values count, never a recorded verdict."""

from dataclasses import dataclass, field
from math import isclose
from typing import Any

from varsel_teach.classroom.grading.submissions import Submission
from varsel_teach.classroom.homework import Homework
from varsel_teach.errors import VarselError, quoted
from varsel_teach.exercises.answer import Answer, Judgement
from varsel_teach.exercises.assignment import student_id
from varsel_teach.exercises.verbal import Text

Records = list[dict[str, Any]]
OUT_OF = 20


def french(value: float | None) -> str:
    return "" if value is None else f"{value:g}".replace(".", ",")


@dataclass
class Mark:
    possible: float
    earned: float | None  # None: an open answer that the teacher has yet to read
    judgement: Judgement
    given: Any = None
    is_open: bool = False
    comment: str = ""  # the teacher's, on an open answer

    @property
    def is_blank(self) -> bool:
        return self.given is None and self.judgement.status == "untried"

    @property
    def score(self) -> str:
        return (
            f"{'à venir' if self.earned is None else french(self.earned)} sur "
            f"{french(self.possible)}"
        )

    @property
    def explanation(self) -> str:
        return self.comment or self.judgement.message or "C'est juste."


@dataclass
class GradedCopy:
    submission: Submission
    student: str = ""
    marks: dict[str, Mark] = field(default_factory=dict)  # empty: the copy could not be graded
    remarks: list[str] = field(default_factory=list)

    @property
    def provisional(self) -> bool:
        return any(mark.earned is None for mark in self.marks.values())

    @property
    def grade(self) -> float | None:
        """Out of 20, over the questions that have been marked."""
        possible = sum(mark.possible for mark in self.marks.values() if mark.earned is not None)
        earned = sum(mark.earned or 0 for mark in self.marks.values())
        return round(OUT_OF * earned / possible, 2) if possible else None

    def feedback(self) -> list[str]:
        """The grade, then one line per question."""
        grade = f"Note : {french(self.grade)} sur {OUT_OF}"
        grade += " (provisoire, sans les réponses rédigées)." if self.provisional else "."
        lines = [
            f"Question {q} : {mark.score}. {mark.explanation}" for q, mark in self.marks.items()
        ]
        return [grade, *lines]

    @property
    def state(self) -> str:
        if not self.marks:
            return "non notée"
        return "à vérifier" if self.remarks else "provisoire" if self.provisional else "notée"


def last_answers(records: Records, name: str) -> dict[str, dict[str, Any]]:
    return {
        str(r.get("question")): r for r in records if r.get("assignment") == name and r.get("tried")
    }


def _judge(answer: Answer, given: Any) -> Judgement:
    try:
        value = answer.reread(given)
        # A rounding that also fits a known mistake gets the benefit of the doubt.
        right = answer.matches(value, answer.read(answer.expected))
        return Judgement("right") if right else answer.judge(value)
    except Exception:  # the copy is a file that anyone may have edited
        return Judgement("wrong", "La réponse enregistrée n'a pas la forme demandée.")


def _mark(answer: Answer, points: float, record: dict[str, Any] | None) -> Mark:
    is_open = isinstance(answer, Text)
    if record is None:
        return Mark(points, 0, Judgement("untried", "Aucune réponse enregistrée."), is_open=is_open)
    if (given := record.get("answer")) is None:
        refusal = "Réponse refusée à la saisie : le message sous sa cellule dit pourquoi."
        return Mark(points, 0, Judgement("wrong", refusal), is_open=is_open)
    if is_open and isinstance(given, str):
        return Mark(
            points,
            None,
            Judgement("untried", "Réponse rédigée, lue par l'enseignant."),
            given,
            True,
        )
    judgement = _judge(answer, given)
    return Mark(points, points * (judgement.status == "right"), judgement, given, is_open)


def mark_copy(copy: GradedCopy, records: Records, homework: Homework) -> None:
    """Fill in the copy's marks, or raise the reason why it has none."""
    name = homework.sample.name
    others = {str(r["assignment"])[:60] for r in records if "assignment" in r}
    if others and name not in others:
        raise VarselError(f"Cette copie répond à un autre devoir : {quoted(sorted(others))}.")
    if not (answers := last_answers(records, name)):
        raise VarselError(
            "Aucune réponse enregistrée ; si les sorties ont été effacées, essayez --run."
        )
    numbers = {student_id(record.get("student")) or "aucun" for record in answers.values()}
    if numbers == {"aucun"}:
        raise VarselError("Le numéro d'étudiant n'a pas été saisi.")
    if len(numbers) > 1:
        raise VarselError(
            f"Les réponses portent plusieurs numéros d'étudiant : {quoted(sorted(numbers))}. "
            f"Essayez --run."
        )
    (copy.student,) = numbers
    key = homework.key(copy.student)
    digests = [record.get("digest") for record in answers.values()]
    if not all(
        isinstance(d, int | float) and isclose(d, key.digest, abs_tol=1e-6) for d in digests
    ):
        raise VarselError(
            "Les données de la copie ne sont pas celles de ce numéro : le sujet a-t-il changé ?"
        )
    if unknown := sorted(set(answers) - set(key.answers)):
        copy.remarks.append(
            f"Réponses à des questions qui n'existent pas : {quoted(q[:30] for q in unknown)}."
        )
    copy.marks = {
        q: _mark(answer, key.points[q], answers.get(q)) for q, answer in key.answers.items()
    }
    for question, mark in copy.marks.items():
        if mark.is_open and mark.judgement.status == "wrong":
            copy.remarks.append(
                f"La réponse rédigée {question} n'a pas été enregistrée (trop longue ?) et compte "
                "zéro : lisez-la dans le notebook."
            )
