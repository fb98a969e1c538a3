"""`cv_lasso` and `lolo_dcv` against glmnet."""

from functools import partial
from math import isclose

import numpy as np
import pandas as pd

import varsel_teach as vt
from benchmarks.timing import SEEDS, problem, race

SHAPES = ((300, 20), (1000, 200), (100, 5000))


def best_error(data: pd.DataFrame, family: str) -> float:
    folds = np.arange(len(data)) % 10
    return vt.cv_lasso(f"{data.columns[0]} ~ .", data, family, folds=folds).cv_mean.min()


def _lolo(data: pd.DataFrame) -> list[float]:
    result = vt.lolo_dcv("anopheles ~ .", data, "village")
    str(result)  # the table is computed when it is first shown
    return [fold.curve.lambdas[fold.curve.index("1se")] for fold in result.folds]


def run() -> None:
    cases = [
        (f"{family} {n}×{p}", family, [problem(n, p, seed, family) for seed in SEEDS])
        for family in ("gaussian", "poisson", "binomial")
        for n, p in SHAPES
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
    catches = vt.load_data("anopheles").drop(columns=["house", "mission"])
    for storage in ("dense", "sparse"):
        race(
            f"lolo_dcv anopheles (simulé), glmnet {storage}",
            f"lolo_{storage}",
            _lolo,
            partial(np.allclose, rtol=1e-6),
            [catches],
            "anopheles ~ (. - village)^2",
        )
