"""ACE (Breiman and Friedman, 1985) and AVAS (Tibshirani, 1988): the response is transformed too."""

from itertools import islice
from typing import Any, Self

import numpy as np
from scipy.integrate import cumulative_trapezoid
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from varsel_teach.errors import require_between, require_integer
from varsel_teach.methods.backfitting import Smoother, backfit

MAX_SWEEPS = 50


def _standardised(values: np.ndarray) -> np.ndarray:
    return (values - values.mean()) / values.std() if np.ptp(values) else np.zeros(len(values))


class Ace(RegressorMixin, BaseEstimator):
    """ACE : cherche θ(y) = f₁(x₁) + … + fₚ(xₚ) + erreur, avec le plus grand R² possible.

    Chaque fonction est une spline à `df` degrés de liberté au plus. On s'arrête quand le R²
    varie de moins de `tol`, ou après `max_iter` tours.

    Après `fit`, `theta_` contient θ(y), centré et réduit, `effects_` une colonne fⱼ(xⱼ) par
    variable, et `r2_` le R² de θ(y) à chaque tour. `predict` revient à l'échelle de y.
    """

    def __init__(self, df: int = 4, *, max_iter: int = 20, tol: float = 1e-4) -> None:
        self.df = df
        self.max_iter = max_iter
        self.tol = tol

    def fit(self, X: Any, y: Any) -> Self:
        """Alterne entre les transformations des variables et celle de la réponse."""
        require_integer("df", self.df)
        require_integer("max_iter", self.max_iter)
        require_between("tol", self.tol, 0, 1)
        X, y = validate_data(self, X, y, dtype=np.float64, y_numeric=True, ensure_min_samples=2)
        y = y.astype(float)
        smoothers = [Smoother(x, self.df) for x in X.T]
        self.theta_, self.effects_ = _standardised(y), np.zeros(X.shape)
        self.r2_ = [self._backfit(smoothers)]
        while len(self.r2_) < self.max_iter and self.tol < self.r2_[-1] < 1 - self.tol:
            self.theta_ = _standardised(self._next_theta(y, self.effects_.sum(axis=1)))
            self.r2_.append(self._backfit(smoothers))
            if abs(self.r2_[-1] - self.r2_[-2]) < self.tol:
                break
        self.n_iter_ = len(self.r2_)
        self.curves_ = [s.curve(f) for s, f in zip(smoothers, self.effects_.T, strict=True)]
        # θ may have no inverse, and its inverse would not give a mean: smooth y on the score.
        self.back_ = Smoother(self.effects_.sum(axis=1), self.df).curve(y)
        return self

    def _backfit(self, smoothers: list[Smoother]) -> float:
        """Update the effects for the current θ, and return the R²."""
        p, r2 = len(smoothers), -np.inf
        updates = backfit(smoothers, self.theta_, self.effects_)
        for sweep in islice(updates, p - 1, MAX_SWEEPS * p, p):
            previous, r2, self.effects_ = r2, 1 - sweep.rss / len(self.theta_), sweep.effects
            if r2 - previous < self.tol / 100:
                break
        return r2 if self.theta_.any() else 0.0

    def _next_theta(self, y: np.ndarray, score: np.ndarray) -> np.ndarray:
        return Smoother(y, self.df)(score)

    def predict(self, X: Any) -> np.ndarray:
        """Prédit y, dans son unité d'origine."""
        check_is_fitted(self)
        X = validate_data(self, X, dtype=np.float64, reset=False)
        effects = [curve(x) for curve, x in zip(self.curves_, X.T, strict=True)]
        return self.back_(np.sum(effects, axis=0))


class Avas(Ace):
    """AVAS : comme `Ace`, mais θ est croissante et cherche à rendre la variance constante.

    À chaque tour, le logarithme de l'écart type des résidus est ajusté par une droite : on corrige
    donc une variance qui croît ou décroît avec la valeur ajustée, pas une variance en U.
    """

    def _next_theta(self, y: np.ndarray, score: np.ndarray) -> np.ndarray:
        sizes = np.abs(self.theta_ - score)
        # A row alone in its category is fitted exactly: its log would drag the whole curve down.
        spread = np.log(np.maximum(sizes, sizes.mean() / 10))
        # Logs of residuals are very noisy, and the integral compounds errors: a straight line.
        log_sd = Smoother(score, 1).curve(spread)
        grid = np.linspace(self.theta_.min(), self.theta_.max(), 200)
        slope = np.exp(-log_sd(np.clip(grid, score.min(), score.max())))
        return np.interp(self.theta_, grid, cumulative_trapezoid(slope, grid, initial=0))
