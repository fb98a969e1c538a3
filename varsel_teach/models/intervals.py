"""`confint` and `effects`."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy import optimize, special

from varsel_teach.habits import in_french
from varsel_teach.models.estimation import Estimate
from varsel_teach.models.fitting import Fit
from varsel_teach.models.foreign import require_fit
from varsel_teach.models.table import ResultTable
from varsel_teach.progress_bar import with_progress

MAX_DOUBLINGS = 12  # of the distance from the estimate, before a bound is called infinite


def _profile(estimate: Estimate, rank: int) -> Callable[[float], float]:
    """The root of the scaled rise in deviance, when coefficient `rank` is moved by so much."""
    from varsel_teach.models.newton import newton

    design, family, exog = estimate.design, estimate.family, estimate.exog
    others = np.linalg.qr(np.delete(exog, rank, axis=1))[0].T
    others = np.ascontiguousarray(others if len(others) else np.zeros((1, design.n)))
    # The other coefficients follow along the ridge of the quadratic approximation, then adjust.
    covariances = estimate.root @ estimate.root[rank]
    ridge, fitted = exog @ covariances / covariances[rank], exog @ estimate.params
    plain = exog[:, rank] - (others @ exog[:, rank]) @ others

    def loss(move: float) -> float:
        sample = family.code, family.shape, design.y, design.weights
        guesses = (design.offset + fitted + move * slope for slope in (ridge, plain))
        fresh = design.offset + (estimate.params[rank] + move) * exog[:, rank]
        lowest = np.inf
        for offset in (*guesses, fresh):
            _, found, converged = newton(*sample, offset, others, np.zeros(len(others)), np.inf)
            lowest = min(lowest, found)
            if converged:
                break
        return float(lowest)

    lowest = loss(0)
    return lambda move: (min(max(loss(move) - lowest, 0), 1e12) / estimate.scale) ** 0.5


def _profile_bounds(estimate: Estimate, rank: int, cutoff: float) -> list[float]:
    distance, bounds = _profile(estimate, rank), []
    error = float(np.linalg.norm(estimate.covariance_root[rank]))
    # Under separation the standard error is huge, and no guide.
    unit = min(error, 2 / (np.ptp(estimate.exog[:, rank]) or 1)) if estimate.separated else error
    for sign in (-1, 1):
        near, far, move = 0.0, 1.2 * sign * cutoff * unit, sign * np.inf
        for _ in range(MAX_DOUBLINGS):
            if distance(far) > cutoff:
                move = optimize.brentq(lambda m: distance(m) - cutoff, near, far, xtol=1e-7 * unit)
                break
            near, far = far, 2 * far
        bounds.append(estimate.params[rank] + move)
    return bounds


def _intervals(fit: Fit, level: float) -> tuple[np.ndarray, str]:
    """One row per coefficient, and the method's name."""
    estimate, margins = fit.estimate, fit.critical_value(level) * fit.bse.to_numpy()
    if estimate.family.is_least_squares or fit.design.groups is not None:
        bounds = estimate.params[:, None] + np.outer(margins, [-1, 1])
        return bounds, f"Intervalles à {100 * level:g} %"
    cutoff, count = special.ndtri((1 + level) / 2), len(estimate.params)
    ranks = with_progress(range(count), "Profils", count)
    bounds = np.array([_profile_bounds(estimate, rank, cutoff) for rank in ranks])
    return bounds, f"Intervalles à {100 * level:g} %, par vraisemblance profilée"


@in_french
def confint(fit: Fit, level: float = 0.95) -> ResultTable:
    """Les intervalles de confiance des coefficients, en deux colonnes, comme `confint` dans R.

    Dans un GLM, ils viennent de la vraisemblance profilée ; avec `groups`, des erreurs robustes.
    """
    fit = require_fit(fit)
    bounds, title = _intervals(fit, level)
    names = [f"{100 * tail:g} %" for tail in ((1 - level) / 2, (1 + level) / 2)]
    return Intervals.of(pd.DataFrame(bounds, fit.params.index, names), title, "", fit.notes)


@in_french
def effects(fit: Fit, level: float = 0.95) -> ResultTable:
    """Les effets, avec les intervalles de `confint` ; `.plot()` trace leur diagramme en forêt.

    Dans un GLM, ce sont des rapports de cotes ou de taux. Colonnes : effect, low, high, p_value.
    """
    fit = require_fit(fit)
    design, family = fit.design, fit.design.family
    bounds, method = _intervals(fit, level)
    with np.errstate(all="ignore"):  # separation, or an exact fit
        values = family.ratio(np.column_stack([fit.params, bounds]))
        table = pd.DataFrame(values, fit.params.index, ["effect", "low", "high"])
        table = table.assign(p_value=fit.pvalues).iloc[int(design.formula.intercept) :]
    references = [
        f"{variable.label} = {levels[0]}"
        for variable, levels in design.encoding.levels.items()
        if any(name.startswith(f"{variable.label}[T.") for name in table.index)
    ]
    notes = [f"{method}. Un effet vaut pour une unité de plus, les autres termes restant fixés."]
    notes += [f"Modalités de référence : {' ; '.join(references)}."] * bool(references)
    if any(len(term) > 1 for term in design.formula.terms):
        notes.append(
            "Pour une variable en interaction, il vaut quand l'autre est à 0 ou à sa référence."
        )
    if any(
        len(basis.suffixes(False)) > 1 and not basis.levels
        for basis in design.encoding.bases.values()
    ):
        notes.append("Les colonnes d'un polynôme ou d'une spline ne se lisent pas une à une.")
    title = f"{family.model_name} : effets sur {design.formula.response.label}"
    result = Intervals.of(table, title, "effect", [*notes, *fit.notes], effect=family.effect_name)
    result.no_effect = float(family.ratio(0.0))
    return result


class Intervals(ResultTable):
    """Un DataFrame d'intervalles, qui s'affiche en français."""

    _view = "intervals"
    _metadata = [*ResultTable._metadata, "no_effect"]  # noqa: RUF012 (pandas' hook)
    no_effect = 0.0
