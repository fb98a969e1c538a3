"""A lesson's exercises and quiz questions."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from random import Random

from varsel_teach.errors import require_choice
from varsel_teach.exercises import banks
from varsel_teach.exercises.answer import Answer

MakeAnswer = Callable[[], Answer]


@dataclass(frozen=True)
class Problem:
    make_answer: MakeAnswer  # run at the first check, so that expected values are computed
    hints: Sequence[str]


@dataclass(frozen=True)
class Question:
    """Plain text. Each choice comes with the reason why it is right or wrong."""

    prompt: str
    right: str
    because: str
    wrong: Mapping[str, str]
    position: int  # of the right choice

    @property
    def choices(self) -> list[str]:
        choices = list(self.wrong)
        choices.insert(self.position, self.right)
        return choices

    def feedback(self, choice: str) -> str:
        return self.because if choice == self.right else self.wrong[choice]


@dataclass
class Bank:
    problems: dict[str, Problem] = field(default_factory=dict)
    questions: list[Question] = field(default_factory=list)

    def exercise(self, name: str, *hints: str) -> Callable[[MakeAnswer], MakeAnswer]:
        def register(make_answer: MakeAnswer) -> MakeAnswer:
            self.problems[name] = Problem(cache(make_answer), hints)
            return make_answer

        return register

    def question(self, prompt: str, *, right: str, because: str, wrong: Mapping[str, str]) -> None:
        # The least used position so far, so that no fixed position passes the quiz.
        positions = Random(prompt).sample(range(len(wrong) + 1), len(wrong) + 1)
        position = min(positions, key=[question.position for question in self.questions].count)
        self.questions.append(Question(prompt, right, because, wrong, position))


def lesson_numbers() -> list[str]:
    return [
        str(int(module.name.removeprefix("lesson_"))) for module in iter_modules(banks.__path__)
    ]


def load_bank(lesson: object) -> Bank:
    number = require_choice("Le numéro de leçon", str(lesson).lstrip("0") or "0", lesson_numbers())
    bank: Bank = import_module(f"{banks.__name__}.lesson_{int(number):02}").bank
    return bank
