"""`lm` and `glm`, and their result."""

from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
import pandas as pd
from scipy import special
from statsmodels.genmod.generalized_linear_model import GLMResultsWrapper
from statsmodels.regression.linear_model import RegressionResultsWrapper

from varsel_teach.errors import VarselError, quoted, require_between, require_choice
from varsel_teach.habits import in_french
from varsel_teach.models.design import Design, build_design
from varsel_teach.models.dispersion import dispersion_notes, is_overdispersed
from varsel_teach.models.estimation import Estimate, estimate
from varsel_teach.models.wrapping import as_statsmodels
from varsel_teach.result import Result

FEW_GROUPS = 30
SEPARATION_NOTE = (
    "Séparation : le modèle reproduit exactement certaines observations. Des coefficients tendent "
    "vers l'infini, et leurs erreurs types et p-valeurs n'ont pas de sens."
)
NewRows: TypeAlias = pd.DataFrame | dict[str, Any] | None


class Fit(Result):
    """Un résultat de statsmodels qui connaît sa formule et s'affiche en français."""

    _view = "fit"
    estimate: Estimate
    notes: tuple[str, ...]
    _results: Any

    if TYPE_CHECKING:  # statsmodels' wrapper forwards everything else to `_results`

        def __getattr__(self, name: str) -> Any: ...

    @property
    def design(self) -> Design:
        return self.estimate.design

    @property
    def terms(self) -> list[str]:
        """Les termes du modèle, sans la constante."""
        return list(self.design.formula.labels)

    @property
    def formula(self) -> str:
        """La formule, une fois développée."""
        return str(self.design.formula)

    @property
    def dispersion(self) -> float:
        """La statistique de Pearson, divisée par les degrés de liberté résiduels."""
        return self.estimate.dispersion.value

    @property
    def is_overdispersed(self) -> bool:
        """Vrai si la dispersion dépasse nettement celle que supposent ses tests."""
        return is_overdispersed(self.design, self.estimate.dispersion)

    def critical_value(self, level: float) -> float:
        """Le nombre d'erreurs types d'un demi-intervalle de ce niveau."""
        upper = (1 + require_between("level", level, 0.001, 0.999999)) / 2
        return float(special.stdtrit(self.df_resid, upper) if self.use_t else special.ndtri(upper))

    def _rows(self, exog: NewRows) -> tuple[pd.DataFrame, np.ndarray]:
        if exog is None:
            return self.model.data.orig_exog, self.design.offset
        data: pd.DataFrame = exog
        if isinstance(exog, dict | pd.Series):
            data = pd.DataFrame({name: np.atleast_1d(values) for name, values in exog.items()})
        matrix, offset = self.design.encoding.encode(data)
        rows = self.estimate.rows_of(matrix)
        return pd.DataFrame(rows, index=data.index, columns=self.model.exog_names), offset

    @in_french
    def predict(
        self,
        exog: NewRows = None,
        *,
        newdata: NewRows = None,
        type: str = "response",
        interval: str = "none",
        level: float = 0.95,
        which: str = "mean",
    ) -> Any:
        """Prédit la réponse moyenne pour de nouvelles lignes (par défaut, celles du modèle).

        type="link", ou which="linear", donne le prédicteur linéaire. interval="confidence", ou
        "prediction" pour un modèle linéaire, donne un tableau : fit, lwr, upr.
        """
        exog, family = newdata if exog is None else exog, self.design.family
        is_linear = require_choice("type", type, ("response", "link")) == "link"
        is_linear |= require_choice("which", which, ("mean", "linear")) == "linear"
        kinds = ("none", "confidence", *["prediction"] * family.is_least_squares)
        interval, scaled = (
            require_choice("interval", interval, kinds),
            np.asarray if is_linear else family.mean,
        )
        rows, offset = self._rows(exog)
        predictor = rows.to_numpy() @ self.estimate.params + offset
        if interval == "none":
            return scaled(predictor) if exog is None else pd.Series(scaled(predictor), rows.index)
        variance = np.square(rows.to_numpy() @ self.estimate.covariance_root).sum(axis=1)
        if interval == "prediction":
            if exog is not None and self.design.is_weighted:
                raise VarselError(
                    "Dans un modèle pondéré, cet intervalle dépend du poids de chaque nouvelle "
                    'ligne : utilisez get_prediction(lignes, weights=…), ou interval="confidence".'
                )
            variance += self.scale / (self.design.weights if exog is None else 1)
        margin = self.critical_value(level) * np.sqrt(variance)
        bounds = {"fit": predictor, "lwr": predictor - margin, "upr": predictor + margin}
        return pd.DataFrame({name: scaled(values) for name, values in bounds.items()}, rows.index)


