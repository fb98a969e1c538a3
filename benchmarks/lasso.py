"""`cv_lasso` against glmnet."""

from functools import partial
from math import isclose

import numpy as np
import pandas as pd

import varsel_teach as vt
from benchmarks.timing import SEEDS, problem, race

FAMILIES = ("gaussian", "poisson", "binomial")
SHAPES = ((300, 20), (1000, 200), (100, 5000))
SQUARE = (300, 300)  # our worst shape: the path ends on a nearly saturated model


def best_error(data: pd.DataFrame, family: str, alpha: float = 1.0) -> float:
    folds = np.arange(len(data)) % 10
    formula = f"{data.columns[0]} ~ ."
    return vt.cv_lasso(formula, data, family, folds=folds, alpha=alpha).cv_mean.min()


def run() -> None:
    cases = [
        (f"{family} {n}×{p}", family, [problem(n, p, seed, family) for seed in SEEDS])
        for family in FAMILIES
        for n, p in (*SHAPES, SQUARE)
    ]
    cases += [
        ("gasoline", "gaussian", [vt.load_data("gasoline")]),
        ("colon", "binomial", [vt.load_data("colon")]),
    ]
    for label, family, tables in cases:
        race(
            f"cv_lasso {label}",
            "lasso",
            partial(best_error, family=family),
            partial(isclose, rel_tol=1e-2),
            tables,
            family=family,
        )
