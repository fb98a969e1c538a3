"""A model fitted by statsmodels' formulas, fitted again here so that `vt` can work on it."""

import re
from typing import Any

import numpy as np

from varsel_teach.errors import VarselError
from varsel_teach.models.fitting import Fit, glm
from varsel_teach.models.variables import quote

_QUOTED = re.compile(r"""\bQ\(\s*(["'])(.*?)\1\s*\)""")
_FAMILIES = {"OLS": "gaussian", "Logit": "binomial"}
_FAMILIES |= {name.title(): name for name in ("gaussian", "poisson", "binomial")}


def _refitted(result: Any) -> Fit:
    model = result.model
    kind = type(getattr(model, "family", model)).__name__
    if kind not in _FAMILIES:
        raise VarselError(f"Les modèles {kind} ne sont pas repris.")
    formula = _QUOTED.sub(lambda name: quote(name[2]), model.formula)
    fit = glm(formula, model.data.frame, _FAMILIES[kind])
    theirs, ours = np.asarray(result.predict()), np.asarray(fit.fittedvalues)
    is_same = theirs.shape == ours.shape and result.df_resid == fit.df_resid
    if not (is_same and np.allclose(theirs, ours, rtol=1e-6, atol=1e-6 * np.ptp(ours))):
        raise VarselError("Sa formule et ses données ne suffisent pas à le retrouver.")
    return fit


def is_foreign(result: object) -> bool:
    return type(result).__module__.startswith("statsmodels.")


def require_fit(fit: object) -> Fit:
    if isinstance(fit, Fit):
        return fit
    if not (is_foreign(fit) and isinstance(getattr(getattr(fit, "model", 0), "formula", 0), str)):
        forgotten = " Manque-t-il .fit() ?" * (is_foreign(fit) and hasattr(fit, "fit"))
        raise VarselError(
            "Il faut un modèle ajusté par vt.lm, vt.glm, smf.ols ou smf.glm, avec une formule "
            f"(après une recherche : path.model), et non un {type(fit).__name__}.{forgotten}"
        )
    try:
        return _refitted(fit)
    except VarselError as error:
        raise VarselError(
            f"Ce modèle de statsmodels ne peut pas être repris. {error} Ajustez-le avec vt.lm ou "
            "vt.glm."
        ) from None
