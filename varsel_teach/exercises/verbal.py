"""Answers made of words: variables, moves, or a choice."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

import pandas as pd

from varsel_teach.errors import quoted
from varsel_teach.exercises.answer import NOT_CALLED, Answer, Mistakes, Unreadable, Untried

MAX_TEXT_LENGTH = 5000
INTERCEPTS = {"intercept", "(intercept)", "const", "constante", "1", "", "aucun", "aucune"}


def fold(text: object) -> str:
    """Without case, accents, quotes or spaces."""
    decomposed = unicodedata.normalize("NFKD", str(text).casefold().replace("−", "-"))
    return re.sub(r"[\u0300-\u036f\s`'’\"«»]", "", decomposed)


def _term(text: str) -> str:
    return ":".join(sorted(fold(re.sub(r"\[.*?\]", "", text)).split(":")))


def _strings(value: Any, expected: str) -> list[str]:
    if isinstance(value, pd.Series):
        if value.dtype == bool:
            value = value.index[value]
        elif value.dtype.kind in "fiu":
            value = value.index
        elif len(value) == 1 and isinstance(value.iloc[0], tuple):
            value = value.iloc[0]
    items = [value] if isinstance(value, str) or not isinstance(value, Collection) else value
    if not all(isinstance(item, str) for item in items):
        raise Unreadable(expected)
    return list(items)


class Terms(Answer):
    """Variables, as a list, a Series, "a + b", a formula or a fitted model."""

    def __init__(self, expected: Any, mistakes: Mistakes = (), ordered: bool = False) -> None:
        super().__init__(expected, mistakes)
        self.ordered = ordered

    def read(self, value: Any) -> list[str]:
        if not isinstance(value, pd.Series | pd.DataFrame):
            if callable(getattr(value, "terms", None)):
                raise Unreadable(
                    "Ce résultat contient plusieurs modèles : donnez les variables de l'un d'eux, "
                    "avec sa méthode terms."
                )
            value = getattr(value, "terms", getattr(value, "params", value))
        if callable(value):
            raise Unreadable(NOT_CALLED)
        texts = _strings(value, 'On attend des noms de variables, par exemple ["x1", "x2"].')
        if len(texts) == 1:  # "- x", copied from a trace, answers "which variable leaves?"
            texts = [re.sub(r"^\s*[-−]\s*(?=[\w.:]+\s*$)", "", texts[0])]
        pieces = [
            piece
            for text in texts
            for piece in re.split(r"[+,;]|\bet\b|(?<=\w)\s+(?=\w)", text.rpartition("~")[2])
        ]
        terms = [_term(piece) for piece in pieces if fold(piece) not in INTERCEPTS]
        return list(dict.fromkeys(terms)) if self.ordered else sorted(set(terms))

    def matches(self, given: list[str], target: list[str]) -> bool:
        return given == target

    def advice(self, given: list[str], expected: list[str]) -> str:
        if set(given) == set(expected):
            return "Ce sont les bonnes variables, mais pas dans l'ordre demandé."
        if set(given) < set(expected):
            return "Il manque au moins une variable."
        if set(given) > set(expected):
            return "Il y a au moins une variable de trop."
        return "Ce n'est pas la sélection attendue ; vérifiez aussi l'orthographe des noms."


class Moves(Answer):
    """A sequence of moves, such as ["+ x4", "- x1"] or "+x4, -x1"."""

    def read(self, value: Any) -> list[str]:
        example = 'On attend des mouvements avec leur signe, par exemple ["+ x1", "- x2"].'
        moves = []
        for text in _strings(getattr(value, "moves", value), example):
            text = re.sub(r"(?i)ajouter", "+", re.sub(r"(?i)retirer|enlever", "-", text))
            found = re.findall(r"([+-]?)([^+,;-]+)", fold(re.sub(r"\b(puis|et)\b", ",", text)))
            if not all(sign for sign, _ in found):
                raise Unreadable(example)
            moves += [sign + _term(term) for sign, term in found]
        return moves

    def matches(self, given: list[str], target: list[str]) -> bool:
        return given == target

    def advice(self, given: list[str], expected: list[str]) -> str:
        for rank, (mine, right) in enumerate(zip(given, expected, strict=False), 1):
            if mine != right:
                return f"Le mouvement n° {rank} n'est pas le bon."
        return f"La recherche s'arrête plus {'tard' if len(given) < len(expected) else 'tôt'}."


class Choice(Answer):
    """One of a few words. `options` may map each to its other spellings; yes/no takes booleans."""

    def __init__(
        self,
        expected: str | bool,
        options: Sequence[str] | Mapping[str, Iterable[str]] = (),
        mistakes: Mistakes = (),
    ) -> None:
        super().__init__(expected, mistakes)
        options = options or {"oui": ("true", "vrai", "yes"), "non": ("false", "faux", "no")}
        self.options = list(options)
        synonyms = options if isinstance(options, Mapping) else {}
        self._by_spelling = {
            fold(spelling): option
            for option in options
            for spelling in (option, *synonyms.get(option, ()))
        }

    def read(self, value: Any) -> str:
        if isinstance(value, Collection) and not isinstance(value, str | Mapping):
            value = ",".join(map(str, value))
        if (spelling := fold(value).rstrip(".)")) not in self._by_spelling:
            raise Unreadable(f"Répondez par l'un de ces mots : {quoted(self.options, limit=20)}.")
        return self._by_spelling[spelling]

    def matches(self, given: str, target: str) -> bool:
        return given == target


class Text(Answer):
    """A written answer, which only a teacher can judge."""

    def read(self, value: Any) -> str:
        if not isinstance(value, str):
            raise Unreadable('Rédigez votre réponse entre triples guillemets : """votre texte""".')
        if not value.strip(". \n"):
            raise Untried
        if len(value) > MAX_TEXT_LENGTH:
            raise Unreadable(f"Votre réponse dépasse {MAX_TEXT_LENGTH} caractères.")
        return value.strip()

    def matches(self, given: str, target: str) -> bool:
        return given == target
