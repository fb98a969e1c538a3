"""Comparing fitted models: AIC and BIC under their conventions, and nested tests."""

from itertools import pairwise
from math import log
from typing import Any

import numpy as np
import pandas as pd

from varsel_teach.errors import VarselError, require_between
from varsel_teach.models.compression import compress, independent_columns
from varsel_teach.models.criteria import full_scale_shift, nested_test, penalised
from varsel_teach.models.fitting import Fit
from varsel_teach.models.foreign import require_fit
from varsel_teach.models.table import ResultTable


def _deviance(fit: Fit) -> float:
    design = fit.design
    if design.family.is_gaussian:
        return max(float(np.sum((design.y - fit.fittedvalues) ** 2)), design.compressed.exact_rss)
    return float(fit.deviance)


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
        if design.family is not first.family or not np.array_equal(design.y, first.y):
            raise VarselError(
                "Ces modèles n'ont pas la même réponse ou la même famille : on ne peut pas les "
                "comparer."
            )
    return checked


def _notes(fits: list[Fit]) -> list[str]:
    return list(dict.fromkeys(note for fit in fits for note in fit.notes))


def extract_aic(fit: Fit, k: float = 2) -> float:
    """Le critère sur l'échelle de `step` : n ln(SCR/n) + k (p + 1) pour un modèle linéaire."""
    fit = require_fit(fit)
    value = penalised(fit.design, require_between("k", k, 0, np.inf))
    return float(value(_deviance(fit), len(fit.params)))


def _information(name: str, models: tuple[object, ...]) -> Any:
    fits = _comparable(models)
    design = fits[0].design
    k = 2 if name == "aic" else log(design.n)
    values = [extract_aic(fit, k) + full_scale_shift(design, k) for fit in fits]
    if len(fits) == 1:
        return values[0]
    sizes = [len(fit.params) + design.family.is_gaussian for fit in fits]
    table = pd.DataFrame({"parameters": sizes, name: values}, index=[fit.formula for fit in fits])
    return ResultTable.of(table, f"Comparaison par {name.upper()}", name, _notes(fits))


def aic(fit: Fit, *others: Fit) -> Any:
    """L'AIC, comme `AIC()` dans R (σ² compte pour un paramètre).

    Avec plusieurs modèles, renvoie un tableau, et refuse ceux dont les lignes diffèrent.
    """
    return _information("aic", (fit, *others))


def bic(fit: Fit, *others: Fit) -> Any:
    """Le BIC, comme `BIC()` dans R. Accepte plusieurs modèles, comme `aic`."""
    return _information("bic", (fit, *others))


def _require_nested(one: Fit, other: Fit) -> None:
    small, large = sorted((one, other), key=lambda fit: len(fit.params))
    shift = small.design.offset - large.design.offset
    together = np.column_stack([large.design.matrix, small.design.matrix, shift])
    if len(independent_columns(compress(together, small.design.y).vectors[:-1])) >= len(
        large.params
    ):
        raise VarselError(
            f"Les modèles « {small.formula} » et « {large.formula} » ne sont pas emboîtés : le "
            "test ne s'applique pas. Comparez-les avec vt.aic ou vt.bic."
        )


def _growing_models(fit: Fit) -> tuple[np.ndarray, np.ndarray]:
    """The deviance and size of the models made of its first 0, 1, 2… terms."""
    design, estimated = fit.design, fit.estimated
    counts = np.searchsorted(estimated, design.encoding.bounds)
    if design.family.is_gaussian:
        return design.compressed.nested_rss[counts], counts + 1

    from varsel_teach.models.likelihood import Likelihood

    likelihood, start, deviances = Likelihood(design), None, []
    for count in counts:
        start, deviance = likelihood.fit(estimated[:count], start)
        deviances.append(deviance)
    return np.array(deviances), counts + 1


def anova(fit: Fit, *others: Fit) -> ResultTable:
    """Compare des modèles emboîtés, comme `anova(petit, grand)` dans R.

    Avec un seul modèle, ajoute ses termes un à un, dans l'ordre de la formule. Test de Fisher pour
    le modèle linéaire, du rapport de vraisemblance sinon. Colonnes : df_resid, rss (ou deviance),
    df, gain, F (ou chi2), p_value.
    """
    checked = _comparable((fit, *others))
    fit, design = checked[0], checked[0].design
    if others:
        for one, other in pairwise(checked):
            _require_nested(one, other)
        deviances = np.array([_deviance(model) for model in checked])
        sizes = np.array([len(model.params) for model in checked])
        rows, subject = [model.formula for model in checked], "entre modèles emboîtés"
    else:
        deviances, sizes = _growing_models(fit)
        rows = [str(design.formula.subset([])), *(f"+ {term}" for term in fit.terms)]
        subject = "de chaque terme, ajouté à ceux qui le précèdent"
    df, gain = np.diff(sizes, prepend=np.nan), -np.diff(deviances, prepend=np.nan)
    largest = sizes.argmax()
    statistic, p_value = nested_test(design, abs(gain), abs(df), deviances[largest], sizes[largest])
    gaussian = design.family.is_gaussian
    columns = {
        "df_resid": design.n - sizes,
        "rss" if gaussian else "deviance": deviances,
        "df": df,
        "gain": gain,
        "F" if gaussian else "chi2": statistic,
        "p_value": p_value,
    }
    title = "Test de Fisher" if gaussian else "Test du rapport de vraisemblance"
    table = pd.DataFrame(columns, index=rows)
    return ResultTable.of(table, f"{title} {subject}", table.columns[1], _notes(checked))
