"""A penalised fit on some rows of a design, on glmnet's scale."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from scipy.linalg import lapack

from varsel_teach.errors import VarselError, require_between
from varsel_teach.models.design import Design

if TYPE_CHECKING:
    from varsel_teach.selection.lasso_solver import Problem

PATH_LENGTH = 100
LARGE_BYTES = 5e8  # from here on, check the memory first: the system would kill the kernel
TOLERANCE = 1e-5  # of the optimality conditions, relative to √(λ × the largest useful λ)
RIDGE_ALPHA = 1e-3  # no λ sets ridge coefficients to zero: glmnet starts its path as for this α


class ConstantResponse(VarselError):
    """On the training rows."""


@dataclass(frozen=True)
class Penalty:
    alpha: float
    factors: np.ndarray  # by column, the intercept first


def make_penalty(design: Design, alpha: float = 1.0, keep: Iterable[str] = ()) -> Penalty:
    design.require_intercept()
    if not design.family.has_lasso:
        raise VarselError(
            f'Le Lasso n\'existe pas pour family="{design.family.name}" : prenez "poisson", dont '
            "la validation croisée juge les prédictions sans rien supposer de la dispersion."
        )
    factors = np.ones(design.matrix.shape[1])
    factors[design.columns_of(design.formula.locate(keep, "keep"))] = 0
    if not factors.any():
        raise VarselError("La formule ne contient aucun terme à pénaliser.")
    return Penalty(require_between("alpha", alpha, 0, 1), np.append(0, factors / factors.mean()))


def checked_lambdas(lambdas: Iterable[float] | float) -> np.ndarray:
    values = [
        require_between("Chaque λ", value, 0, np.inf) for value in np.ravel(np.asarray(lambdas))
    ]
    if not values:
        raise VarselError("lambdas est vide.")
    return np.unique(values)[::-1].copy()


@dataclass(frozen=True)
class Solution:
    lambdas: np.ndarray
    intercepts: np.ndarray
    columns: np.ndarray  # those that are active somewhere along the path
    slopes: np.ndarray  # λ × columns, in original units
    explained: np.ndarray

    def predictor(self, matrix: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """Rows × λ, without the offset."""
        # Gathering cell by cell is slow, and only pays when few columns are active.
        is_narrow = 8 * len(self.columns) < matrix.shape[1]
        part = (
            matrix[np.ix_(rows, self.columns)]
            if is_narrow
            else matrix.T.take(rows, axis=1)[self.columns].T
        )
        return self.intercepts + part @ self.slopes.T

    def entry_order(self, matrix: np.ndarray) -> np.ndarray:
        """Positions in `columns`. Of two that enter at the same λ, the larger effect came first."""
        first = (self.slopes != 0).argmax(axis=0)
        effects = np.abs(self.slopes[first, np.arange(len(first))]) * matrix[:, self.columns].std(
            axis=0
        )
        return np.lexsort([-effects, first])

    def active(self, index: int) -> np.ndarray:
        return self.columns[self.slopes[index] != 0]


def _fewer_rows(mean_products: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """As few pseudo-observations as columns, with these mean inner products; y comes last."""
    factor, order, rank, _ = lapack.dpstrf(mean_products, lower=1)
    reduced = np.empty((len(mean_products), rank))
    reduced[order - 1] = np.tril(factor)[:, :rank] * np.sqrt(rank)
    return reduced[:-1], reduced[-1]


def _require_memory(n_rows: int, width: int, capacity: int) -> None:
    # Two copies in double precision and one in single, and the factor of the active columns.
    if (needed := 20 * n_rows * width + 8 * min(capacity, n_rows) ** 2) > LARGE_BYTES:
        import psutil

        if needed > (available := psutil.virtual_memory().available):
            raise VarselError(
                f"Ce Lasso demande environ {needed / 1e9:.1f} Go de mémoire, et il en reste "
                f"{available / 1e9:.1f} : retirez des termes, ou travaillez sur un échantillon."
            )


def _fewer_columns(problem: "Problem") -> tuple["Problem", np.ndarray]:
    """The same ridge problem on principal components, and their loadings on the columns.

    A rotation leaves the ridge penalty unchanged, and there is at most one component per row.
    """
    from varsel_teach.selection.lasso_columns import dense_columns

    free, dense = np.flatnonzero(problem.factors == 0), problem.columns.dense
    penalised = dense * (problem.factors > 0)[:, None]
    variances, directions = np.linalg.eigh(penalised.T @ penalised)
    real = variances > 1e-12 * variances[-1]
    norms, directions = np.sqrt(variances[real, None]), directions.T[real]
    loadings = np.zeros((len(free) + len(norms), len(penalised)))
    loadings[np.arange(len(free)), free] = 1
    np.matmul(directions / norms, penalised.T, out=loadings[len(free) :])
    vectors = np.vstack([dense[free], norms * directions])
    factors = np.repeat([0, problem.factors.max()], [len(free), len(norms)])
    return problem._replace(columns=dense_columns(vectors), factors=factors), loadings


class PenalisedFit:
    """Everything is learnt from `rows` alone, the standardisation included."""

    def __init__(self, design: Design, penalty: Penalty, rows: np.ndarray | None = None) -> None:
        from varsel_teach.models.likelihood import null_fit
        from varsel_teach.models.newton import Sample
        from varsel_teach.selection import lasso_solver
        from varsel_teach.selection.lasso_columns import dense_columns, standardise

        rows = np.arange(design.n) if rows is None else rows
        y, offset, family = design.y[rows], design.offset[rows], design.family
        if y.min() == y.max():
            raise ConstantResponse(
                f"La réponse « {design.formula.response.label} » est constante sur un échantillon "
                "d'apprentissage : il y a trop peu de lignes, ou trop peu de cas, pour ce "
                "découpage."
            )
        n, width, weights = len(y), len(penalty.factors), design.weights[rows]
        weights /= weights.sum() / n
        _require_memory(n, width, lasso_solver.face_capacity(width, n))
        self._n_rows = n
        self._is_wide = width > 2 * n  # a ridge penalty then needs dense columns
        scaled = standardise(design, rows, weights, penalty.alpha == 1 or not self._is_wide)
        self._means, self._scales, self._centre, self._unit = scaled.means, scaled.scales, 0.0, 1.0
        self._smallest_ratio = 1e-2 if n < width - 1 else 1e-4
        if family.is_least_squares:  # as glmnet does; it changes what λ means for ridge
            y = y - offset
            self._centre = weights @ y / n
            y -= self._centre
            self._unit = np.sqrt(weights @ y**2 / n) or 1.0
            y /= self._unit
        if family.is_least_squares and n > 2 * width:
            vectors, y = _fewer_rows(scaled.inner_products(y, weights) / n)
            columns, weights = dense_columns(vectors), np.ones(len(y))
        else:
            columns = scaled.columns()
        if family.is_least_squares:
            offset, start, null_loss = np.zeros(len(y)), 0.0, float(len(y))
        else:
            start, null_loss = null_fit(family, y, offset, weights)
        self._problem = lasso_solver.Problem(
            Sample(family.code, family.shape, y, weights, offset),
            columns,
            penalty.factors,
            penalty.alpha,
            start,
            null_loss,
            family.saturated_loss(y, weights),
            family.is_least_squares and penalty.alpha == 1,
        )
        self._solver, self._stalling = lasso_solver, family.stalling

    @cached_property
    def _largest_gradient(self) -> float:
        """Once the unpenalised columns are fitted: the λ at which the first other one enters."""
        problem = self._problem
        tolerance = 1e-11 * (1 + np.abs(problem.sample.y).mean())
        gradient = self._solver.gradient_without_penalised(problem, tolerance)
        penalised = problem.factors > 0
        return max(float(np.max(np.abs(gradient[penalised]) / problem.factors[penalised])), 1e-9)

    def default_lambdas(self) -> np.ndarray:
        largest = self._unit * self._largest_gradient / max(self._problem.alpha, RIDGE_ALPHA)
        return largest * self._smallest_ratio ** (np.arange(PATH_LENGTH) / (PATH_LENGTH - 1))

    def solve(
        self, lambdas: np.ndarray | None = None, max_active: int = 2**62, for_scoring: bool = False
    ) -> Solution:
        """By default along glmnet's grid, which ends when the deviance stops falling.

        `for_scoring`, only a held-out error is wanted. With a column for every four rows, its
        sampling noise dwarfs the last digits of the fit, which cost the most there.
        """
        automatic = lambdas is None
        grid = self.default_lambdas()
        lambdas = grid if lambdas is None else lambdas
        # A small λ is reached sooner, and more surely, from above than from a cold start.
        ladder: np.ndarray = grid[::4]
        ladder = ladder[ladder > 1.5 * lambdas[0]]
        scaled, largest = np.append(ladder, lambdas) / self._unit, self._largest_gradient
        tolerances = TOLERANCE * np.sqrt(largest * scaled.clip(1e-8 * largest, largest)) + 1e-12
        problem, loadings = self._problem, None
        if problem.alpha == 0 and self._is_wide:
            problem, loadings = _fewer_columns(problem)
        # Under a ridge penalty, many columns do not mean a noisy fit; quadratic steps are exact.
        is_rough = for_scoring and problem.alpha == 1 and not problem.is_quadratic
        crowded = self._n_rows // 4 if is_rough else len(problem.factors)
        limits = self._solver.Limits(
            max_active, crowded, *(self._stalling if automatic else (0, 0.0, 0.0))
        )
        state, count, converged = self._solver.solve_path(problem, scaled, tolerances, limits)
        if not converged:
            raise VarselError(
                f"Le Lasso n'a pas convergé pour λ = {scaled[count] * self._unit:.3g}. Donnez "
                "des lambdas plus grands, ou cherchez des valeurs extrêmes dans les données."
            )
        path, explained = state.path[len(ladder) : count], state.explained[len(ladder) : count]
        if loadings is not None:
            path = path @ loadings
        columns = np.flatnonzero(path[:, 1:].any(axis=0))
        slopes = path[:, columns + 1] * (self._unit / self._scales[columns])
        intercepts = self._centre + self._unit * path[:, 0] - slopes @ self._means[columns]
        return Solution(lambdas[: len(path)], intercepts, columns, slopes, explained)
