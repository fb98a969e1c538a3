"""Nested models on simulated samples, fitted once: any penalty is then a sum and an argmin."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from varsel_teach.data.simulation import simulate
from varsel_teach.errors import require_between
from varsel_teach.models.compression import compress
from varsel_teach.models.criteria import PENALTIES, penalised
from varsel_teach.models.design import Design, build_design

COEFFICIENTS = (1.0, 0.6, 0.3)  # the last is weak enough for a heavy penalty to miss it
TRUE_SIZE = len(COEFFICIENTS)
N_VARIABLES = 15
SIZES = np.arange(N_VARIABLES + 1)
SAMPLE_SIZES = (20, 30, 50, 100, 200, 500, 1000)
N_DRAWS = 200


@dataclass(frozen=True)
class NestedFits:
    """Every draw at one sample size. Arrays have a row per draw and a column per model size."""

    design: Design  # of the first draw; the criteria only read its n and its family
    rss: np.ndarray

    @property
    def named_penalties(self) -> dict[str, float]:
        return {name: penalty(self.design.n) for name, penalty in PENALTIES.items()}

    def criterion(self, k: float) -> np.ndarray:
        """Less the full model's fit term: a constant, which lets the terms share one axis."""
        value = penalised(self.design, require_between("k", k, 0, np.inf))
        return np.asarray(value(self.rss, SIZES + 1) - value(self.rss[:, -1:], 0))

    def terms(self, draw: int, k: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The fit term, the penalty and their sum."""
        misfit, total = self.criterion(0)[draw], self.criterion(k)[draw]
        return misfit, total - misfit, total

    def chosen(self, k: float) -> np.ndarray:
        """The size that each draw selects."""
        return np.asarray(self.criterion(k).argmin(axis=1))

    def shares(self, k: float) -> np.ndarray:
        """How often the selected model is too small, the true one, too large."""
        return np.bincount(np.sign(self.chosen(k) - TRUE_SIZE) + 1, minlength=3) / len(self.rss)

    def staircase(self, draw: int, largest_k: float) -> tuple[list[float], list[int]]:
        """The corners (k, size) of the selected size as k grows from 0."""
        misfit = self.criterion(0)[draw]
        size = int(misfit.argmin())
        penalties, sizes = [0.0], [size]
        while size:
            # The penalty at which each smaller model catches up with the current one.
            ties = (misfit[:size] - misfit[size]) / (size - SIZES[:size])
            if ties.min() > largest_k:
                break
            penalties += [float(ties.min())] * 2
            sizes += [size, size := int(ties.argmin())]
        return [*penalties, largest_k], [*sizes, size]


@cache
def nested_fits() -> dict[int, NestedFits]:
    """By sample size. A larger sample extends the smaller one, as if more rows were collected."""
    draws = [
        simulate(max(SAMPLE_SIZES), N_VARIABLES, coef=COEFFICIENTS, seed=seed)
        for seed in range(N_DRAWS)
    ]
    arrays = [draw.to_numpy() for draw in draws]
    return {
        n: NestedFits(
            build_design("y ~ .", draws[0].head(n)),
            np.array([compress(values[:n, 1:], values[:n, 0]).nested_rss for values in arrays]),
        )
        for n in SAMPLE_SIZES
    }
