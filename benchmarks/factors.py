"""`cv_lasso` on many factors, against glmnet on a sparse matrix."""

from functools import partial
from math import isclose

import numpy as np
import pandas as pd

from benchmarks.lasso import FAMILIES, best_error
from benchmarks.timing import SEEDS, race


def _factors(n: int, count: int, levels: int, family: str, seed: int) -> pd.DataFrame:
    """Three of the factors have an effect."""
    generator = np.random.default_rng(seed)
    codes = generator.integers(levels, size=(count, n))
    predictor = sum(generator.normal(0, 0.3, levels)[row] for row in codes[:3])
    responses = {
        "gaussian": predictor + generator.normal(size=n),
        "poisson": generator.poisson(np.exp(predictor)),
        "binomial": (generator.logistic(size=n) < predictor).astype(int),
    }
    names = {f"f{j}": [f"m{code:02}" for code in row] for j, row in enumerate(codes)}
    return pd.DataFrame({"y": responses[family]} | names)


def run() -> None:
    for family in FAMILIES:
        for n, count, levels in ((5000, 8, 25), (20_000, 5, 12)):
            race(
                f"cv_lasso {family}, {n} lignes, {count} facteurs à {levels} modalités",
                "sparse_lasso",
                partial(best_error, family=family),
                partial(isclose, rel_tol=1e-2),
                [_factors(n, count, levels, family, seed) for seed in SEEDS],
                family=family,
            )
