"""Comparing fitted models: AIC and BIC under their conventions, and nested tests."""

from itertools import pairwise
from math import log
from typing import Any

import numpy as np
import pandas as pd

from varsel_teach.errors import VarselError, require_between
from varsel_teach.habits import in_french
from varsel_teach.models.compression import compress, independent_columns
from varsel_teach.models.criteria import (
    criterion_labels,
    nested_test,
    penalised,
    require_test,
    statistic_name,
)
from varsel_teach.models.estimation import estimate
from varsel_teach.models.fitting import Fit
from varsel_teach.models.foreign import require_fit
from varsel_teach.models.table import ResultTable
from varsel_teach.models.wald import wald_test


def _comparable(fits: tuple[object, ...]) -> list[Fit]:
    checked = [require_fit(fit) for fit in fits]
    first = checked[0].design
    for design in (fit.design for fit in checked[1:]):
        if not design.index.equals(first.index):
            raise VarselError(
                f"Ces modèles ne sont pas ajustés sur les mêmes lignes ({first.n} et {design.n}) : "
                "on ne peut pas les comparer. Retirez d'abord les lignes incomplètes (dropna). "
                + " ".join(dict.fromkeys(first.notes + design.notes))
            )
        if design.family.response != first.family.response or not np.array_equal(design.y, first.y):
            raise VarselError(
                "Ces modèles n'ont pas la même réponse ou la même famille : on ne peut pas les "
                "comparer."
            )
        if not np.array_equal(design.weights, first.weights):
            raise VarselError(
                "Ces modèles n'ont pas les mêmes poids : on ne peut pas les comparer."
            )
    return checked


def _largest(fits: list[Fit]) -> Fit:
    return max(fits, key=lambda fit: len(fit.params))


def _notes(fits: list[Fit]) -> list[str]:
    """The dispersion is the largest model's: a smaller one takes missing terms for dispersion."""
    shared = [
        note for fit in fits for note in fit.notes if not note.startswith(("Dispersion", "θ"))
    ]
    return list(dict.fromkeys([*shared, *_largest(fits).notes]))


@in_french
def extract_aic(fit: Fit, k: float = 2) -> float:
    """Le critère sur l'échelle de `step` : n ln(SCR/n) + k (p + 1) pour un modèle linéaire."""
    fit = require_fit(fit)
    if not fit.design.family.has_likelihood:
        raise VarselError(
            f"La famille {fit.design.family.name} n'a pas de vraisemblance, donc pas d'AIC. Le "
            "QAIC compare des modèles avec la dispersion du plus grand : donnez-les ensemble, "
            "comme dans vt.aic(petit, grand)."
        )
    value = penalised(fit.design, require_between("k", k, 0, np.inf))
    return float(value(fit.estimate.deviance, len(fit.params)))


def _information(name: str, models: tuple[object, ...]) -> Any:
    fits = _comparable(models)
    design = fits[0].design
    k, label = 2 if name == "aic" else log(design.n), criterion_labels(design.family)[name.upper()]
    if design.family.has_likelihood or len(fits) == 1:
        values = [
            extract_aic(f, k) + f.design.family.full_scale_shift(design.weights, k) for f in fits
        ]
    else:
        values = [
            fit.estimate.deviance / _largest(fits).scale + k * len(fit.params) for fit in fits
        ]
    if len(fits) == 1:
        return values[0]
    families = [fit.design.family for fit in fits]
    sizes = [
        len(fit.params) + f.extra_parameters * f.has_likelihood
        for fit, f in zip(fits, families, strict=True)
    ]
    is_mixed = len({family.name for family in families}) > 1
    rows = [fit.formula + f" ({fit.design.family.name})" * is_mixed for fit in fits]
    table = pd.DataFrame({"parameters": sizes, name: values}, index=rows)
    notes = design.notes if is_mixed else _notes(fits)
    return ResultTable.of(table, f"Comparaison par {label}", name, notes, **{name: label})


@in_french
def aic(fit: Fit, *others: Fit) -> Any:
    """L'AIC, comme `AIC()` dans R (σ² compte pour un paramètre).

    Avec plusieurs modèles, renvoie un tableau, et refuse ceux dont les lignes diffèrent. Pour
    une famille « quasi », c'est le QAIC, avec la dispersion du plus grand.
    """
    return _information("aic", (fit, *others))


@in_french
def bic(fit: Fit, *others: Fit) -> Any:
    """Le BIC, comme `BIC()` dans R. Accepte plusieurs modèles, comme `aic`."""
    return _information("bic", (fit, *others))


