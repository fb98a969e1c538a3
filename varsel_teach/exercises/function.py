"""Answers that are functions: tried on data that the lesson never showed."""

import re
from collections.abc import Callable, Sequence
from copy import deepcopy
from inspect import signature
from traceback import extract_tb
from typing import Any

from varsel_teach.errors import VarselError, counted
from varsel_teach.exercises.answer import Answer, Mistakes, Unreadable, Untried, is_blank
from varsel_teach.exercises.numeric import Number

_CAUSES_BY_WORDING = {
    r"bitwise_xor|for \^|'r?xor_?'": "en Python, la puissance s'écrit **, et non ^",
    r"empty sequence|argument is empty": "elle cherche le meilleur élément d'une liste vide",
    r"could not be broadcast|not aligned|mismatch in its core": "des dimensions sont incompatibles",
    r"Singular matrix": "une matrice n'est pas inversible",
}
_CAUSES_BY_TYPE: dict[type[BaseException], str] = {
    NameError: "un nom n'est pas défini",
    KeyError: "une colonne ou une clé n'existe pas dans ces données",
    IndexError: "un indice sort du tableau",
    ZeroDivisionError: "elle divise par zéro",
    AttributeError: "un objet n'a pas l'attribut demandé",
    TypeError: "une opération reçoit un objet du mauvais type",
    RecursionError: "elle s'appelle elle-même sans fin",
}


def _failure(function: Callable[..., Any], error: BaseException) -> Exception:
    if "ellipsis" in str(error):
        return Untried()
    home = getattr(getattr(function, "__code__", None), "co_filename", None)
    lines = [frame.line for frame in extract_tb(error.__traceback__) if frame.filename == home]
    place = f" à la ligne « {lines[-1]} »" if lines and lines[-1] else ""
    causes = [text for words, text in _CAUSES_BY_WORDING.items() if re.search(words, str(error))]
    causes += [text for kind, text in _CAUSES_BY_TYPE.items() if isinstance(error, kind)]
    cause = f" : {causes[0]}" if causes else ""
    detail = str(error) if isinstance(error, VarselError) else f"{type(error).__name__}: {error}"
    return Unreadable(
        f"Essayée sur d'autres données, votre fonction échoue{place}{cause} ({detail[:300]})."
    )


def _no_result(function: Callable[..., Any]) -> Untried:
    message = "Votre fonction ne renvoie encore rien : terminez-la par return, suivi du résultat."
    names = getattr(getattr(function, "__code__", None), "co_names", ())
    if in_place := [name for name in ("remove", "sort", "append") if name in names]:
        message += f" Attention, liste.{in_place[0]}() modifie la liste sans la renvoyer."
    return Untried(message)


class Function(Answer):
    """`cases` are argument tuples; `returns` builds the kind of answer that one call gives."""

    def __init__(
        self,
        expected: Callable[..., Any],
        cases: Sequence[tuple[Any, ...]],
        mistakes: Mistakes = (),
        returns: Callable[[Any], Answer] = Number,
    ) -> None:
        super().__init__(expected, mistakes)
        self.cases = cases
        self.results = [returns(expected(*deepcopy(case))) for case in cases]

    def read(self, value: Any) -> list[Any]:
        if value is self.expected:
            return [result.read(result.expected) for result in self.results]
        if not callable(value):
            raise Unreadable(
                "Donnez la fonction elle-même, sans l'appeler : son nom, sans parenthèses."
            )
        try:
            signature(value).bind(*self.cases[0])
        except (TypeError, ValueError):
            count = counted(len(self.cases[0]), "argument")
            raise Unreadable(
                f"Votre fonction doit accepter {count}, dans l'ordre de l'énoncé."
            ) from None
        records: list[Any] = []
        for case, result in zip(self.cases, self.results, strict=True):
            try:
                output = value(*deepcopy(case))
            except (Exception, SystemExit) as error:
                raise _failure(value, error) from None
            if is_blank(output) and not records:
                raise _no_result(value)
            if is_blank(output):
                raise Unreadable("Sur certaines données, votre fonction se termine sans return.")
            try:
                records.append(result.read(output))
            except Unreadable as error:
                raise Unreadable(f"Regardez ce que renvoie votre fonction. {error}") from None
        return records

    def reread(self, recorded: Any) -> list[Any]:
        return [result.reread(one) for result, one in zip(self.results, recorded, strict=True)]

    def _agreement(self, given: list[Any], target: list[Any]) -> list[bool]:
        triples = zip(self.results, given, target, strict=True)
        return [result.matches(mine, right) for result, mine, right in triples]

    def matches(self, given: list[Any], target: list[Any]) -> bool:
        return all(self._agreement(given, target))

    def advice(self, given: list[Any], expected: list[Any]) -> str:
        if all(record == given[0] for record in given) and expected[0] != expected[-1]:
            return (
                "Votre fonction renvoie la même chose quelles que soient les données : "
                "utilise-t-elle ses arguments, plutôt que les variables du notebook ?"
            )
        agreement = self._agreement(given, expected)
        first = agreement.index(False)
        return (
            f"Votre fonction réussit {counted(sum(agreement), 'essai')} sur {len(agreement)}. "
            f"Au premier échec : {self.results[first].advice(given[first], expected[first])}"
        )
