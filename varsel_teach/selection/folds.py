"""Cutting rows into folds, and summarising the errors made on them."""

from dataclasses import dataclass
from numbers import Number
from typing import Any

import numpy as np
import pandas as pd

from varsel_teach.errors import VarselError, require_integer, suggestion
from varsel_teach.models.design import Design
from varsel_teach.models.families import BINOMIAL, POISSON

FOLDS = 10
MAX_LOG_MEAN = 200  # keeps a wild extrapolation finite, even squared
SMALLEST_PROBABILITY = 1e-5  # as in cv.glmnet


def reserved(labels: object) -> tuple[str, ...]:
    """A column that names folds or groups is no predictor: `.` leaves it out."""
    return (labels,) if isinstance(labels, str) else ()


def group_codes(design: Design, labels: Any, argument: str) -> tuple[np.ndarray, pd.Index]:
    """From a column's name, or one label per row of the user's table."""
    if isinstance(labels, str):
        if labels not in design.data:
            advice = suggestion(labels, design.data.columns)
            raise VarselError(f"{argument} : la colonne « {labels} » n'existe pas. {advice}")
        values = design.data[labels]
    elif np.ndim(labels) != 1 or len(labels) != len(design.given):
        raise VarselError(
            f"{argument} doit être le nom d'une colonne, ou donner une étiquette à chacune des "
            f"{len(design.given)} lignes."
        )
    else:
        values = pd.Series(np.asarray(labels)[design.kept], index=design.index)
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


def deal(count: int, folds: int, seed: int) -> np.ndarray:
    """A fold for each of `count` rows or groups, as evenly as possible."""
    generator = np.random.default_rng(require_integer("seed", seed, 0))
    return generator.permutation(count) % folds


def blocks(units: np.ndarray, seed: int) -> np.ndarray:
    """Up to ten folds; rows of one unit (a group, or the row itself) stay together."""
    distinct, owner = np.unique(units, return_inverse=True)
    return deal(len(distinct), min(FOLDS, len(distinct)), seed)[owner]


def fold_codes(design: Design, folds: Any, seed: int) -> np.ndarray:
    if not isinstance(folds, Number):
        return group_codes(design, folds, "folds")[0]
    if (count := require_integer("folds", folds, 3)) > design.n:
        raise VarselError(
            f"On ne peut pas former {count} blocs avec {design.n} lignes : réduisez folds."
        )
    return deal(design.n, count, seed)


def bounded_mean(design: Design, rows: np.ndarray, predictor: np.ndarray) -> np.ndarray:
    """Rows × λ, from linear predictors that leave out the offset."""
    family, predictor = design.family, predictor + design.offset[rows, None]
    mean = family.mean(
        predictor.clip(-MAX_LOG_MEAN, MAX_LOG_MEAN) if family is POISSON else predictor
    )
    if family is BINOMIAL:
        mean = mean.clip(SMALLEST_PROBABILITY, 1 - SMALLEST_PROBABILITY)
    return mean


def held_out_deviance(design: Design, rows: np.ndarray, predictor: np.ndarray) -> np.ndarray:
    return design.family.unit_deviance(design.y[rows, None], bounded_mean(design, rows, predictor))


@dataclass(frozen=True)
class Curve:
    """La courbe de validation croisée : erreur moyenne et erreur type pour chaque λ."""

    lambdas: np.ndarray
    mean: np.ndarray
    se: np.ndarray

    @classmethod
    def of(cls, lambdas: np.ndarray, losses: list[np.ndarray]) -> "Curve":
        """From each fold's rows × λ losses, with cv.glmnet's definitions."""
        sizes = np.array([len(loss) for loss in losses])
        if sizes.mean() < 3:  # folds too small to have a meaningful mean: use rows
            means, sizes = np.vstack(losses), np.ones(sizes.sum())
        else:
            means = np.array([loss.mean(axis=0) for loss in losses])
        mean = sizes @ means / sizes.sum()
        return cls(
            lambdas, mean, np.sqrt(sizes @ (means - mean) ** 2 / sizes.sum() / (len(sizes) - 1))
        )

    def index(self, rule: str) -> int:
        best = int(self.mean.argmin())
        return (
            best if rule == "min" else int((self.mean <= self.mean[best] + self.se[best]).argmax())
        )