def _require_nested(one: Fit, other: Fit) -> None:
    small, large = sorted((one, other), key=lambda fit: len(fit.params))
    if small.design.family.name != large.design.family.name:
        raise VarselError("Ces modèles n'ont pas la même famille : comparez-les avec vt.aic.")
    groups = (pd.factorize(np.ravel(np.asarray(fit.design.groups)))[0] for fit in (small, large))
    if not np.array_equal(*groups):
        raise VarselError("Ces modèles n'ont pas les mêmes groups : donnez les mêmes à chacun.")
    intercept, shift = large.design.formula.intercept, small.design.offset - large.design.offset
    together = np.column_stack([large.design.matrix, small.estimate.exog, shift])
    rank = len(
        independent_columns(compress(together, small.design.y, None, intercept).vectors[:-1])
    )
    if rank + intercept > len(large.params):
        raise VarselError(
            f"Les modèles « {small.formula} » et « {large.formula} » ne sont pas emboîtés : le "
            "test ne s'applique pas. Comparez-les avec vt.aic ou vt.bic."
        )


def _growing_models(fit: Fit) -> tuple[np.ndarray, np.ndarray]:
    """The deviance and size of the models made of its first 0, 1, 2… terms."""
    design, estimated = fit.design, fit.estimate.columns
    counts = np.searchsorted(estimated, design.encoding.bounds)
    sizes = counts + design.formula.intercept
    if design.family.is_least_squares:
        return design.compressed.nested_rss[counts], sizes

    from varsel_teach.models.likelihood import Likelihood

    likelihood, start, deviances = Likelihood(design), None, []
    for count in counts:
        start, deviance = likelihood.fit(estimated[:count], start)
        deviances.append(deviance)
    return np.array(deviances), sizes


def _robust_tests(fits: list[Fit]) -> np.ndarray:
    """The statistic and p-value of each row but the first."""
    if len(fits) > 1:
        pairs = (sorted(pair, key=lambda fit: len(fit.params)) for pair in pairwise(fits))
        return np.array(
            [
                wald_test(
                    big.estimate, small.estimate.exog, small.design.offset - big.design.offset
                )
                for small, big in pairs
            ]
        )
    design = fits[0].design
    tests = [
        wald_test(estimate(design.with_terms(range(count + 1))), design.matrix[:, :bound])
        for count, bound in enumerate(design.encoding.bounds[:-1])
    ]
    return np.reshape(tests, (-1, 2))


@in_french
def anova(fit: Fit, *others: Fit, test: str | None = None) -> ResultTable:
    """Compare des modèles emboîtés, comme `anova(petit, grand)` dans R.

    Avec un seul modèle, ajoute ses termes un à un, dans l'ordre de la formule. Test de Fisher si la
    famille estime sa dispersion, du rapport de vraisemblance sinon, et de Wald avec `groups`.
    Colonnes : df_resid, rss (ou deviance), df, gain, F (ou chi2), p_value.
    """
    checked = _comparable((fit, *others))
    fit, design, largest = checked[0], checked[0].design, _largest(checked)
    require_test(design, test)
    if others:
        for one, other in pairwise(checked):
            _require_nested(one, other)
        deviances = np.array([model.estimate.deviance for model in checked])
        sizes = np.array([len(model.params) for model in checked])
        rows, subject = [model.formula for model in checked], "entre modèles emboîtés"
    else:
        deviances, sizes = _growing_models(fit)
        rows = [str(design.formula.subset([])), *(f"+ {term}" for term in fit.terms)]
        subject = "de chaque terme, ajouté à ceux qui le précèdent"
    df, gain = np.diff(sizes, prepend=np.nan), -np.diff(deviances, prepend=np.nan)
    name, family = statistic_name(design), design.family
    if design.groups is None:
        pearson = largest.dispersion * largest.df_resid
        misfit = largest.estimate.deviance if family.is_least_squares else pearson
        statistic, p_value = nested_test(design, abs(gain), abs(df), misfit, sizes.max())
        title = "Test de Fisher" if name == "F" else "Test du rapport de vraisemblance"
    else:
        statistic, p_value = np.vstack([[np.nan] * 2, _robust_tests(checked)]).T
        title = "Test de Wald robuste"
    columns = {
        "df_resid": design.n - sizes,
        family.deviance_column: deviances,
        "df": df,
        "gain": gain,
        name: statistic,
        "p_value": p_value,
    }
    table, headers = pd.DataFrame(columns, index=rows), {"deviance": family.deviance_name}
    return ResultTable.of(table, f"{title} {subject}", table.columns[1], _notes(checked), **headers)
