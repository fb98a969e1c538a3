"""Least squares on two standardised variables, under an L1 or an L2 budget."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import brentq

from varsel_teach.errors import require_between

# The slopes of the two simple regressions are held fixed. Were the least-squares solution fixed
# instead, the correlation would have no effect at all on the Lasso's.
SIMPLE_SLOPES = (1.3, 0.9)
MAX_RHO = 0.99
DIAMOND = np.array([(1.0, 0), (0, 1), (-1, 0), (0, -1), (1, 0)])
_ANGLES = np.linspace(0, 2 * np.pi, 121)
CIRCLE = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])


@dataclass(frozen=True, eq=False)
class Bowl:
    """The residual sum of squares, as a function of the two slopes."""

    correlations: np.ndarray

    @classmethod
    def of(cls, rho: float) -> "Bowl":
        rho = require_between("rho", rho, -MAX_RHO, MAX_RHO)
        return cls(np.array([[1, rho], [rho, 1]]))

    def ridge(self, penalty: float) -> np.ndarray:
        return np.linalg.solve(self.correlations + penalty * np.eye(2), SIMPLE_SLOPES)

    @property
    def bottom(self) -> np.ndarray:
        return self.ridge(0)

    def excess(self, slopes: np.ndarray) -> float:
        """RSS / n, above its minimum."""
        gap = slopes - self.bottom
        return float(gap @ self.correlations @ gap)

    def contour(self, excess: float) -> np.ndarray:
        root = np.linalg.inv(np.linalg.cholesky(self.correlations))
        return np.asarray(self.bottom + np.sqrt(excess) * CIRCLE @ root)

    def within_diamond(self, budget: float) -> np.ndarray:
        """The best slopes with |a₁| + |a₂| ≤ budget. Edge by edge, so that zeros are exact."""
        budget = require_between("budget", budget, 0, np.inf)
        if np.abs(self.bottom).sum() <= budget:
            return self.bottom
        candidates = []
        for corner, edge in zip(budget * DIAMOND[:-1], np.diff(DIAMOND, axis=0), strict=True):
            pull = edge @ self.correlations
            along = round(pull @ (self.bottom - corner) / (pull @ edge), 12)
            candidates.append(corner + np.clip(along, 0, budget) * edge)
        return np.asarray(min(candidates, key=self.excess).round(12) + 0.0)

    def within_disc(self, budget: float) -> np.ndarray:
        """The best slopes with √(a₁² + a₂²) ≤ budget."""
        budget = require_between("budget", budget, 0, np.inf)
        if np.linalg.norm(self.bottom) <= budget:
            return self.bottom
        if budget == 0:
            return np.zeros(2)
        enough = 2 * np.linalg.norm(SIMPLE_SLOPES) / budget
        return self.ridge(brentq(lambda at: np.linalg.norm(self.ridge(at)) - budget, 0, enough))
