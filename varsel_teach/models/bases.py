"""How a variable becomes columns. A basis is learnt on the training rows, then reused."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Any, ClassVar

import numpy as np

from varsel_teach.errors import VarselError, quoted, require_integer, suggestion
from varsel_teach.models.factors import Factor, Values, as_factor, level_name
from varsel_teach.models.variables import FACTOR_FUNCTIONS, Variable

MAX_DEGREE = 25


def _numbers(values: Values) -> np.ndarray:
    if isinstance(values, Factor):
        raise VarselError("il faut des nombres, et c'est du texte.")
    return np.asarray(values, dtype=float)


class Basis:
    """The plain one leaves a number as it is. With `full`, a factor keeps its reference level."""

    levels: Sequence[str] = ()
    is_fitted: ClassVar[bool] = False  # it depends on the rows' values, and each fold refits it

    def suffixes(self, full: bool) -> list[str]:
        """What its columns add to the variable's name."""
        return [""]

    def transform(self, values: Values, full: bool) -> np.ndarray:
        """One row per column."""
        return _numbers(values)[None]


PLAIN = Basis()


class Dummies(Basis):
    def __init__(self, levels: Sequence[str]) -> None:
        self.levels = list(levels)

    def _kept(self, full: bool) -> range:
        return range(int(len(self.levels) > 1 and not full), len(self.levels))

    def suffixes(self, full: bool) -> list[str]:
        kept = self._kept(full)
        return [f"[{'T.' * kept.start}{self.levels[rank]}]" for rank in kept]

    def factor(self, values: Values) -> Factor:
        return as_factor(values)

    def transform(self, values: Values, full: bool) -> np.ndarray:
        factor = self.factor(values)
        if factor.levels != self.levels:
            if unknown := sorted(set(factor.levels) - set(self.levels)):
                raise VarselError(
                    f"une modalité est absente des données d'ajustement : {quoted(unknown)}. Le "
                    "modèle n'a pas de coefficient pour elle."
                )
            factor = factor.recoded(list(self.levels))
        return np.asarray(np.equal.outer(self._kept(full), factor.codes))


class Logical(Dummies):
    """As in R, a factor. Its one usual column bears the variable's name alone."""

    def suffixes(self, full: bool) -> list[str]:
        return super().suffixes(full) if full else [""]

    def factor(self, values: Values) -> Factor:
        if not np.isin(numbers := _numbers(values), (0, 1)).all():
            raise VarselError("il faut True ou False, comme dans les données d'ajustement.")
        return Factor(numbers.astype(int), list(self.levels))


class Intervals(Dummies):
    def __init__(
        self, x: np.ndarray, breaks: np.ndarray, names: list[str], right: bool, closed: bool
    ) -> None:
        self.breaks, self.names, self.right, self.closed = breaks, names, right, closed
        super().__init__(self.factor(x).levels)

    def factor(self, values: Values) -> Factor:
        x, breaks = _numbers(values), self.breaks
        ranks = np.searchsorted(breaks, x, "left" if self.right else "right") - 1
        if self.closed:
            ranks[x == breaks[0]], ranks[x == breaks[-1]] = 0, len(breaks) - 2
        if (outside := (ranks < 0) | (ranks >= len(self.names))).any():
            raise VarselError(
                f"la valeur {x[outside][0]:g} n'est dans aucun intervalle. Donnez des bornes plus "
                "larges, comme c(-Inf, …, Inf), ou include.lowest = TRUE."
            )
        present, codes = np.unique(ranks, return_inverse=True)
        return Factor(codes, [self.names[rank] for rank in present])


@dataclass(frozen=True)
class Curves(Basis):
    count: int
    evaluate: Callable[[np.ndarray], np.ndarray]  # a partial, so that a fit can be pickled
    is_fitted = True

    def suffixes(self, full: bool) -> list[str]:
        return [str(rank) for rank in range(1, self.count + 1)] if self.count > 1 else [""]

    def transform(self, values: Values, full: bool) -> np.ndarray:
        return self.evaluate(_numbers(values))


def _cut(
    values: Values, breaks: Any, labels: Any = (), include_lowest: Any = 0, right: Any = 1
) -> Basis:
    x = _numbers(values)
    if np.ndim(breaks) == 0:
        count, margin = _count("breaks", breaks, 2, len(x)), np.ptp(x) / 1000
        breaks = (
            np.linspace(x.min(), x.max(), count + 1) + np.r_[-margin, [0] * (count - 1), margin]
        )
    breaks = np.sort(np.asarray(breaks, dtype=float))
    if len(breaks) < 2 or not np.diff(breaks).all():
        raise VarselError("les bornes doivent être distinctes.")
    digits = next(
        (d for d in range(3, 17) if len({f"{b:.{d}g}" for b in breaks}) == len(breaks)), 17
    )
    texts = [f"{bound:.{digits}g}".replace("inf", "Inf") for bound in breaks]
    names = [("({},{}]" if right else "[{},{})").format(*pair) for pair in pairwise(texts)]
    if include_lowest:
        names[0], names[-1] = (
            (f"[{names[0][1:]}", names[-1]) if right else (names[0], f"{names[-1][:-1]}]")
        )
    if labels and len(set(labels)) != len(names):
        raise VarselError(f"il faut {len(names)} étiquettes distinctes.")
    return Intervals(
        x, breaks, list(map(level_name, labels)) or names, bool(right), bool(include_lowest)
    )


