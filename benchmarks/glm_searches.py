"""The negative binomial `step` against `stepAIC`, and the logistic `regsubsets` against a loop."""

from functools import partial
from math import isclose

import numpy as np
import pandas as pd

import varsel_teach as vt
from benchmarks.subsets import same_rss
from benchmarks.timing import SEEDS, cpu_seconds, duration, problem, race, row


def _overdispersed(seed: int) -> pd.DataFrame:
    """Poisson counts, each multiplied by a random factor of mean 1 and drawn again."""
    data, generator = problem(600, 20, seed, "poisson"), np.random.default_rng(seed)
    return data.assign(y=generator.poisson((data["y"] + 0.5) * generator.gamma(2, 0.5, len(data))))


def _deviances(data: pd.DataFrame) -> pd.Series:
    return vt.regsubsets("y ~ .", data, family="binomial").table["deviance"]


def run() -> None:
    race(
        "step negbin 600×20",
        "step",
        lambda data: vt.step("y ~ .", data, family="negbin").value,
        partial(isclose, rel_tol=1e-6),
        list(map(_overdispersed, SEEDS)),
        family="negbin",
    )
    tables = [problem(500, 12, seed, "binomial") for seed in SEEDS]
    race(
        "regsubsets binomial 500×12", "glm_subsets", _deviances, same_rss, tables, family="binomial"
    )
    tables = [problem(500, 20, seed, "binomial") for seed in SEEDS]
    tables.append(vt.simulate(500, 20, coef=[], rho=0.5, family="binomial"))
    seconds = [cpu_seconds(partial(_deviances, table))[0] for table in tables]
    row("regsubsets binomial 500×20, puis bruit pur", " ; ".join(map(duration, seconds)))
