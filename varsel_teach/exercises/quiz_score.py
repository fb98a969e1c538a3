"""A quiz's score, from its records: the first choice confirmed for each question."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from varsel_teach.exercises.bank import Question
from varsel_teach.exercises.saved import Record, digest


def question_key(question: Question) -> str:
    """Not its rank: a revised quiz must not tick an old choice under a new question."""
    return digest(question.prompt)


@dataclass(frozen=True)
class QuizScore:
    choices: dict[str, dict[str, Any]]  # by question key: the choice's text, and if it was right
    answered: int
    score: int
    total: int
    is_earlier: bool  # the score is that of a release that did not keep the choices

    def __str__(self) -> str:
        left = self.total - self.answered
        return f"{self.score} sur {self.answered}{f', {left} à faire' * (left > 0)}"


def quiz_score(records: Sequence[Record], questions: Sequence[Question]) -> QuizScore:
    """`records` are the lesson's, oldest first."""
    keys = set(map(question_key, questions))
    choices: dict[str, dict[str, Any]] = {}
    attempts = []
    for record in (record for record in records if "quiz" in record):
        if isinstance(given := record.get("choices"), dict):
            choices = {
                k: c for k, c in given.items() if k in keys and isinstance(c, dict)
            } | choices
        elif all(isinstance(record.get(field), int) for field in ("answered", "score")):
            attempts.append((record["answered"], record["score"]))  # all that 0.1 and 0.2 kept
    attempts.append((len(choices), sum(bool(choice.get("right")) for choice in choices.values())))
    fullest = max(range(len(attempts)), key=lambda rank: attempts[rank][0])  # the first such
    return QuizScore(choices, *attempts[fullest], len(questions), fullest < len(attempts) - 1)
