"""PRIM (Friedman and Fisher, 1999): boxes in which the response is high."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import ceil
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from varsel_teach.errors import VarselError, require_between, require_integer

LOWER, UPPER = 0, 1
_INWARDS = {LOWER: 1, UPPER: -1}  # times this sign, an upper bound is handled as a lower one
_ROUNDING = 1e-9
_DIGITS = range(4, 18)  # seventeen significant digits give back any float


def _written(bound: float) -> str:
    return str(bound).removesuffix(".0")


@dataclass(frozen=True, eq=False)
class Box:
    """Open intervals: `bounds` has a row per variable, infinite where a side is free."""

    bounds: np.ndarray

    def contains(self, x: np.ndarray) -> np.ndarray:
        return np.all((x > self.bounds[:, LOWER]) & (x < self.bounds[:, UPPER]), axis=1)

    def moved(self, variable: int, side: int, bound: float) -> "Box":
        bounds = self.bounds.copy()
        bounds[variable, side] = bound
        return Box(bounds)

    def _rounded(self, x: np.ndarray) -> "Box":
        box, inside = self, self.contains(x)
        for variable, side in np.argwhere(np.isfinite(self.bounds)):
            bound = self.bounds[variable, side]
            trials = [box.moved(variable, side, float(f"{bound:.{n}g}")) for n in _DIGITS]
            box = next(trial for trial in trials if np.array_equal(trial.contains(x), inside))
        return box

    def rule(self, names: Sequence[str], x: np.ndarray) -> str:
        """The box in words, with enough digits to select the same rows of `x`."""
        conditions = []
        for name, (low, high) in zip(names, self._rounded(x).bounds, strict=True):
            if np.isfinite(low) and np.isfinite(high):
                conditions.append(f"{_written(low)} < {name} < {_written(high)}")
            elif np.isfinite(low):
                conditions.append(f"{name} > {_written(low)}")
            elif np.isfinite(high):
                conditions.append(f"{name} < {_written(high)}")
        return " et ".join(conditions) or "aucune condition"


@dataclass(frozen=True, eq=False)
class Stage:
    """A box, the face whose move produced it, and the rows that it holds."""

    action: str  # "start", "peel" or "paste"
    variable: int
    side: int
    box: Box
    rows: np.ndarray
    mean: float


def _cut_after(values: np.ndarray, count: int) -> float:
    """Halfway between the `count` smallest values, ties included, and the next; inf if none."""
    if count >= len(values):
        return np.inf
    last = np.partition(values, count - 1)[count - 1]
    halfway = last / 2 + values[values > last].min(initial=np.inf) / 2
    # Between 0.3 and 0.1 + 0.2 there is no float, and a cut on `last` would paste nothing for ever.
    return float(max(halfway, np.nextafter(last, np.inf)))


@dataclass(frozen=True)
class _Hunt:
    """The search for one box, among the `free` rows that earlier boxes left."""

    x: np.ndarray
    y: np.ndarray
    free: np.ndarray
    alpha: float
    min_rows: int

    def _slice_size(self, stage: Stage) -> int:
        return max(1, int(self.alpha * len(stage.rows) + _ROUNDING))

    def _peels(self, stage: Stage) -> Iterator[Stage]:
        for variable, side in np.ndindex(stage.box.bounds.shape):
            sign = _INWARDS[side]
            depths = sign * self.x[stage.rows, variable]
            cut = _cut_after(depths, self._slice_size(stage))
            if len(rows := stage.rows[depths > cut]) >= self.min_rows:
                box = stage.box.moved(variable, side, sign * cut)
                yield Stage("peel", variable, side, box, rows, float(self.y[rows].mean()))

    def _pastes(self, stage: Stage) -> Iterator[Stage]:
        for variable, side in np.argwhere(np.isfinite(stage.box.bounds)).tolist():
            sign = -_INWARDS[side]
            opened = stage.box.moved(variable, side, sign * np.inf)
            beyond = np.setdiff1d(self.free[opened.contains(self.x[self.free])], stage.rows)
            distances = sign * self.x[beyond, variable]
            cut = _cut_after(distances, self._slice_size(stage))
            rows = np.union1d(stage.rows, beyond[distances < cut])
            box = stage.box.moved(variable, side, sign * cut)
            yield Stage("paste", variable, side, box, rows, float(self.y[rows].mean()))

    def _best_peel(self, stage: Stage) -> Stage | None:
        # Ties make some slices thick, and the mean alone would favour those for their size.
        def gain_per_row(peeled: Stage) -> float:
            return (peeled.mean - stage.mean) / (len(stage.rows) - len(peeled.rows))

        return max(self._peels(stage), key=gain_per_row, default=None)

    def _best_paste(self, stage: Stage) -> Stage | None:
        return max(self._pastes(stage), key=lambda pasted: pasted.mean, default=None)

    def stages(self) -> list[Stage]:
        whole = Box(np.tile([-np.inf, np.inf], (self.x.shape[1], 1)))
        stages = [Stage("start", 0, LOWER, whole, self.free, float(self.y[self.free].mean()))]
        noise = 1e-12 * np.abs(self.y).max()
        # Peeling goes on through a dip in the mean, then returns to the first of its best boxes.
        while peeled := self._best_peel(stages[-1]):
            stages.append(peeled)
        means = np.array([stage.mean for stage in stages])
        del stages[int(np.argmax(means >= means.max() - noise)) + 1 :]
        # At equal means the larger box is better, which also frees the bounds that exclude nothing.
        while (pasted := self._best_paste(stages[-1])) and pasted.mean >= stages[-1].mean - noise:
            stages.append(pasted)
        return stages


class Prim(RegressorMixin, BaseEstimator):
    """Cherche des boîtes où la moyenne de la réponse est élevée, par épluchage puis recollage.

    `alpha` est la part de la boîte retirée ou ajoutée à chaque mouvement, `min_support` la plus
    petite part des lignes qu'une boîte doit contenir, et `n_boxes` le nombre maximal de boîtes.
    Les ex æquo restent ensemble : on épluche la tranche qui fait le plus monter la moyenne par
    ligne retirée. Codez une réponse binaire par 0 et 1 ; pour chercher un creux, changez son
    signe. Après `fit`, `rules()` décrit les boîtes, et `history_` contient les étapes de chacune.
    """

    def __init__(self, alpha: float = 0.1, min_support: float = 0.1, n_boxes: int = 1) -> None:
        self.alpha = alpha
        self.min_support = min_support
        self.n_boxes = n_boxes

    def fit(self, X: Any, y: Any) -> Self:
        """Cherche les boîtes l'une après l'autre, chacune parmi les lignes qui restent."""
        alpha = require_between("alpha", self.alpha, 0, 0.5)
        min_support = require_between("min_support", self.min_support, 0, 1)
        n_boxes = require_integer("n_boxes", self.n_boxes)
        if any(isinstance(value, str) for value in np.asarray(y).flat):
            raise VarselError("La réponse contient du texte : codez-la par 0 et 1.")
        X, y = validate_data(self, X, y, y_numeric=True, dtype=np.float64)
        y, free = y.astype(float), np.arange(len(y))
        min_rows = max(1, ceil(min_support * len(y) - _ROUNDING))
        self.names_ = list(getattr(self, "feature_names_in_", [f"x{j}" for j in range(X.shape[1])]))
        self.history_: list[list[Stage]] = []
        while len(self.history_) < n_boxes:
            stages = _Hunt(X, y, free, alpha, min_rows).stages()
            if len(stages[-1].rows) == len(free):
                break
            self.history_.append(stages)
            free = np.setdiff1d(free, stages[-1].rows)
        self.rules_ = [stages[-1].box.rule(self.names_, X) for stages in self.history_]
        self.rest_count_, self.rest_mean_ = len(free), float(y[free].mean())
        return self

    def apply(self, X: Any) -> np.ndarray:
        """Donne pour chaque ligne le numéro de la première boîte qui la contient, ou 0."""
        check_is_fitted(self)
        X = validate_data(self, X, reset=False, dtype=np.float64)
        numbers = np.zeros(len(X), dtype=int)
        for number, stages in enumerate(self.history_, 1):
            numbers[(numbers == 0) & stages[-1].box.contains(X)] = number
        return numbers

    def predict(self, X: Any) -> np.ndarray:
        """Prédit la moyenne de la boîte, ou celle des lignes restées hors de toute boîte."""
        numbers = self.apply(X)
        return np.array([self.rest_mean_, *(stages[-1].mean for stages in self.history_)])[numbers]

    def rules(self) -> pd.DataFrame:
        """Décrit chaque boîte, puis le reste : règle, effectif et moyenne à l'apprentissage.

        Les bornes sont arrondies, sans faire changer de boîte aucune ligne d'apprentissage.
        """
        check_is_fitted(self)
        finals = [stages[-1] for stages in self.history_]
        rows = [
            (rule, len(final.rows), final.mean)
            for rule, final in zip(self.rules_, finals, strict=True)
        ]
        return pd.DataFrame(
            [*rows, ("le reste", self.rest_count_, self.rest_mean_)],
            index=pd.Index([*range(1, len(rows) + 1), 0], name="Boîte"),
            columns=["Règle", "Effectif", "Moyenne"],
        )

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.regressor_tags.poor_score = True  # a box describes one region, not the whole surface
        return tags
