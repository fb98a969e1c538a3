"""Cutting rows into folds, and summarising the errors made on them."""

from dataclasses import dataclass
from numbers import Number
from typing import Any

import numpy as np
import pandas as pd

from varsel_teach.errors import VarselError, require_integer
from varsel_teach.models.design import Design
from varsel_teach.models.source import per_row

FOLDS = 10
MAX_DEALS = 100  # where some deal works, each does with a chance of about a half or more


def reserved(labels: object) -> tuple[str, ...]:
    """A column that names folds or groups is no predictor: `.` leaves it out."""
    return (labels,) if isinstance(labels, str) else ()


def group_codes(design: Design, labels: Any, argument: str) -> tuple[np.ndarray, pd.Index]:
    """From a column's name, or one label per row of the user's table."""
    values = per_row(design.given, labels, argument).take(design.kept)
    codes, levels = pd.factorize(values, sort=True)
    if codes.min() < 0:
        raise VarselError(
            f"{argument} : l'étiquette manque à la ligne d'indice {values.index[codes.argmin()]}."
        )
    if len(levels) < 3:
        raise VarselError(f"{argument} doit former au moins 3 blocs, et en forme {len(levels)}.")
    return codes, pd.Index(levels)


def units_of(design: Design, groups: Any) -> np.ndarray:
    """What resampling must keep whole: each row's group, or the row itself."""
    return np.arange(design.n) if groups is None else group_codes(design, groups, "groups")[0]


def deal(count: int, folds: int, seed: int, owners: Any = None, y: Any = None) -> np.ndarray:
    """A fold for each of `count` rows or groups, as evenly as possible.

    Given the rows' `owners` and `y`, deal again while some fold leaves a constant y to train on.
    """
    generator = np.random.default_rng(require_integer("seed", seed, 0))
    for _ in range(MAX_DEALS):
        dealt = generator.permutation(count) % folds
        if y is None or _leaves_variation(dealt[owners], y):
            break
    return dealt


def _leaves_variation(codes: np.ndarray, y: np.ndarray) -> bool:
    """y is constant outside a fold if that fold holds every row that differs from some row.

    Of two rows from different folds, one is outside it: those two are enough to try.
    """
    for row in np.unique(codes, return_index=True)[1][:2]:
        differing = codes[y != y[row]]
        if not len(differing) or differing.min() == differing.max():
            return False
    return True


def blocks(units: np.ndarray, seed: int, y: np.ndarray) -> np.ndarray:
    """Up to ten folds; rows of one unit (a group, or the row itself) stay together."""
    distinct, owners = np.unique(units, return_inverse=True)
    return deal(len(distinct), min(FOLDS, len(distinct)), seed, owners, y)[owners]


def fold_codes(design: Design, folds: Any, seed: int) -> np.ndarray:
    if not isinstance(folds, Number):
        return group_codes(design, folds, "folds")[0]
    if (count := require_integer("folds", folds, 3)) > design.n:
        raise VarselError(
            f"On ne peut pas former {count} blocs avec {design.n} lignes : réduisez folds."
        )
    return deal(design.n, count, seed, slice(None), design.y)


def bounded_mean(design: Design, rows: np.ndarray, predictor: np.ndarray) -> np.ndarray:
    """Rows × λ, from linear predictors that leave out the offset."""
    return design.family.held_out_mean(predictor + design.offset[rows, None])


def held_out_deviance(design: Design, rows: np.ndarray, predictor: np.ndarray) -> np.ndarray:
    return design.family.unit_deviance(design.y[rows, None], bounded_mean(design, rows, predictor))


@dataclass(frozen=True)
class Curve:
    """La courbe de validation croisée : erreur moyenne et erreur type pour chaque λ."""

    lambdas: np.ndarray
    mean: np.ndarray
    se: np.ndarray

    @classmethod
    def of(
        cls, lambdas: np.ndarray, losses: list[np.ndarray], weights: list[np.ndarray] | None = None
    ) -> "Curve":
        """From each fold's rows × λ losses and row weights, with cv.glmnet's definitions."""
        weights = weights or [np.ones(len(loss)) for loss in losses]
        if sum(map(len, losses)) < 3 * len(losses):  # too small to have a mean: use rows
            means, sizes = np.vstack(losses), np.concatenate(weights)
        else:
            sizes = np.array([shares.sum() for shares in weights])
            means = (
                np.array([w @ loss for w, loss in zip(weights, losses, strict=True)])
                / sizes[:, None]
            )
        mean = sizes @ means / sizes.sum()
        return cls(
            lambdas, mean, np.sqrt(sizes @ (means - mean) ** 2 / sizes.sum() / (len(sizes) - 1))
        )

    def index(self, rule: str) -> int:
        best = int(self.mean.argmin())
        return (
            best if rule == "min" else int((self.mean <= self.mean[best] + self.se[best]).argmax())
        )