def _relevel(values: Values, ref: Any) -> Basis:
    levels, reference = as_factor(values).levels, level_name(ref)
    if reference not in levels:
        raise VarselError(f"la modalité « {reference} » n'existe pas. {suggestion(ref, levels)}")
    return Dummies([reference, *(level for level in levels if level != reference)])


def _count(name: str, value: Any, minimum: int, maximum: int) -> int:
    whole = int(value) if isinstance(value, float) and value.is_integer() else value
    if require_integer(name, whole, minimum) > maximum:
        raise VarselError(f"{name} ne peut pas dépasser {maximum} sur ces données.")
    return int(whole)


def _standardised(centre: float, unit: float, x: np.ndarray) -> np.ndarray:
    return (x[None] - centre) / unit


def _scale(values: Values, center: Any = True, scale: Any = True) -> Basis:
    x = _numbers(values)
    centre = x.mean() if center is True else float(center)
    unit = np.sqrt(np.sum((x - centre) ** 2) / (len(x) - 1)) if scale is True else float(scale)
    return Curves(1, partial(_standardised, centre, unit or 1.0))


def _powers(degree: int, x: np.ndarray) -> np.ndarray:
    return np.asarray(x ** np.arange(1, degree + 1)[:, None])


def _orthogonal(shifts: list[float], norms: list[float], n_rows: int, x: np.ndarray) -> np.ndarray:
    """The three-term recurrence of the polynomials that are orthonormal on the training rows."""
    rows = [np.zeros(len(x)), np.full(len(x), n_rows**-0.5)]
    for shift, previous, norm in zip(shifts, [0.0, *norms], norms, strict=False):
        rows.append(((x - shift) * rows[-1] - previous * rows[-2]) / norm)
    return np.array(rows[2:])


def _poly(values: Values, degree: Any = 1, raw: Any = False) -> Basis:
    x = _numbers(values)
    degree = _count("le degré", degree, 1, min(MAX_DEGREE, len(x if raw else np.unique(x)) - 1))
    if raw:
        return Curves(degree, partial(_powers, degree))
    shifts: list[float] = []
    norms: list[float] = []
    last = np.full(len(x), len(x) ** -0.5)
    for _ in range(degree):
        shifts.append(float(x @ last**2))
        last = _orthogonal(shifts, [*norms, 1.0], len(x), x)[-1]
        norms.append(float(np.linalg.norm(last)))
        last /= norms[-1]
    return Curves(degree, partial(_orthogonal, shifts, norms, len(x)))


def _b_splines(x: np.ndarray, degree: int, count: int, knots: Any, boundary: Any) -> Any:
    """All but the first, which the intercept stands for. `count` knots are set at quantiles."""
    from scipy.interpolate import BSpline

    low, high = sorted(map(float, boundary or (x.min(), x.max())))
    if knots is None:
        knots = np.quantile(x[(x >= low) & (x <= high)], np.arange(1, count + 1) / (count + 1))
    inner = np.sort(np.ravel(knots).astype(float))
    if not (low < high and ((inner > low) & (inner < high)).all()):
        raise VarselError(
            "un nœud tombe au bord des données, ou en dehors (trop de valeurs égales ?). Réduisez "
            "df, ou donnez knots."
        )
    every = np.r_[[low] * (degree + 1), inner, [high] * (degree + 1)]
    return BSpline(every, np.eye(len(inner) + degree + 1)[:, 1:], degree)


def _evaluated(spline: Any, x: np.ndarray) -> np.ndarray:
    return np.asarray(spline(x).T)


def _bs(
    values: Values, df: Any = None, knots: Any = None, degree: Any = 3, Boundary_knots: Any = ()
) -> Basis:
    x, degree = _numbers(values), _count("le degré", degree, 1, MAX_DEGREE)
    count = 0 if df is None else _count("df", df, degree, len(x)) - degree
    spline = _b_splines(x, degree, count, knots, Boundary_knots)
    return Curves(spline.c.shape[1], partial(_evaluated, spline))


def _straight_beyond(spline: Any, rotation: np.ndarray, x: np.ndarray) -> np.ndarray:
    inside = x.clip(spline.t[0], spline.t[-1])
    return np.asarray(rotation.T @ (spline(inside) + (x - inside)[:, None] * spline(inside, 1)).T)


def _ns(values: Values, df: Any = 1, knots: Any = None, Boundary_knots: Any = ()) -> Basis:
    x = _numbers(values)
    spline = _b_splines(x, 3, _count("df", df, 1, len(x)) - 1, knots, Boundary_knots)
    # The combinations that do not bend at either end.
    rotation = np.linalg.qr(spline(spline.t[[0, -1]], 2).T, mode="complete")[0][:, 2:]
    return Curves(rotation.shape[1], partial(_straight_beyond, spline, rotation))


_LEARNERS: dict[str, Callable[..., Basis]] = {
    "poly": _poly,
    "ns": _ns,
    "bs": _bs,
    "scale": _scale,
    "cut": _cut,
    "relevel": _relevel,
}


def learn_basis(variable: Variable, values: Values) -> Basis:
    if learner := _LEARNERS.get(variable.function):
        try:
            return learner(values, **variable.options)
        except VarselError as error:
            raise VarselError(f"Dans « {variable.label} », {error}") from None
        except (TypeError, ValueError, IndexError):
            raise VarselError(
                f"Dans « {variable.label} », un argument manque ou n'a pas la forme attendue."
            ) from None
    if isinstance(values, Factor) or variable.function in FACTOR_FUNCTIONS:
        return Dummies(as_factor(values).levels)
    return Logical(("False", "True")) if values.dtype == bool else PLAIN
