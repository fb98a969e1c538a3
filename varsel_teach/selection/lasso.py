"""`lasso_path` and `cv_lasso`."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from varsel_teach.errors import require_choice
from varsel_teach.habits import in_french
from varsel_teach.models.design import Design, build_design
from varsel_teach.progress_bar import with_progress
from varsel_teach.result import Result
from varsel_teach.selection.folds import Curve, fold_codes, held_out_deviance, reserved
from varsel_teach.selection.penalised import (
    PenalisedFit,
    Penalty,
    Solution,
    checked_lambdas,
    make_penalty,
)

RULES = ("min", "1se")


@dataclass(eq=False, repr=False)
class LassoPath(Result):
    """Le résultat de `lasso_path` : les coefficients pour chaque valeur de λ."""

    _view = "lasso"
    design: Design
    penalty: Penalty
    solution: Solution

    @property
    def lambdas(self) -> np.ndarray:
        """Les λ, décroissants, sur l'échelle de glmnet."""
        return self.solution.lambdas

    @property
    def notes(self) -> tuple[str, ...]:
        return self.design.notes

    def _coefficients(self, solution: Solution) -> pd.DataFrame:
        values = np.zeros((len(solution.lambdas), self.design.matrix.shape[1] + 1))
        values[:, 0], values[:, solution.columns + 1] = solution.intercepts, solution.slopes
        names = ["Intercept", *self.design.encoding.column_names]
        return pd.DataFrame(values, index=pd.Index(solution.lambdas, name="lambda"), columns=names)

    @cached_property
    def coefs(self) -> pd.DataFrame:
        """Une ligne par λ, une colonne par coefficient, dans les unités d'origine."""
        return self._coefficients(self.solution)

    @cached_property
    def standardised_coefs(self) -> pd.DataFrame:
        """Les coefficients des variables réduites, pour les colonnes qui entrent un jour."""
        columns = self.solution.columns
        return self.coefs.iloc[:, columns + 1] * self.design.matrix[:, columns].std(axis=0)

    @cached_property
    def table(self) -> pd.DataFrame:
        """Par λ : le nombre de coefficients non nuls (active), la part de déviance expliquée."""
        active = np.count_nonzero(self.solution.slopes, axis=1)
        return pd.DataFrame(
            {"lambda": self.lambdas, "active": active, "explained": self.solution.explained}
        )

    @cached_property
    def entry_order(self) -> list[str]:
        """Les colonnes, dans l'ordre de leur première entrée."""
        return list(self.standardised_coefs.columns[self.solution.entry_order(self.design.matrix)])

    @in_french
    def coef(self, at: float) -> pd.Series:
        """Les coefficients pour λ = `at`. Hors de la grille, ils sont calculés, pas interpolés."""
        wanted = checked_lambdas(at)[:1]
        if wanted[0] in self.lambdas:
            return self.coefs.loc[wanted[0]].rename("coef")
        solution = PenalisedFit(self.design, self.penalty).solve(wanted)
        return self._coefficients(solution).iloc[0].rename("coef")

    def terms(self, at: float) -> list[str]:
        """Les termes dont au moins un coefficient est non nul."""
        present = self.design.terms_of(np.flatnonzero(self.coef(at).to_numpy()[1:]))
        return [self.design.formula.labels[term] for term in present]

    @in_french
    def predict(self, data: pd.DataFrame, at: float) -> pd.Series:
        """La réponse moyenne prédite : un comptage moyen, une probabilité…"""
        matrix, offset = self.design.encoding.encode(data)
        coefficients = self.coef(at).to_numpy()
        predictor = coefficients[0] + matrix @ coefficients[1:] + offset
        return pd.Series(self.design.family.mean(predictor), index=data.index)