class LinearFit(Fit, RegressionResultsWrapper):
    """Le résultat de `lm`."""

    @property
    def deviance(self) -> float:
        """La SCR."""
        return float(self.ssr)

    def get_prediction(self, exog: NewRows = None, **options: Any) -> Any:
        """Prédictions et intervalles, comme dans statsmodels."""
        rows, offset = self._rows(exog)
        prediction = self._results.get_prediction(None if exog is None else rows, **options)
        prediction.predicted = prediction.predicted + offset
        return prediction


class GeneralisedFit(Fit, GLMResultsWrapper):
    """Le résultat de `glm`."""

    @property
    def theta(self) -> float:
        """Le paramètre θ de la loi binomiale négative."""
        if not self.estimate.family.has_shape:
            raise AttributeError('theta n\'existe que pour family="negbin".')
        return self.estimate.family.shape

    def get_prediction(self, exog: NewRows = None, **options: Any) -> Any:
        """Prédictions et intervalles, comme dans statsmodels."""
        rows, offset = self._rows(exog)
        return self._results.get_prediction(rows, **({"offset": offset} | options))


def group_notes(design: Design) -> list[str]:
    if design.groups is None:
        return []
    count = len(np.unique(design.groups))
    caveat = " Avec si peu de groupes, ils restent optimistes." * (count < FEW_GROUPS)
    return [f"Erreurs types et tests robustes à la dépendance dans {count} groupes.{caveat}"]


def _notes(found: Estimate) -> tuple[str, ...]:
    design, names = found.design, found.design.encoding.column_names
    aliased = [names[column] for column in np.setdiff1d(np.arange(len(names)), found.columns)]
    set_aside = f"Mis de côté (constant, ou combinaison des autres colonnes) : {quoted(aliased)}."
    return (
        *design.notes,
        *[set_aside] * bool(aliased),
        *[SEPARATION_NOTE] * bool(found.separated),
        *dispersion_notes(design, found.dispersion),
        *found.family.remarks(),
        *group_notes(design),
    )


def fit_design(design: Design) -> Fit:
    found = estimate(design)
    fit = (LinearFit if design.family.is_least_squares else GeneralisedFit)(as_statsmodels(found))
    fit.estimate, fit.notes = found, _notes(found)
    return fit


@in_french
def lm(formula: str, data: pd.DataFrame, *, weights: Any = None, groups: Any = None) -> Fit:
    """Ajuste un modèle linéaire, comme `lm` dans R : `lm("IFNg ~ .", immuno)`.

    weights : le poids de chaque ligne. groups : des groupes de lignes dépendantes, dont les erreurs
    types et les tests tiennent compte. Chacun est un nom de colonne, que le point de la formule
    ignore alors, ou une valeur par ligne.

    Le résultat est celui de statsmodels (`params`, `pvalues`, `ssr`, `summary()`, `predict`…).
    Les lignes incomplètes et les colonnes redondantes sont écartées, et l'affichage le dit.
    """
    return fit_design(build_design(formula, data, weights=weights, groups=groups))


@in_french
def glm(
    formula: str,
    data: pd.DataFrame,
    family: str = "gaussian",
    *,
    weights: Any = None,
    groups: Any = None,
) -> Fit:
    """Ajuste un modèle linéaire généralisé. `weights` et `groups` sont ceux de `lm`.

    family : "gaussian", "poisson", "quasipoisson", "negbin" (comme `glm.nb`), "binomial" ou
        "quasibinomial". Une réponse binomiale groupée s'écrit `cbind(succès, échecs)`.
    """
    return fit_design(build_design(formula, data, family, weights=weights, groups=groups))
