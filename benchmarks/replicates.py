"""A thousand simulated forward selections, against a loop over R's step."""

import pandas as pd

import varsel_teach as vt
from benchmarks.step import same_value
from benchmarks.timing import race


def _replicates(first: pd.DataFrame) -> float:
    for seed in range(999):
        vt.step("y ~ .", vt.simulate(100, 20, seed=seed), "forward")
    return vt.step("y ~ .", first, "forward").value


def run() -> None:
    race(
        "1000 sélections ascendantes 100×20",
        "replicates",
        _replicates,
        same_value,
        [vt.simulate(100, 20)],
    )