@dataclass(eq=False, repr=False)
class CvLasso(Result):
    """Le résultat de `cv_lasso`. `at` vaut "min", "1se" ou une valeur de λ."""

    _view = "cv_lasso"
    path: LassoPath
    curve: Curve
    folds: np.ndarray

    @property
    def lambdas(self) -> np.ndarray:
        """Les λ, décroissants."""
        return self.curve.lambdas

    @property
    def cv_mean(self) -> np.ndarray:
        """La déviance moyenne hors échantillon (l'erreur quadratique, si la loi est gaussienne)."""
        return self.curve.mean

    @property
    def cv_se(self) -> np.ndarray:
        """L'erreur type de `cv_mean`."""
        return self.curve.se

    @property
    def lambda_min(self) -> float:
        """Le λ de plus petite erreur."""
        return self._lambda("min")

    @property
    def lambda_1se(self) -> float:
        """Le plus grand λ dont l'erreur est à moins d'une erreur type du minimum."""
        return self._lambda("1se")

    @property
    def notes(self) -> tuple[str, ...]:
        return self.path.notes

    def _lambda(self, at: str | float) -> float:
        if not isinstance(at, str):
            return at
        return float(self.lambdas[self.curve.index(require_choice("Le choix de λ", at, RULES))])

    def positions(self, rule: str) -> tuple[int, ...]:
        """Les rangs, dans la formule, des termes retenus avec "min" ou "1se"."""
        active = self.path.solution.active(self.curve.index(rule))
        return tuple(self.path.design.terms_of(active).tolist())

    @in_french
    def coef(self, at: str | float = "1se") -> pd.Series:
        """Les coefficients, dans les unités d'origine."""
        return self.path.coef(self._lambda(at))

    def terms(self, at: str | float = "1se") -> list[str]:
        """Les termes dont au moins un coefficient est non nul."""
        return self.path.terms(self._lambda(at))

    @in_french
    def predict(self, data: pd.DataFrame, at: str | float = "1se") -> pd.Series:
        """La réponse moyenne prédite pour ces lignes."""
        return self.path.predict(data, self._lambda(at))


def path_design(
    design: Design, penalty: Penalty, lambdas: Iterable[float] | None = None
) -> LassoPath:
    grid = None if lambdas is None else checked_lambdas(lambdas)
    return LassoPath(design, penalty, PenalisedFit(design, penalty).solve(grid))


def cross_validate(path: LassoPath, codes: np.ndarray) -> CvLasso:
    losses, weights = [], []
    for fold in with_progress(folds := np.unique(codes), "Validation croisée", len(folds)):
        training, held_out = np.flatnonzero(codes != fold), np.flatnonzero(codes == fold)
        design = path.design.learnt_on(training)
        solution = PenalisedFit(design, path.penalty, training).solve(
            path.lambdas, for_scoring=True
        )
        losses.append(
            held_out_deviance(design, held_out, solution.predictor(design.matrix, held_out))
        )
        weights.append(design.weights[held_out])
    return CvLasso(path, Curve.of(path.lambdas, losses, weights), codes)


@in_french
def lasso_path(
    formula: str,
    data: pd.DataFrame,
    family: str = "gaussian",
    *,
    alpha: float = 1.0,
    lambdas: Iterable[float] | None = None,
    keep: Iterable[str] = (),
    weights: Any = None,
) -> LassoPath:
    """Le chemin du Lasso, comme `glmnet` dans R.

    Minimise déviance / 2n + λ Σ [alpha |βⱼ| + (1 − alpha) βⱼ² / 2], sur les colonnes réduites ;
    alpha=0 donne la régression ridge. La constante et les termes de `keep` ne sont pas pénalisés.
    Comme dans glmnet, la part ridge d'un modèle gaussien est divisée par l'écart type de y, et
    chaque indicatrice d'un facteur entre séparément, sans hiérarchie. `weights` est celui de `lm`.
    """
    design = build_design(formula, data, family, weights=weights)
    return path_design(design, make_penalty(design, alpha, keep), lambdas)


@in_french
def cv_lasso(
    formula: str,
    data: pd.DataFrame,
    family: str = "gaussian",
    *,
    folds: Any = 10,
    lambdas: Iterable[float] | None = None,
    alpha: float = 1.0,
    keep: Iterable[str] = (),
    weights: Any = None,
    seed: int = 0,
) -> CvLasso:
    """Choisit λ par validation croisée, comme `cv.glmnet` dans R.

    folds : un nombre de blocs tirés au hasard, une étiquette par ligne, ou le nom d'une colonne
        (que le point de la formule ignore alors).
    La standardisation et les splines sont refaites dans chaque bloc. Une modalité absente de
    l'apprentissage y reçoit un coefficient nul. Les autres arguments sont ceux de `lasso_path`.
    """
    design = build_design(formula, data, family, reserved(folds), weights=weights)
    codes = fold_codes(design, folds, seed)
    return cross_validate(path_design(design, make_penalty(design, alpha, keep), lambdas), codes)
