"""The response distributions. A new one is a class here, and a case in `newton.update_means`."""

from dataclasses import dataclass, replace
from math import log, pi
from typing import Any, ClassVar

import numpy as np
from scipy import special

from varsel_teach.errors import VarselError, require_choice

GAUSSIAN_CODE, POISSON_CODE, BINOMIAL_CODE, NEGATIVE_BINOMIAL_CODE = range(4)
MAX_LOG_MEAN = 200  # keeps a wild extrapolation finite, even squared
SMALLEST_PROBABILITY = 1e-5  # as in cv.glmnet
THETA_RANGE = 1e-4, 1e6
_FAMILIES: dict[str, "Family"] = {}


@dataclass(frozen=True)
class Family:
    """In its methods, `weights` are the rows' prior weights, times their trials if any."""

    shape: float = 1.0  # a parameter of the law that is fitted along with the coefficients

    name: ClassVar[str]
    code: ClassVar[int]  # what the compiled kernels receive
    model_name: ClassVar[str]
    response: ClassVar[str]  # what it must hold; likelihoods compare only where this is the same
    effect_name: ClassVar[str]
    deviance_name: ClassVar[str] = "Déviance"  # of what a search compares
    deviance_column: ClassVar[str] = "deviance"
    error_name: ClassVar[str] = "Déviance moyenne"
    is_least_squares: ClassVar[bool] = False
    estimates_dispersion: ClassVar[bool] = False  # hence t and F tests
    has_likelihood: ClassVar[bool] = True  # otherwise, criteria divide by the dispersion
    has_lasso: ClassVar[bool] = True
    has_shape: ClassVar[bool] = False
    takes_trials: ClassVar[bool] = False  # two-valued text, or successes and failures
    extra_parameters: ClassVar[int] = 0  # besides the coefficients
    remedies: ClassVar[tuple[str, ...]] = ()  # the families to use under overdispersion
    # glmnet ends a path when this many steps gain less than this, or this share of the total.
    stalling: ClassVar[tuple[int, float, float]] = (1, 1e-5, 0.0)

    def __init_subclass__(cls) -> None:
        _FAMILIES[cls.name] = cls()

    def mean(self, predictor: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def variance(self, mean: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def information(self, mean: np.ndarray) -> np.ndarray:
        """Fisher's, on the predictor: the variance, when the link is canonical."""
        return self.variance(mean)

    def unit_deviance(self, y: np.ndarray, mean: np.ndarray) -> np.ndarray:
        """What predictions are judged by."""
        raise NotImplementedError

    def faulty(self, y: np.ndarray, trials: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def start(self, y: np.ndarray, offset: np.ndarray, weights: np.ndarray) -> float:
        """A guess at the intercept of the model that has nothing else."""
        raise NotImplementedError

    def statsmodels(self) -> Any:
        raise NotImplementedError

    def held_out_mean(self, predictor: np.ndarray) -> np.ndarray:
        return self.mean(predictor)

    def away_from_bounds(self, mean: np.ndarray, margin: float) -> np.ndarray:
        return mean

    def ratio(self, coefficient: Any) -> Any:
        """An effect, as `effect_name` calls it."""
        return np.exp(coefficient)

    def saturated_loss(self, y: np.ndarray, weights: np.ndarray) -> float:
        """What to subtract from the kernels' loss to get the deviance."""
        return 0.0

    def saturated_log_likelihood(
        self, y: np.ndarray, weights: np.ndarray, trials: np.ndarray
    ) -> float:
        """ln L is this, less half the deviance."""
        return 0.0

    def full_scale_shift(self, weights: np.ndarray, k: float) -> float:
        """What R's AIC() adds to the value of its step."""
        return k * self.extra_parameters * self.has_likelihood

    def tuned(self, y: np.ndarray, mean: np.ndarray, weights: np.ndarray) -> "Family":
        """With the most likely shape for these means, if it has one."""
        raise NotImplementedError

    def shows_dispersion(self, y: np.ndarray) -> bool:
        return bool(self.remedies)

    def remarks(self) -> list[str]:
        """On the fitted shape."""
        return []


class Gaussian(Family):
    name, code, model_name = "gaussian", GAUSSIAN_CODE, "Modèle linéaire"
    response, effect_name = "des nombres", "Effet"
    deviance_name, deviance_column, error_name = "SCR", "rss", "Erreur quadratique moyenne"
    is_least_squares = estimates_dispersion = True
    extra_parameters = 1
    stalling = 1, 0.0, 1e-5

    def mean(self, predictor: np.ndarray) -> np.ndarray:
        return predictor

    def variance(self, mean: np.ndarray) -> np.ndarray:
        return np.ones_like(mean)

    def unit_deviance(self, y: np.ndarray, mean: np.ndarray) -> np.ndarray:
        return np.square(y - mean)

    def faulty(self, y: np.ndarray, trials: np.ndarray) -> np.ndarray:
        return np.isnan(y)

    def ratio(self, coefficient: Any) -> Any:
        return coefficient

    def full_scale_shift(self, weights: np.ndarray, k: float) -> float:
        return len(weights) * (1 + log(2 * pi)) - float(np.log(weights).sum()) + k


class Poisson(Family):
    name, code, model_name = "poisson", POISSON_CODE, "Régression de Poisson"
    response, effect_name = "des entiers positifs ou nuls", "Rapport de taux"
    remedies: ClassVar[tuple[str, ...]] = "quasipoisson", "negbin"
    stalling = 4, 0.0, 1e-4

    def mean(self, predictor: np.ndarray) -> np.ndarray:
        return np.asarray(np.exp(predictor))

    def variance(self, mean: np.ndarray) -> np.ndarray:
        return mean

    def unit_deviance(self, y: np.ndarray, mean: np.ndarray) -> np.ndarray:
        # Logarithms of y and of the means apart: a table of rows × λ repeats each y.
        logarithm = np.log(np.maximum(mean, 1e-300))
        return np.asarray(2 * (special.xlogy(y, y) - y - y * logarithm + mean))

    def faulty(self, y: np.ndarray, trials: np.ndarray) -> np.ndarray:
        return np.asarray((y < 0) | (y != np.round(y)))

    def start(self, y: np.ndarray, offset: np.ndarray, weights: np.ndarray) -> float:
        exposure = weights @ np.exp(offset - offset.max())
        return float(np.log(max(weights @ y / exposure, 1e-300)) - offset.max())

    def statsmodels(self) -> Any:
        from statsmodels.genmod import families

        return families.Poisson()

    def held_out_mean(self, predictor: np.ndarray) -> np.ndarray:
        return self.mean(predictor.clip(-MAX_LOG_MEAN, MAX_LOG_MEAN))

    def away_from_bounds(self, mean: np.ndarray, margin: float) -> np.ndarray:
        return mean.clip(margin, None)

    def saturated_loss(self, y: np.ndarray, weights: np.ndarray) -> float:
        return 2 * float(weights @ (y - special.xlogy(y, y)))

    def saturated_log_likelihood(
        self, y: np.ndarray, weights: np.ndarray, trials: np.ndarray
    ) -> float:
        return float(weights @ (special.xlogy(y, y) - y - special.gammaln(y + 1)))


class QuasiPoisson(Poisson):
    name, model_name = "quasipoisson", "Régression quasi-Poisson"
    response = "des nombres positifs ou nuls"
    estimates_dispersion, has_likelihood, extra_parameters, remedies = True, False, 1, ()

    def faulty(self, y: np.ndarray, trials: np.ndarray) -> np.ndarray:
        return y < 0


class NegativeBinomial(Poisson):
    """Each model has its own θ: searches compare −2 ln L, and predictions Poisson's deviance."""

    name, code, model_name = "negbin", NEGATIVE_BINOMIAL_CODE, "Régression binomiale négative"
    deviance_name, error_name = "−2 ln L", "Déviance de Poisson moyenne"
    has_lasso, has_shape, extra_parameters, remedies = False, True, 1, ()

    def variance(self, mean: np.ndarray) -> np.ndarray:
        return mean + mean**2 / self.shape

    def information(self, mean: np.ndarray) -> np.ndarray:
        return mean / (1 + mean / self.shape)

    def statsmodels(self) -> Any:
        from statsmodels.genmod import families

        return families.NegativeBinomial(alpha=1 / self.shape)

    def saturated_loss(self, y: np.ndarray, weights: np.ndarray) -> float:
        theta = self.shape
        ways = special.gammaln(y + theta) - special.gammaln(theta) - special.gammaln(y + 1)
        return 2 * float(weights @ (ways - y * log(theta)))

    def saturated_log_likelihood(
        self, y: np.ndarray, weights: np.ndarray, trials: np.ndarray
    ) -> float:
        return 0.0

    def tuned(self, y: np.ndarray, mean: np.ndarray, weights: np.ndarray) -> "Family":
        """Newton's method on ln θ, by steps of at most 1."""
        counts, owners = np.unique(y, return_inverse=True)
        shares, theta = np.bincount(owners, weights), self.shape
        for _ in range(100):
            total = theta + mean
            first, second = special.digamma(counts + theta), special.zeta(2, counts + theta)
            score = shares @ (first - special.digamma(theta))
            score += weights @ ((mean - y) / total - np.log1p(mean / theta))
            bend = shares @ (second - special.zeta(2, theta))
            bend += weights @ (mean / (theta * total) + (y - mean) / total**2)
            curvature = score + theta * bend
            step = max(-1, min(1, -score / curvature)) if curvature < 0 else np.sign(score)
            previous, theta = theta, min(max(theta * np.exp(step), THETA_RANGE[0]), THETA_RANGE[1])
            if abs(theta / previous - 1) < 1e-3:  # the next step would be its square
                break
        return replace(self, shape=float(theta))

    def remarks(self) -> list[str]:
        if self.shape > 0.1 * THETA_RANGE[1]:
            return ["θ tend vers l'infini : rien n'indique de surdispersion, Poisson suffit."]
        return [f"θ = {self.shape:.4g} : la variance vaut μ + μ²/θ."]


class Binomial(Family):
    name, code, model_name = "binomial", BINOMIAL_CODE, "Régression logistique"
    response = "des 0 et des 1, ou des proportions dont weights donne les effectifs"
    effect_name, takes_trials = "Rapport de cotes", True
    remedies: ClassVar[tuple[str, ...]] = ("quasibinomial",)

    def mean(self, predictor: np.ndarray) -> np.ndarray:
        return np.asarray(special.expit(predictor))

    def variance(self, mean: np.ndarray) -> np.ndarray:
        return mean * (1 - mean)

    def unit_deviance(self, y: np.ndarray, mean: np.ndarray) -> np.ndarray:
        likelihood = y * np.log(mean + 1e-300) + (1 - y) * np.log(1 - mean + 1e-300)
        return np.asarray(-2 * (special.entr(y) + special.entr(1 - y) + likelihood))

    def faulty(self, y: np.ndarray, trials: np.ndarray) -> np.ndarray:
        is_count = np.abs(y * trials - np.round(y * trials)) < 1e-3  # R's tolerance
        return np.asarray((y != 0) & (y != 1) & ~((y > 0) & (y < 1) & is_count & (trials > 1)))

    def start(self, y: np.ndarray, offset: np.ndarray, weights: np.ndarray) -> float:
        share = np.clip(weights @ y / weights.sum(), 1e-9, 1 - 1e-9)
        return float(special.logit(share) - offset.mean())

    def statsmodels(self) -> Any:
        from statsmodels.genmod import families

        return families.Binomial()

    def held_out_mean(self, predictor: np.ndarray) -> np.ndarray:
        return self.away_from_bounds(self.mean(predictor), SMALLEST_PROBABILITY)

    def away_from_bounds(self, mean: np.ndarray, margin: float) -> np.ndarray:
        return mean.clip(margin, 1 - margin)

    def saturated_loss(self, y: np.ndarray, weights: np.ndarray) -> float:
        return 2 * float(weights @ (special.entr(y) + special.entr(1 - y)))

    def saturated_log_likelihood(
        self, y: np.ndarray, weights: np.ndarray, trials: np.ndarray
    ) -> float:
        mixed = (y > 0) & (y < 1)
        share, count = y[mixed], trials[mixed]
        ways = -np.log1p(count) - special.betaln(count * share + 1, count * (1 - share) + 1)
        return float(weights[mixed] @ (ways / count)) - self.saturated_loss(y, weights) / 2

    def shows_dispersion(self, y: np.ndarray) -> bool:
        """Zeros and ones say nothing about it."""
        return bool(self.remedies) and bool(((y > 0) & (y < 1)).any())


class QuasiBinomial(Binomial):
    name, model_name = "quasibinomial", "Régression quasi-binomiale"
    response = "des proportions entre 0 et 1"
    estimates_dispersion, has_likelihood, extra_parameters, remedies = True, False, 1, ()

    def faulty(self, y: np.ndarray, trials: np.ndarray) -> np.ndarray:
        return np.asarray((y < 0) | (y > 1))


def get_family(name: str) -> Family:
    if not isinstance(name, str):
        raise VarselError('family est un nom entre guillemets, par exemple family="poisson".')
    return _FAMILIES[require_choice("family", name, _FAMILIES)]


POISSON = get_family("poisson")
