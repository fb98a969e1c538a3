"""Answers that are numbers: one, or several."""

import re
from decimal import ROUND_DOWN, Decimal
from math import isclose, isfinite
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from varsel_teach.errors import counted, quoted
from varsel_teach.exercises.answer import NOT_CALLED, Answer, Judgement, Mistakes, Unreadable
from varsel_teach.exercises.labels import as_labelled, in_order

RELATIVE_TOLERANCE = 1e-6
MAX_VALUES = 20_000


def read_number(value: Any, percent: bool = False) -> float:
    scale = 1
    if isinstance(value, str):
        text = re.sub(r"\s", "", value).replace(",", ".").replace("−", "-")
        value, scale = text.removesuffix("%"), 100 if text.endswith("%") and not percent else 1
    elif isinstance(value, tuple) and len(value) == 2 and all(type(v) is int for v in value):
        raise Unreadable("En Python, le séparateur décimal est le point : écrivez 1.5, pas 1,5.")
    elif callable(value):
        raise Unreadable(NOT_CALLED)
    try:
        array = np.asarray(value, dtype=float)
    except (TypeError, ValueError, OverflowError):
        raise Unreadable("On attend un nombre.") from None
    if array.size != 1:
        raise Unreadable(f"On attend un seul nombre, et vous en donnez {array.size}.")
    if not isfinite(array.item()):
        raise Unreadable(
            "Votre résultat n'est pas un nombre fini : cherchez ln(0), 0/0, la racine "
            "d'un nombre négatif ou la moyenne d'une sélection vide."
        )
    return float(f"{array.item() / scale:.12g}")


def _digits(value: float) -> tuple[int, int]:
    """Significant digits and decimals, as typed."""
    _, digits, exponent = Decimal(repr(value)).normalize().as_tuple()
    return len(digits), -int(exponent)


def is_rounding(given: float, target: float) -> bool:
    """Whether `given` is `target` rounded or cut, at whatever precision."""
    unit = Decimal(1).scaleb(-max(_digits(given)[1], 0 if abs(given) < 1e4 else -99))
    if abs(given - target) <= 0.5000001 * float(unit):
        return True
    close = abs(given - target) < float(unit)
    return close and float(Decimal(repr(target)).quantize(unit, ROUND_DOWN)) == given


def is_same_number(given: float, target: float, tolerance: float) -> bool:
    if isclose(given, target, rel_tol=tolerance, abs_tol=1e-12 * (given == 0 or target == 0)):
        return True
    # Python drops the zeros of 0.300 or 46.0: such a value still has to be close.
    significant, decimals = _digits(given)
    precise = significant >= 3 or (significant == 2 and decimals >= 2)
    three_digits = float(f"{target:.3g}") == given or (
        abs(target) >= 0.1 and round(target, 2) == given
    )
    return (precise or three_digits) and is_rounding(given, target)


class Number(Answer):
    """One number. A whole `expected` must be met exactly; others may be rounded.

    With `percent`, it is a percentage: "12 %" then means 12, and not 0.12.
    """

    def __init__(
        self,
        expected: float,
        mistakes: Mistakes = (),
        tolerance: float = RELATIVE_TOLERANCE,
        percent: bool = False,
    ) -> None:
        super().__init__(expected, mistakes)
        self.tolerance, self.percent = tolerance, percent

    def read(self, value: Any) -> float:
        return read_number(value, self.percent)

    def matches(self, given: float, target: float) -> bool:
        if isinstance(self.expected, Integral):
            return isclose(given, target, rel_tol=1e-11)
        return is_same_number(given, target, self.tolerance)

    def judge(self, given: float) -> Judgement:
        expected = self.read(self.expected)
        judgement = super().judge(given)
        if judgement.status == "right" and not isclose(given, expected, rel_tol=self.tolerance):
            for wrong, _ in self.mistakes:
                if self.matches(given, self.read(wrong)):
                    return Judgement(
                        "wrong", "Cet arrondi ne permet pas de trancher : gardez plus de chiffres."
                    )
        return judgement

    def advice(self, given: float, expected: float) -> str:
        if isinstance(self.expected, Integral):
            return "Ce n'est pas l'entier attendu."
        if given and is_rounding(given, expected):
            return "Votre arrondi est trop grossier : gardez au moins trois chiffres significatifs."
        if self.matches(-given, expected):
            return "Vérifiez le signe."
        if not self.percent and self.matches(read_number(given / 100), expected):
            return "On attend une proportion, pas un pourcentage."
        return "Ce n'est pas la valeur attendue."


