"""Selection criteria, as functions of a model's deviance and number of coefficients."""

from collections.abc import Callable
from math import log
from typing import Any, NamedTuple

import numpy as np
from scipy import special

from varsel_teach.errors import VarselError, require_between, require_choice
from varsel_teach.models.design import Design
from varsel_teach.models.dispersion import largest_model_dispersion
from varsel_teach.models.families import Family

LABELS = {
    "AIC": "AIC",
    "BIC": "BIC",
    "aicc": "AICc",
    "hq": "Hannan-Quinn",
    "bozdogan": "Bozdogan",
    "adj_r2": "R² ajusté",
    "cp": "Cp",
    "p_value": "p-valeur",
}
_LEAST_SQUARES_ONLY = ("adj_r2", "cp")
_QUASI_NAMES = {"QAIC": "AIC", "QBIC": "BIC", "qaicc": "aicc"}
PENALTIES: dict[str, Callable[[int], float]] = {
    "AIC": lambda n: 2.0,
    "BIC": log,
    "hq": lambda n: 2 * log(log(n)),
    "bozdogan": lambda n: log(n) + 1,
}


def loss_of(deviance: Any, penalty: Any, weight: float, logarithmic: bool) -> Any:
    """The form of every criterion. The search compiles it, for numbers; here it takes arrays."""
    return weight * (np.log(deviance / weight) if logarithmic else deviance) + penalty


class Loss(NamedTuple):
    """A function of (deviance, number of coefficients), arrays or numbers; lower is better."""

    penalties: np.ndarray  # by number of coefficients
    weight: float
    logarithmic: bool

    def __call__(self, deviance: Any, size: Any) -> Any:
        return loss_of(deviance, self.penalties[size], self.weight, self.logarithmic)


class Criterion(NamedTuple):
    name: str
    label: str
    loss: Loss  # what a search minimises

    @property
    def sign(self) -> int:
        """-1 when a larger value is better."""
        return -1 if self.name == "adj_r2" else 1

    def value(self, deviance: Any, size: Any) -> Any:
        loss = self.loss(deviance, size)
        return loss if self.sign > 0 else -np.expm1(loss / self.loss.weight)


def _sizes(design: Design) -> np.ndarray:
    """Every number of coefficients that a model can have."""
    return np.arange(min(design.n, design.matrix.shape[1] + 1) + 1.0)


def criterion_labels(family: Family) -> dict[str, str]:
    """The criteria that suit this family, by name."""
    prefixed = () if family.has_likelihood else _QUASI_NAMES.values()
    return {
        name: "Q" * (name in prefixed) + label
        for name, label in LABELS.items()
        if family.is_least_squares or name not in _LEAST_SQUARES_ONLY
    }


def penalised(design: Design, k: float) -> Loss:
    """-2 ln L + k × coefficients, on the scale of R's step; or deviance / dispersion + the same."""
    family, penalties = design.family, k * _sizes(design)
    if family.is_least_squares:
        return Loss(penalties, float(design.n), True)
    if not family.has_likelihood:
        return Loss(penalties, 1 / largest_model_dispersion(design), False)
    saturated = family.saturated_log_likelihood(design.y, design.weights, design.sample_sizes)
    return Loss(penalties - 2 * saturated, 1.0, False)


def _corrected_aic(design: Design) -> Loss:
    count = _sizes(design) + design.family.extra_parameters  # σ² counts in the correction
    with np.errstate(divide="ignore"):
        correction = 2 * count * (count + 1) / np.maximum(design.n - count - 1.0, 0)
    aic = penalised(design, 2)
    return aic._replace(penalties=aic.penalties + correction)


def total_sum_of_squares(design: Design) -> float:
    response = design.compressed.vectors[-1]
    return max(float(response @ response), design.compressed.exact_rss)


def full_model_variance(design: Design) -> float:
    """The unbiased σ² of the largest model; NaN if that model is saturated."""
    df = design.n - 1 - len(design.compressed.independent)
    return float(design.compressed.nested_rss[-1]) / df if df > 0 else np.nan


