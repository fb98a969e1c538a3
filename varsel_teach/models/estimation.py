"""A model's coefficients and their covariance, computed on centred and scaled columns.

statsmodels' own solver loses a column that is very small, very large or far from zero.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import linalg

from varsel_teach.errors import VarselError
from varsel_teach.models.compression import Compressed, compress
from varsel_teach.models.design import Design
from varsel_teach.models.dispersion import Dispersion
from varsel_teach.models.families import Family

MIN_GROUPS = 3


@dataclass(frozen=True, eq=False)
class Estimate:
    design: Design
    family: Family  # with its fitted shape
    columns: np.ndarray  # those that are not aliased
    params: np.ndarray  # in original units, after the intercept if there is one
    root: np.ndarray  # root @ root.T is their covariance, for a dispersion of 1
    mean: np.ndarray
    deviance: float  # as searches count it
    separated: bool = False
    iterations: int = 1

    @cached_property
    def exog(self) -> np.ndarray:
        return self.rows_of(self.design.matrix)

    def rows_of(self, matrix: np.ndarray) -> np.ndarray:
        first = int(self.design.formula.intercept)
        exog = np.empty((len(matrix), first + len(self.columns)), order="F")
        exog[:, :first] = 1
        np.take(matrix.T, self.columns, axis=0, out=exog.T[first:], mode="clip")
        return exog

    @cached_property
    def dispersion(self) -> Dispersion:
        return Dispersion.of(self.design, self.family, self.mean, len(self.params))

    @property
    def scale(self) -> float:
        return self.dispersion.value if self.family.estimates_dispersion else 1.0

    @cached_property
    def leverage(self) -> np.ndarray:
        information = self.design.weights * self.family.information(self.mean)
        return np.asarray(information * np.square(self.exog @ self.root).sum(axis=1))

    @cached_property
    def covariance_root(self) -> np.ndarray:
        """By group if there are any, with the corrections of R's sandwich::vcovCL."""
        design, family = self.design, self.family
        if design.groups is None:
            return self.root * self.scale**0.5
        owners = np.unique(design.groups, return_inverse=True)[1]
        if (count := owners.max() + 1) < MIN_GROUPS:
            raise VarselError(
                f"groups doit former au moins {MIN_GROUPS} groupes, et en forme {count}."
            )
        slope = np.sqrt(
            family.information(self.mean) / np.maximum(family.variance(self.mean), 1e-300)
        )
        scores = (self.exog @ self.root) * (design.weights * (design.y - self.mean) * slope)[
            :, None
        ]
        totals = np.zeros((count, len(self.params)))
        np.add.at(totals, owners, scores)
        correction = count / (count - 1)
        if family.is_least_squares:
            correction *= (design.n - 1) / (design.n - len(self.params))
        return np.asarray(self.root @ np.linalg.qr(totals)[1].T * correction**0.5)


def _unscaling(compressed: Compressed, columns: np.ndarray, intercept: bool) -> np.ndarray:
    """The matrix that takes coefficients of centred, scaled columns to original units."""
    means, norms = compressed.means[columns], compressed.norms[columns]
    transform = np.diag(np.append(1, 1 / norms))
    transform[0, 1:] = -means / norms
    return transform[not intercept :]


def _solved(
    compressed: Compressed, columns: np.ndarray, total: float, intercept: bool
) -> tuple[np.ndarray, np.ndarray]:
    """Coefficients, and a square root of their covariance. `total` is the sum of the weights."""
    basis, triangle = np.linalg.qr(compressed.vectors[columns].T)
    inverse = linalg.solve_triangular(triangle, np.eye(len(columns)))
    slopes = linalg.solve_triangular(triangle, compressed.vectors[-1] @ basis)
    transform = _unscaling(compressed, columns, intercept)
    root = transform @ linalg.block_diag(total**-0.5, inverse)
    return transform @ np.append(compressed.means[-1], slopes), root[:, not intercept :]


def _least_squares(design: Design, columns: np.ndarray) -> Estimate:
    compressed, intercept = design.compressed, design.formula.intercept
    params, root = _solved(compressed, columns, design.weights.sum(), intercept)
    slopes = np.zeros(design.matrix.shape[1])
    slopes[columns] = params[int(intercept) :]
    mean = design.matrix @ slopes + params[: int(intercept)].sum() + design.offset
    return Estimate(design, design.family, columns, params, root, mean, compressed.nested_rss[-1])


def _maximum_likelihood(design: Design, columns: np.ndarray) -> Estimate:
    from varsel_teach.models.likelihood import Likelihood

    likelihood, intercept = Likelihood(design), design.formula.intercept
    coefficients = likelihood.fit(columns)[0]
    iterations = likelihood.iterations
    before = coefficients @ likelihood.vectors
    coefficients, deviance = likelihood.fit(columns, coefficients)  # for the last digits
    predictor = coefficients @ likelihood.vectors
    mean = likelihood.family.mean(design.offset + predictor)
    information = likelihood.family.information(mean)
    # At a maximum that lies at infinity, Newton keeps moving the predictor.
    separated = information.max() < 1e-8 or np.abs(predictor - before).max() > 0.1
    information = design.weights * np.maximum(information, 1e-16 * information.max() + 1e-100)
    weighted = compress(design.matrix, predictor, information, intercept)
    root = _solved(weighted, columns, information.sum(), intercept)[1]
    params = (
        _unscaling(design.compressed, columns, intercept) @ coefficients[np.append(0, columns + 1)]
    )
    family = likelihood.family
    return Estimate(design, family, columns, params, root, mean, deviance, separated, iterations)


def estimate(design: Design) -> Estimate:
    columns, intercept = design.compressed.independent, design.formula.intercept
    if len(columns) + intercept >= design.n:
        raise VarselError(
            f"Le modèle a {design.matrix.shape[1] + intercept} coefficients pour {design.n} "
            "lignes : il passe par tous les points. Retirez des termes, ou utilisez "
            'step(direction="forward") ou le Lasso.'
        )
    if not len(columns) + intercept:
        raise VarselError("Le modèle n'a aucun coefficient : gardez la constante, ou un terme.")
    solve = _least_squares if design.family.is_least_squares else _maximum_likelihood
    return solve(design, columns)
