"""`lolo_dcv` against the same procedure on glmnet."""

from functools import partial

import numpy as np
import pandas as pd

import varsel_teach as vt
from benchmarks.timing import race


def _lolo(data: pd.DataFrame) -> list[float]:
    result = vt.lolo_dcv("anopheles ~ .", data, "village")
    str(result)  # the table is computed when it is first shown
    return [fold.curve.lambdas[fold.curve.index("1se")] for fold in result.folds]


def run() -> None:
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