def adjusted_r2(design: Design) -> Criterion:
    """Its loss is n ln(1 - R²), which keeps the digits that R² loses near 1."""
    n, variance = design.n, total_sum_of_squares(design) / (design.n - 1)
    with np.errstate(divide="ignore"):
        penalties = n * np.log(n / variance / (n - _sizes(design)))
    return Criterion("adj_r2", LABELS["adj_r2"], Loss(penalties, float(n), True))


def mallows_cp(design: Design, variance: float) -> Loss:
    return Loss(2 * _sizes(design) - design.n, 1 / variance, False)


def criterion_name(name: str, family: Family) -> str:
    """With a quasi-likelihood, "AIC" and "QAIC" are the same criterion."""
    name = require_choice("criterion", name, [*LABELS, *_QUASI_NAMES])
    if name in _QUASI_NAMES and family.has_likelihood:
        raise VarselError(f'Le critère {name} demande family="quasipoisson" ou "quasibinomial".')
    if name in _LEAST_SQUARES_ONLY and not family.is_least_squares:
        raise VarselError(
            f"Le critère {LABELS[name]} ne vaut que pour le modèle linéaire : prenez AIC ou BIC."
        )
    return _QUASI_NAMES.get(name, name)


def make_criterion(design: Design, name: str = "AIC", k: float | None = None) -> Criterion:
    name, labels = criterion_name(name, design.family), criterion_labels(design.family)
    if k is not None:
        if name != "AIC":
            raise VarselError("Donnez soit criterion, soit k : k fixe déjà la pénalité.")
        k = require_between("k", k, 0, np.inf)
        known = [key for key, penalty in PENALTIES.items() if abs(penalty(design.n) - k) < 1e-12]
        label = labels[known[0]] if known else f"Critère (k = {k:.4g})"
        return Criterion(known[0] if known else "k", label, penalised(design, k))
    if name == "adj_r2":
        return adjusted_r2(design)
    if name == "cp":
        if np.isnan(variance := full_model_variance(design)):
            raise VarselError(
                "Le Cp estime σ² sur le modèle complet, qui a ici autant de coefficients que de "
                "lignes : prenez AIC ou BIC."
            )
        return Criterion(name, LABELS[name], mallows_cp(design, variance))
    if name == "aicc":
        return Criterion(name, labels[name], _corrected_aic(design))
    # Tests drive a search by p-values; its models are still reported with their AIC.
    scale = "AIC" if name == "p_value" else name
    return Criterion(name, labels[scale], penalised(design, PENALTIES[scale](design.n)))


def statistic_name(design: Design) -> str:
    """As R's waldtest when errors are clustered."""
    family = design.family
    is_fisher = family.estimates_dispersion if design.groups is None else family.is_least_squares
    return "F" if is_fisher else "chi2"


def require_test(design: Design, test: str | None) -> None:
    """R's argument may only name the test that suits the family."""
    spellings = {"F": "F", "Chisq": "chi2", "LRT": "chi2", "chi2": "chi2"}
    ours = statistic_name(design)
    if test is not None and spellings[require_choice("test", test, spellings)] != ours:
        raise VarselError(
            f'Avec family="{design.family.name}", le test est {"F" if ours == "F" else "Chisq"} : '
            "retirez test=. Le test F va avec une dispersion estimée (gaussian, quasipoisson, "
            "quasibinomial)."
        )


def nested_test(design: Design, gain: Any, df: Any, misfit: Any, size: Any) -> tuple[Any, Any]:
    """F or likelihood ratio, and its p-value. The larger model has `size` coefficients, and
    `misfit` over its degrees of freedom estimates the dispersion.
    """
    gain = np.maximum(gain, 0)
    df = np.where(df > 0, df, np.nan)
    if not design.family.estimates_dispersion:
        return gain, np.where(df > 0, special.chdtrc(df, gain), np.nan)
    fisher = gain / df / (misfit / (design.n - size))
    return fisher, special.fdtrc(df, design.n - size, fisher)
