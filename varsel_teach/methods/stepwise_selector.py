"""`step` as a scikit-learn transformer."""

from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from varsel_teach.models.design import MIN_ROWS
from varsel_teach.models.variables import quote
from varsel_teach.selection.stepwise import step


class StepwiseSelector(SelectorMixin, BaseEstimator):
    """Garde les colonnes que retient `step` ; dans un Pipeline, la sélection est refaite par bloc.

    Les arguments sont ceux de `step`. Les colonnes doivent être numériques et complètes ; sans
    noms, elles s'appellent x0, x1… Après `fit`, `path_` contient la recherche. Si elle ne
    retient rien, il reste une colonne de 1, « Intercept » : la suite ajuste alors le modèle nul.
    """

    def __init__(
        self,
        direction: str = "both",
        criterion: str = "AIC",
        *,
        k: float | None = None,
        keep: tuple[str, ...] = (),
        family: str = "gaussian",
        alpha_in: float = 0.05,
        alpha_out: float | None = None,
    ) -> None:
        self.direction = direction
        self.criterion = criterion
        self.k = k
        self.keep = keep
        self.family = family
        self.alpha_in = alpha_in
        self.alpha_out = alpha_out

    def fit(self, X: Any, y: Any) -> Self:
        """Fait la sélection."""
        X, y = validate_data(
            self, X, y, y_numeric=self.family != "binomial", ensure_min_samples=MIN_ROWS
        )
        names = list(getattr(self, "feature_names_in_", [f"x{j}" for j in range(X.shape[1])]))
        response = "y"
        while response in names:
            response += "_"
        data = pd.DataFrame(X, columns=names).assign(**{response: y})
        self.path_ = step(f"{quote(response)} ~ .", data, **self.get_params())
        self.support_ = np.isin(names, self.path_.terms)
        return self

    def transform(self, X: Any) -> Any:
        """Les colonnes retenues."""
        if self.get_support().any():
            return super().transform(X)
        X = validate_data(self, X, reset=False)
        return np.ones_like(X[:, :1])

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """Leurs noms."""
        names = super().get_feature_names_out(input_features)
        return names if len(names) else np.array(["Intercept"], dtype=object)

    def _get_support_mask(self) -> np.ndarray:
        check_is_fitted(self)
        return self.support_

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags
