"""`step` against R's."""

from functools import partial
from math import isclose

import pandas as pd

import varsel_teach as vt
from benchmarks.timing import SEEDS, problem, race

same_value = partial(isclose, rel_tol=1e-7)


def _race(
    label: str, tables: list[pd.DataFrame], formula: str = "y ~ .", family: str = "gaussian"
) -> None:
    def ours(data: pd.DataFrame) -> float:
        return vt.step(formula, data, family=family).value

    race(label, "step", ours, same_value, tables, formula, family)


def run() -> None:
    for n, p in ((100, 5), (1000, 50), (10_000, 200), (3000, 12)):
        _race(f"step {n}×{p}", [problem(n, p, seed) for seed in SEEDS])
    for family in ("poisson", "binomial"):
        _race(
            f"step {family} 600×20",
            [problem(600, 20, seed, family) for seed in SEEDS],
            family=family,
        )
    hitters = vt.load_data("hitters").dropna()
    _race("step hitters", [hitters], "Salary ~ .")
    _race("step hitters, facteurs et interactions", [hitters], "log(Salary) ~ .^2")
    catches = vt.load_data("anopheles").drop(columns=["house", "mission"])
    _race(
        "step poisson anopheles (simulé), facteurs et interactions",
        [catches],
        "anopheles ~ .^2",
        "poisson",
    )
    _race(
        "step poisson vietnam",
        [vt.load_data("vietnam").drop(columns="commune")],
        "pharvis ~ .",
        "poisson",
    )
