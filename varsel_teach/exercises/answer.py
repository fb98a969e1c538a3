"""What every kind of answer shares: reading a value as plain data, then judging that data."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

Status = Literal["untried", "wrong", "right"]
Mistakes = Sequence[tuple[Any, str]]
NOT_CALLED = "Vous donnez une fonction, pas son résultat : manque-t-il des parenthèses ?"


class Untried(Exception):
    """The blank is still there."""


class Unreadable(Exception):
    """The value is not of the expected kind; the message tells the student so."""


@dataclass(frozen=True)
class Judgement:
    status: Status
    message: str = ""
    recognised: bool = False  # the message names a known mistake


def is_blank(value: object) -> bool:
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list | tuple | set):
        return any(item is ... for item in value)
    return value is ... or value is None


class Answer(ABC):
    """An expected value, and usual wrong ones with what to say about each."""

    def __init__(self, expected: Any, mistakes: Mistakes = ()) -> None:
        self.expected, self.mistakes = expected, mistakes

    @abstractmethod
    def read(self, value: Any) -> Any:
        """The value as JSON data. It must not depend on the expected value's secret part."""

    @abstractmethod
    def matches(self, given: Any, target: Any) -> bool:
        """Whether two results of `read` are the same answer."""

    def reread(self, recorded: Any) -> Any:
        """Validate what a saved notebook claims that `read` returned."""
        if isinstance(recorded, dict):
            raise Unreadable("On n'attend pas de valeurs nommées.")
        return self.read(recorded)

    def advice(self, given: Any, expected: Any) -> str:
        """For a wrong answer that is no known mistake."""
        return "Ce n'est pas la réponse attendue."

    def judge(self, given: Any) -> Judgement:
        expected = self.read(self.expected)
        if self.matches(given, expected):
            return Judgement("right")
        for wrong, message in self.mistakes:
            if self.matches(given, self.read(wrong)):
                return Judgement("wrong", message, recognised=True)
        return Judgement("wrong", self.advice(given, expected))
