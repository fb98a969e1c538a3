"""The response, and the weights of its rows."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from varsel_teach.errors import VarselError
from varsel_teach.models.bases import learn_basis
from varsel_teach.models.columns import check_factor
from varsel_teach.models.factors import Factor, as_factor
from varsel_teach.models.families import Family
from varsel_teach.models.source import Source
from varsel_teach.models.variables import FACTOR_FUNCTIONS, Variable


class Response(NamedTuple):
    y: np.ndarray  # contiguous and writable: one signature for the kernels
    trials: np.ndarray | None = None  # of cbind(successes, failures)
    notes: tuple[str, ...] = ()


def _of_text(variable: Variable, factor: Factor, source: Source, family: Family) -> Response:
    name = variable.label
    if family.takes_trials and len(factor.levels) == 2:
        note = f"Le modèle donne la probabilité que {name} vaille « {factor.levels[1]} »."
        return Response(factor.codes.astype(float), notes=(note,))
    check_factor(variable, factor, source)
    advice = 'Avec deux modalités, utilisez family="binomial".'
    if family.takes_trials:
        advice = f"Il faut deux modalités, et elle en a {len(factor.levels)}."
    raise VarselError(
        f"La réponse « {name} » contient du texte (« {factor.levels[factor.codes[0]]} » à la "
        f"ligne d'indice {source.row_name(np.ones(1))}). {advice}"
    )


def _of_counts(variable: Variable, counts: np.ndarray, source: Source, family: Family) -> Response:
    if not family.takes_trials:
        raise VarselError(f'« {variable.label} » demande family="binomial" ou "quasibinomial".')
    faulty = ((counts < 0) | ((counts != np.round(counts)) & family.has_likelihood)).any(axis=0)
    if faulty.any():
        successes, failures = counts[:, faulty.argmax()]
        raise VarselError(
            f"« {variable.label} » doit compter les succès, puis les échecs ; il vaut "
            f"{successes:g} et {failures:g} à la ligne d'indice {source.row_name(faulty)}."
        )
    trials = counts.sum(axis=0)
    return Response(counts[0] / np.where(trials > 0, trials, 1), trials)


def read_response(variable: Variable, source: Source, family: Family) -> Response:
    values = source.values(variable)
    if variable.function in ("scale", "relevel"):
        basis = learn_basis(variable, values)
        if not basis.levels:
            return Response(basis.transform(values, False)[0])
        values = as_factor(values).recoded(list(basis.levels))
    elif variable.options or variable.function in ("poly", "ns", "bs", "cut"):
        raise VarselError(f"« {variable.label} » ne peut pas être la réponse.")
    if isinstance(values, Factor) or variable.function in FACTOR_FUNCTIONS:
        return _of_text(variable, as_factor(values), source, family)
    if variable.function == "cbind":
        return _of_counts(variable, values, source, family)
    return Response(np.array(values, dtype=float))


def check_response(
    name: str, y: np.ndarray, trials: np.ndarray, source: Source, family: Family
) -> None:
    if (faulty := family.faulty(y, trials)).any():
        raise VarselError(
            f'Avec family="{family.name}", la réponse « {name} » doit contenir {family.response} ; '
            f"elle vaut {y[faulty][0]:g} à la ligne d'indice {source.row_name(faulty)}."
        )
    if y.min() == y.max():
        raise VarselError(f"La réponse « {name} » est constante : il n'y a rien à expliquer.")


def read_weights(weights: pd.Series) -> np.ndarray:
    """NaN where one is missing."""
    numbers = pd.to_numeric(weights, errors="coerce").to_numpy(dtype=float, na_value=np.nan)
    faulty = (
        ~(numbers >= 0) | np.isinf(numbers) | (weights.dtype.kind in "mM")
    ) & weights.notna().to_numpy()
    if faulty.any():
        raise VarselError(
            f"weights doit contenir des nombres positifs ; il vaut « {weights[faulty].iloc[0]} » à "
            f"la ligne d'indice {weights.index[faulty.argmax()]}."
        )
    return numbers