class Numbers(Answer):
    """A vector or a matrix. Values with names are matched to those of `expected`, a Series or a
    dict. They keep their names if these are others, or in a student's homework.
    """

    def __init__(
        self, expected: Any, mistakes: Mistakes = (), tolerance: float = RELATIVE_TOLERANCE
    ) -> None:
        named = as_labelled(expected)
        self.labels = [] if named is None else list(named.index)
        is_matrix = named is None and isinstance(expected, pd.DataFrame)
        super().__init__(expected.to_numpy() if is_matrix else expected, mistakes)
        self.tolerance = tolerance

    def read(self, value: Any) -> Any:
        named = as_labelled(value, self.labels)
        if named is not None and named.index.is_unique and (self.labels or self.expected is None):
            values = dict(zip(named.index, self._plain(named.tolist()), strict=True))
            return in_order(values, self.labels) or values
        is_matrix = isinstance(value, pd.DataFrame) and 1 not in value.shape
        if is_matrix and self.labels:
            raise Unreadable("Ce tableau a plusieurs colonnes : n'en donnez qu'une.")
        if named is not None or (is_matrix and as_labelled(value.iloc[0]) is not None):
            raise Unreadable(
                "Cette question ne lit pas les noms de vos valeurs : donnez les nombres seuls, "
                "dans l'ordre de l'énoncé, dans une liste ou un tableau numpy."
            )
        return self._plain(list(value.values()) if isinstance(value, dict) else value)

    def reread(self, recorded: Any) -> Any:
        if isinstance(value := self.read(recorded), dict):
            raise Unreadable("Ces noms ne sont pas ceux de la solution.")
        return value

    def _plain(self, value: Any) -> Any:
        try:
            array = np.atleast_1d(np.asarray(value, dtype=float).squeeze())
        except (TypeError, ValueError):
            raise Unreadable(
                "On attend des nombres : une liste, un tableau ou une Series."
            ) from None
        if array.size > MAX_VALUES or array.ndim > 2:
            raise Unreadable("Ce tableau est bien plus grand que celui qu'on attend.")
        if not np.isfinite(array).all():
            raise Unreadable("Votre résultat contient des valeurs manquantes ou infinies.")
        return np.reshape([float(f"{v:.12g}") for v in array.ravel()], array.shape).tolist()

    def matches(self, given: Any, target: Any) -> bool:
        if isinstance(target, dict):  # a known mistake, with other names than the answer's
            given = in_order(given, list(target)) if isinstance(given, dict) else given
            target = list(target.values())
        if np.shape(given) != np.shape(target):
            return False
        noise = 1e-11 * np.abs(target).max(initial=0)
        pairs = zip(np.ravel(given).tolist(), np.ravel(target).tolist(), strict=True)
        return all(abs(a - b) <= noise or is_same_number(a, b, self.tolerance) for a, b in pairs)

    def advice(self, given: Any, expected: Any) -> str:
        if isinstance(given, dict):
            return (
                f"On attend une valeur pour chacun de ces noms : {quoted(self.labels, 12)}. Vous "
                f"donnez {quoted(given, 12)}."
            )
        if np.shape(given) != np.shape(expected):
            shapes = [" × ".join(map(str, np.shape(values))) for values in (expected, given)]
            return f"On attend {shapes[0]} valeurs, et vous en donnez {shapes[1]}."
        pairs = zip(np.ravel(given).tolist(), np.ravel(expected).tolist(), strict=True)
        wrong = sum(not is_same_number(a, b, self.tolerance) for a, b in pairs)
        if self.matches(np.sort(given, axis=None), np.sort(expected, axis=None)):
            place = "à la bonne place (nom ou rang)" if self.labels else "dans l'ordre demandé"
            return f"Les valeurs sont les bonnes, mais pas {place}."
        return f"{counted(wrong, 'valeur')} à revoir sur {np.size(expected)}."
