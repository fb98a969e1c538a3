"""A MARS model seen along one of its variables."""

from typing import NamedTuple

import numpy as np

from varsel_teach.methods.mars import Stage


class Profile(NamedTuple):
    grid: np.ndarray
    curve: np.ndarray  # the prediction, with the other variables at their medians
    observed: np.ndarray  # the response, less what the other variables account for
    knots: list[float]


def profile(stage: Stage, X: np.ndarray, y: np.ndarray, variable: int) -> Profile:
    def along(values: np.ndarray) -> np.ndarray:
        rows = np.tile(np.median(X, axis=0), (len(values), 1))
        rows[:, variable] = values
        return stage.predict(rows)

    x = X[:, variable]
    knots = {h.knot for term in stage.terms for h in term if h.variable == variable and h.sign}
    grid = np.unique([x.min(), *knots, x.max()])
    return Profile(grid, along(grid), along(x) + y - stage.predict(X), sorted(knots))
