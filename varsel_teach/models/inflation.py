"""Variance inflation factors."""

import numpy as np
import pandas as pd

from varsel_teach.errors import VarselError
from varsel_teach.habits import in_french
from varsel_teach.models.fitting import Fit
from varsel_teach.models.foreign import require_fit
from varsel_teach.models.table import ResultSeries


@in_french
def vif(fit: Fit) -> ResultSeries:
    """Le facteur d'inflation de la variance de chaque terme, 1 / (1 − R²ⱼ), dans une Series.

    Pour un facteur, c'est le VIF généralisé de `car::vif`. Un terme redondant a un VIF infini.
    """
    fit = require_fit(fit)
    design, columns = fit.design, fit.estimate.columns
    if not design.formula.intercept:
        raise VarselError("Le VIF n'a de sens que dans un modèle avec constante.")
    # In scaled units, the covariance of the slopes keeps its digits whatever the data's units.
    norms = design.compressed.norms[columns]
    covariance = np.asarray(fit.normalized_cov_params)[1:, 1:] * np.outer(norms, norms)
    precision = np.linalg.inv(covariance)
    owners = design.owners[columns]
    values = []
    for term in range(len(fit.terms)):
        block = np.ix_(owners == term, owners == term)
        values.append(
            np.linalg.det(covariance[block] @ precision[block]) if term in owners else np.inf
        )
    series = pd.Series(values, index=fit.terms, name="vif", dtype=float)
    return ResultSeries.of(series, "Facteurs d'inflation de la variance", "vif", fit.notes)
