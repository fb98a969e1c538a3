"""A simulated additive model, and every update of its backfitting."""

from dataclasses import dataclass
from itertools import islice
from typing import Self

import numpy as np
from scipy.special import ndtr

from varsel_teach.methods.backfitting import Smoother, Update, backfit

ROWS, VARIABLES, SWEEPS, NOISE = 100, 3, 10, 0.3


@dataclass(frozen=True)
class BackfittingRun:
    x: np.ndarray
    truth: np.ndarray  # the true effects, centred
    updates: list[Update]
    initial_rss: float
    final_rss: float  # that of the joint least squares, which backfitting tends to

    @classmethod
    def simulate(cls, rho: float, df: int) -> Self:
        """Variables on [-2, 2]: the first two correlate at about `rho`, the last is idle."""
        first, second, third, noise = np.random.default_rng(3).normal(size=(VARIABLES + 1, ROWS))
        second = rho * first + np.sqrt(1 - rho**2) * second
        x = 4 * ndtr(np.column_stack([first, second, third])) - 2
        truth = np.column_stack([np.sin(1.5 * x[:, 0]), x[:, 1] ** 2 / 1.5, np.zeros(ROWS)])
        truth -= truth.mean(axis=0)
        y = truth.sum(axis=1) + NOISE * noise
        smoothers = [Smoother(column, df) for column in x.T]
        joint = np.hstack([smoother.basis for smoother in smoothers])
        residuals = y - joint @ np.linalg.lstsq(joint, y, rcond=None)[0]
        updates = list(islice(backfit(smoothers, y), VARIABLES * SWEEPS))
        return cls(x, truth, updates, float(ROWS * y.var()), float(residuals @ residuals))
