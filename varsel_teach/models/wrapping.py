"""Our estimates as statsmodels' results, without its solver or its rank computations."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from statsmodels.genmod import generalized_linear_model as generalised
from statsmodels.regression import linear_model as linear

from varsel_teach.models.estimation import Estimate
from varsel_teach.models.wald import wald_test


class _Solved:
    """What fitting would leave on a linear model, for the diagnostics that read it."""

    root: np.ndarray
    wexog: np.ndarray

    @cached_property
    def pinv_wexog(self) -> np.ndarray:
        return np.asarray(self.root @ (self.wexog @ self.root).T)


# statsmodels' summaries print these classes' names.
class OLS(_Solved, linear.OLS):
    pass


class WLS(_Solved, linear.WLS):
    pass


class GLM(generalised.GLM):
    def initialize(self) -> None:
        self.wnobs, self.df_model = len(self.exog), self.exog.shape[1] - self.k_constant
        self.df_resid = self.wnobs - self.exog.shape[1]


def _linear(estimate: Estimate, y: pd.Series, exog: pd.DataFrame) -> Any:
    design, root = estimate.design, estimate.root
    options = {"weights": design.weights} if design.is_weighted else {}
    kind = WLS if design.is_weighted else OLS
    model: Any = kind(y - design.offset, exog, hasconst=design.formula.intercept, **options)
    vars(model).pop("pinv_wexog", None)  # recent versions start it at None
    model.root, model.rank, model.normalized_cov_params = root, len(root), root @ root.T
    model.df_model = float(len(root) - design.formula.intercept)
    model.df_resid = float(design.n - len(root))
    results_kind = linear.RegressionResults if design.is_weighted else linear.OLSResults
    results = results_kind(model, estimate.params, model.normalized_cov_params)
    results._cache["fittedvalues"] = estimate.mean  # with the offset
    return results


def _generalised(estimate: Estimate, y: pd.Series, exog: pd.DataFrame) -> Any:
    design, family = estimate.design, estimate.family
    model = GLM(
        y,
        exog,
        family.statsmodels(),
        offset=design.offset if design.formula.offsets else None,
        var_weights=design.weights if design.is_weighted else None,
        hasconst=design.formula.intercept,
    )
    model.scaletype, model.mu, model.scale = None, estimate.mean, estimate.scale
    model.weights = design.weights * family.information(estimate.mean)
    use_t = family.estimates_dispersion and design.groups is None
    covariance = estimate.root @ estimate.root.T
    results = generalised.GLMResults(model, estimate.params, covariance, model.scale, use_t=use_t)
    results.method, results.converged = "Newton", not estimate.separated
    results.fit_history = {"iteration": estimate.iterations}
    saturated = family.saturated_log_likelihood(design.y, design.weights, design.sample_sizes)
    log_likelihood = saturated - estimate.deviance / 2 if family.has_likelihood else np.nan
    results._cache.update(mu=estimate.mean, llf=log_likelihood)
    return results


def as_statsmodels(estimate: Estimate) -> Any:
    design, names = estimate.design, estimate.design.encoding.column_names
    columns = ["Intercept"] * design.formula.intercept + [names[c] for c in estimate.columns]
    y = pd.Series(design.y, index=design.index, name=design.formula.response.label)
    exog = pd.DataFrame(estimate.exog, index=design.index, columns=columns, copy=False)
    results = (_linear if design.family.is_least_squares else _generalised)(estimate, y, exog)
    if design.groups is not None:
        results.cov_params_default = estimate.covariance_root @ estimate.covariance_root.T
        if design.family.is_least_squares:  # statsmodels would warn when groups are too few
            statistic, p_value = wald_test(estimate, np.empty((design.n, 0)))
            results._cache.update(fvalue=statistic, f_pvalue=p_value)
        results.cov_type = "cluster"
        results.cov_kwds = {"description": "Standard Errors are robust to cluster correlation"}
    return results
