"""Pearson's estimate of the dispersion, and what to say about it."""

from typing import NamedTuple

import numpy as np
from scipy import special

from varsel_teach.errors import VarselError
from varsel_teach.models.design import Design
from varsel_teach.models.families import Family

# "Clearly above 1": beyond chance, and by enough to shrink standard errors by a tenth.
LEVEL, NOTICEABLE = 0.01, 1.2


class Dispersion(NamedTuple):
    value: float
    df: int

    @classmethod
    def of(cls, design: Design, family: Family, mean: np.ndarray, size: int) -> "Dispersion":
        squares = (design.y - mean) ** 2 / np.maximum(family.variance(mean), 1e-300)
        return cls(float(design.weights @ squares) / (design.n - size), design.n - size)

    @property
    def is_excessive(self) -> bool:
        return self.value > NOTICEABLE and special.chdtrc(self.df, self.value * self.df) < LEVEL


def largest_model_dispersion(design: Design) -> float:
    """The one value by which a quasi-likelihood criterion divides every candidate's deviance."""
    from varsel_teach.models.likelihood import Likelihood

    columns = design.compressed.independent
    if (size := len(columns) + design.formula.intercept) >= design.n:
        raise VarselError(
            "Le QAIC estime la dispersion sur le plus grand modèle, qui a ici autant de "
            "coefficients que de lignes : retirez des termes, ou utilisez le Lasso (cv_lasso)."
        )
    likelihood = Likelihood(design)
    mean = likelihood.means(likelihood.fit(columns)[0])
    return max(Dispersion.of(design, design.family, mean, size).value, 1e-12)


def is_overdispersed(design: Design, dispersion: Dispersion) -> bool:
    """Whether the model's tests are wrong for it. Errors by group allow for it."""
    is_fixed = design.family.shows_dispersion(design.y) and design.groups is None
    return is_fixed and dispersion.is_excessive


def dispersion_notes(design: Design, dispersion: Dispersion) -> list[str]:
    family, measured = design.family, f"Dispersion : {dispersion.value:.2f}"
    if is_overdispersed(design, dispersion):
        remedies = " ou ".join(f'"{name}"' for name in family.remedies)
        return [
            f"{measured}, nettement plus que 1. Erreurs types et p-valeurs sont trop petites, et "
            f"l'AIC garde trop de termes : utilisez family={remedies}."
        ]
    return [f"{measured}."] * (family.shows_dispersion(design.y) or not family.has_likelihood)
