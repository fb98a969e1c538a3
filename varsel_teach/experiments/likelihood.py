"""The Gaussian likelihood of a simple regression, at any value of its three parameters."""

from math import log, pi, sqrt
from typing import NamedTuple

import numpy as np
import pandas as pd

from varsel_teach.errors import VarselError
from varsel_teach.models.design import build_design
from varsel_teach.models.fitting import fit_design

# Below this share of the response's spread, residuals are rounding noise.
EXACT_FIT = 1e-7


class Parameters(NamedTuple):
    beta: float
    alpha: float
    sigma: float

    def mean(self, x: np.ndarray) -> np.ndarray:
        return self.beta + self.alpha * x

    def density(self, residuals: np.ndarray) -> np.ndarray:
        return np.exp(-0.5 * (residuals / self.sigma) ** 2) / (self.sigma * sqrt(2 * pi))


class LineLikelihood:
    """`best` is the maximum; `flat` is the maximum among horizontal lines."""

    def __init__(self, formula: str, data: pd.DataFrame) -> None:
        design = build_design(formula, data)
        if design.matrix.shape[1] != 1 or design.formula.offsets:
            raise VarselError(
                'Il faut une seule variable explicative numérique, sans offset : "y ~ x".'
            )
        fit = fit_design(design)
        self.x, self.y, self.notes = design.matrix[:, 0], design.y, fit.notes
        self.x_name, self.y_name = design.encoding.column_names[0], design.formula.response.label
        if len(fit.params) < 2:
            raise VarselError(f"« {self.x_name} » est constante : la pente n'est pas définie.")
        beta, alpha = fit.params.tolist()
        self.best = Parameters(beta, alpha, sqrt(fit.ssr / design.n))
        self.flat = Parameters(float(self.y.mean()), 0.0, float(self.y.std()))
        if self.best.sigma <= EXACT_FIT * self.flat.sigma:
            raise VarselError(
                "Les points sont alignés : la vraisemblance grandit sans fin quand σ tend vers 0."
            )
        self.maximum = self.log_likelihood(self.best)

    def residuals(self, at: Parameters) -> np.ndarray:
        return self.y - at.mean(self.x)

    def sum_of_squares(self, at: Parameters) -> float:
        return float(np.sum(self.residuals(at) ** 2))

    def log_likelihood(self, at: Parameters) -> float:
        variance = at.sigma**2
        return -(len(self.y) * log(2 * pi * variance) + self.sum_of_squares(at) / variance) / 2

    def ridge(self, sigma: float) -> float:
        """The highest ln L that any line reaches with this σ."""
        return self.log_likelihood(self.best._replace(sigma=sigma))

    def contour(self, sigma: float, drop: float) -> tuple[np.ndarray, np.ndarray]:
        """The (β, α) whose ln L is `drop` below `ridge(sigma)`: exactly an ellipse."""
        angle = np.linspace(0, 2 * pi, 81)
        radius = sigma * sqrt(2 * drop / len(self.y))
        # The height of the line at the mean of x and its slope add separately to the squares.
        height, tilt = radius * np.cos(angle), radius * np.sin(angle) / self.x.std()
        return self.best.beta + height - tilt * self.x.mean(), self.best.alpha + tilt
