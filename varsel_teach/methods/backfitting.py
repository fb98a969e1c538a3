"""Additive models, fitted one curve at a time with natural cubic splines."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle

import numpy as np
from scipy.interpolate import CubicSpline


@dataclass(frozen=True)
class Curve:
    """The natural cubic spline through (knots, heights): a straight line beyond the knots."""

    knots: np.ndarray
    heights: np.ndarray

    def __call__(self, x: np.ndarray) -> np.ndarray:
        if len(self.knots) == 1:
            return np.repeat(self.heights, len(x), axis=0)
        spline = CubicSpline(self.knots, self.heights, bc_type="natural")
        inside = np.clip(x, self.knots[0], self.knots[-1])
        return spline(inside) + (spline(inside, 1).T * (x - inside)).T


class Smoother:
    """Least squares on splines of `x` with at most `df` coefficients besides the constant."""

    def __init__(self, x: np.ndarray, df: int) -> None:
        self.knots = np.unique(x)
        if len(self.knots) > df + 1:
            self.knots = np.unique(np.quantile(x, np.linspace(0, 1, df + 1), method="nearest"))
        self.basis = Curve(self.knots, np.eye(len(self.knots)))(x)
        self.solver = np.linalg.pinv(self.basis)

    def curve(self, y: np.ndarray) -> Curve:
        return Curve(self.knots, self.solver @ y)

    def __call__(self, y: np.ndarray) -> np.ndarray:
        return self.basis @ (self.solver @ y)


@dataclass(frozen=True)
class Update:
    """The model just after one variable's curve was smoothed again."""

    variable: int
    partial_residuals: np.ndarray
    effects: np.ndarray  # one centred column per variable
    rss: float


def backfit(
    smoothers: Sequence[Smoother], y: np.ndarray, start: np.ndarray | None = None
) -> Iterator[Update]:
    """Endless updates, variable after variable, from the effects `start` or from zero."""
    effects = np.zeros((len(y), len(smoothers))) if start is None else start
    residuals = y - y.mean() - effects.sum(axis=1)
    for variable, smoother in cycle(enumerate(smoothers)):
        partial = residuals + effects[:, variable]
        effects = effects.copy()
        # A projection that holds the constant keeps centred residuals centred.
        effects[:, variable] = smoother(partial)
        residuals = partial - effects[:, variable]
        yield Update(variable, partial, effects, float(residuals @ residuals))
