"""`lm` and `glm`: statsmodels results, computed on centred and scaled columns.

statsmodels' own solver loses a column that is very small, very large or far from zero.
"""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from scipy import linalg
from statsmodels.genmod import families
from statsmodels.genmod.generalized_linear_model import GLM, GLMResults, GLMResultsWrapper
from statsmodels.regression.linear_model import OLS, OLSResults, RegressionResultsWrapper

from varsel_teach.errors import VarselError, quoted
from varsel_teach.models.design import Design, build_design
from varsel_teach.models.families import POISSON
from varsel_teach.result import Result


class Fit(Result):
    """Un résultat de statsmodels qui connaît sa formule et s'affiche en français."""

    _view = "fit"
    design: Design
    estimated: np.ndarray
    notes: tuple[str, ...]
    _results: Any

    if TYPE_CHECKING:  # statsmodels' wrapper forwards everything else to `_results`

        def __getattr__(self, name: str) -> Any: ...

    @property
    def terms(self) -> list[str]:
        """Les termes du modèle, sans la constante."""
        return list(self.design.formula.labels)

    @property
    def formula(self) -> str:
        """La formule, une fois développée."""
        return str(self.design.formula)

    def _arguments(self, exog: pd.DataFrame | dict[str, Any] | None) -> dict[str, Any]:
        if exog is None:
            return {}
        data: pd.DataFrame = exog
        if isinstance(exog, dict | pd.Series):
            data = pd.DataFrame({name: np.atleast_1d(values) for name, values in exog.items()})
        matrix, offset = self.design.encoding.encode(data)
        rows = np.column_stack([np.ones(len(matrix)), matrix[:, self.estimated]])
        table = pd.DataFrame(rows, index=data.index, columns=self.model.exog_names)
        return {"exog": table} | ({"offset": offset} if self.design.formula.offsets else {})

    def predict(self, exog: pd.DataFrame | dict[str, Any] | None = None, **options: Any) -> Any:
        """Prédit la réponse moyenne pour de nouvelles lignes (par défaut, celles du modèle)."""
        return self._results.predict(**(self._arguments(exog) | options))

    def get_prediction(
        self, exog: pd.DataFrame | dict[str, Any] | None = None, **options: Any
    ) -> Any:
        """Prédictions et intervalles, comme dans statsmodels."""
        return self._results.get_prediction(**(self._arguments(exog) | options))


class LinearFit(Fit, RegressionResultsWrapper):
    """Le résultat de `lm`."""


class GeneralisedFit(Fit, GLMResultsWrapper):
    """Le résultat de `glm`, ou de `lm` avec un offset."""


def _unscaling(design: Design, estimated: np.ndarray) -> np.ndarray:
    """The matrix that takes coefficients of centred, scaled columns to original units."""
    means, norms = design.compressed.means[estimated], design.compressed.norms[estimated]
    transform = np.diag(np.append(1, 1 / norms))
    transform[0, 1:] = -means / norms
    return transform


