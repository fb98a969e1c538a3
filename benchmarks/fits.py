"""`lm` and `glm` with their printed table, against R's `summary`."""

from functools import partial

import pandas as pd

import varsel_teach as vt
from benchmarks.step import same_value
from benchmarks.timing import SEEDS, problem, race


def _printed(data: pd.DataFrame, family: str) -> float:
    fit = vt.glm("y ~ .", data, family)
    assert "x1" in str(fit)
    return vt.aic(fit)


def run() -> None:
    for family in ("gaussian", "poisson", "binomial"):
        for n, p in ((100_000, 30), (200, 8)):
            tables = [problem(n, p, seed, family) for seed in SEEDS]
            ours = partial(_printed, family=family)
            race(f"glm {family} {n}×{p}", "fit", ours, same_value, tables, family=family)
