"""`regsubsets` against leaps."""

import tracemalloc
from functools import partial

import numpy as np
import pandas as pd

import varsel_teach as vt
from benchmarks.timing import SEEDS, cpu_seconds, duration, problem, race, row

same_rss = partial(np.allclose, rtol=1e-8)


def _rss(data: pd.DataFrame) -> pd.Series:
    return vt.regsubsets("y ~ .", data).table["rss"]


def run() -> None:
    for p in (20, 30, 40):
        race(
            f"regsubsets 500×{p}",
            "subsets",
            _rss,
            same_rss,
            [problem(500, p, seed) for seed in SEEDS],
        )
    for name, response in (("hitters", "Salary"), ("swiss", "Fertility"), ("immuno", "IFNg")):
        data = vt.load_data(name).dropna().rename(columns={response: "y"})
        race(f"regsubsets {name}", "subsets", _rss, same_rss, [data] * 5)  # short, hence noisy
    tracemalloc.start()
    seconds = [cpu_seconds(partial(_rss, problem(500, 50, seed)))[0] for seed in SEEDS]
    row(
        "regsubsets 500×50",
        " ; ".join(map(duration, seconds)),
        f"{tracemalloc.get_traced_memory()[1] / 1e6:.1f} Mo alloués",
    )
    tracemalloc.stop()