def _least_squares(design: Design, estimated: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Scaled coefficients, and a square root of their unscaled covariance."""
    vectors = design.compressed.vectors
    basis, triangle = np.linalg.qr(vectors[estimated].T)
    slopes = linalg.solve_triangular(triangle, vectors[-1] @ basis)
    root = linalg.block_diag(design.n**-0.5, np.linalg.inv(triangle))
    return np.append(design.compressed.means[-1], slopes), root


def _maximum_likelihood(
    design: Design, estimated: np.ndarray
) -> tuple[np.ndarray, np.ndarray, bool, int]:
    from varsel_teach.models.likelihood import Likelihood

    likelihood = Likelihood(design)
    coefficients = likelihood.fit(estimated)[0]
    iterations = likelihood.iterations
    coefficients = likelihood.fit(estimated, coefficients)[0]  # one more step, for the last digits
    rows = np.append(0, estimated + 1)
    weights = np.sqrt(np.maximum(likelihood.variances(coefficients), 1e-30))
    triangle = np.linalg.qr((likelihood.vectors[rows] * weights).T, mode="r")
    return (
        coefficients[rows],
        np.linalg.inv(triangle),
        likelihood.separated(coefficients),
        iterations,
    )


def _linear_result(y: pd.Series, exog: pd.DataFrame, params: np.ndarray, root: np.ndarray) -> Fit:
    model = OLS(y, exog, hasconst=True)
    # What OLS.fit would leave on the model, for the diagnostics that read it.
    model.rank = len(params)
    model.df_model, model.df_resid = len(params) - 1.0, float(len(y) - len(params))
    model.normalized_cov_params = root @ root.T
    model.pinv_wexog = root @ (model.exog @ root).T
    return LinearFit(OLSResults(model, params, model.normalized_cov_params))


def _generalised_result(
    design: Design, y: pd.Series, exog: pd.DataFrame, params: np.ndarray, root: np.ndarray
) -> Fit:
    discrete = families.Poisson if design.family is POISSON else families.Binomial
    family = families.Gaussian() if design.family.is_gaussian else discrete()
    model = GLM(y, exog, family, offset=design.offset if design.formula.offsets else None)
    model.df_model, model.df_resid = len(params) - 1, len(y) - len(params)
    model.scaletype = None
    with np.errstate(over="ignore"):  # the logit's exponential, under separation
        model.mu = model.predict(params)
        model.weights = family.weights(model.mu)
    model.scale = model.estimate_scale(model.mu)
    results = GLMResults(model, params, root @ root.T, model.scale, use_t=design.family.is_gaussian)
    results.method = "Newton"
    with np.errstate(over="ignore"):
        results.mu  # noqa: B018 (cached now, where the overflow is silenced)
    return GeneralisedFit(results)


def fit_design(design: Design) -> Fit:
    estimated = design.compressed.independent
    names = design.encoding.column_names
    if len(estimated) + 1 >= design.n:
        raise VarselError(
            f"Le modèle a {len(names) + 1} coefficients pour {design.n} lignes : il passe par tous "
            'les points. Retirez des termes, ou utilisez step(direction="forward") ou le Lasso.'
        )
    notes = list(design.notes)
    if aliased := [names[c] for c in np.setdiff1d(np.arange(len(names)), estimated)]:
        notes.append(
            f"Mis de côté (constant, ou combinaison des autres colonnes) : {quoted(aliased)}."
        )
    if design.family.is_gaussian:
        (scaled, root), separated, iterations = _least_squares(design, estimated), False, 1
    else:
        from varsel_teach.models.likelihood import SEPARATION_NOTE

        scaled, root, separated, iterations = _maximum_likelihood(design, estimated)
        notes += [SEPARATION_NOTE] * separated
    transform = _unscaling(design, estimated)
    y = pd.Series(design.y, index=design.index, name=design.formula.response.label)
    exog = pd.DataFrame(
        np.column_stack([np.ones(design.n), design.matrix[:, estimated]]),
        index=design.index,
        columns=["Intercept", *(names[column] for column in estimated)],
    )
    if design.family.is_gaussian and not design.formula.offsets:
        fit = _linear_result(y, exog, transform @ scaled, transform @ root)
    else:
        fit = _generalised_result(design, y, exog, transform @ scaled, transform @ root)
        fit._results.fit_history = {"iteration": iterations}
        fit._results.converged = not separated
    fit.design, fit.estimated, fit.notes = design, estimated, tuple(notes)
    return fit


def lm(formula: str, data: pd.DataFrame) -> Fit:
    """Ajuste un modèle linéaire, comme `lm` dans R : `lm("IFNg ~ .", immuno)`.

    Le résultat est celui de statsmodels (`params`, `pvalues`, `ssr`, `summary()`, `predict`…).
    Les lignes incomplètes et les colonnes redondantes sont écartées, et l'affichage le dit.
    """
    return fit_design(build_design(formula, data))


def glm(formula: str, data: pd.DataFrame, family: str = "gaussian") -> Fit:
    """Ajuste un modèle linéaire généralisé : family="gaussian", "poisson" ou "binomial"."""
    return fit_design(build_design(formula, data, family))
