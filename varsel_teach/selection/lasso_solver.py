"""The compiled elastic-net path, for all families: proximal Newton on a working set.

A λ counts as solved only when the optimality conditions hold for every column.
"""

from typing import NamedTuple

import numpy as np

from varsel_teach.models.families import GAUSSIAN_CODE, POISSON_CODE
from varsel_teach.models.kernels import ZERO, dot, inner, kernel, leaf, subtract
from varsel_teach.models.newton import update_means
from varsel_teach.selection.lasso_steps import Face, coordinate_step, face_step, refresh_face

MAX_ITERATIONS = 2000  # per λ
MAX_HALVINGS = 50
MIN_PATH_LENGTH = 5


class Problem(NamedTuple):
    family: int
    vectors: np.ndarray  # the intercept, then the standardised columns
    rough: np.ndarray  # the same in single precision: screening is bound by memory traffic
    y: np.ndarray
    offset: np.ndarray
    factors: np.ndarray  # of the penalty, by column
    alpha: float
    start: float  # the intercept
    null_loss: float
    saturated_loss: float


@kernel
def standardise(columns: np.ndarray, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Vectors, means and scales on these rows. A constant column becomes zero."""
    n = len(rows)
    vectors = np.empty((len(columns) + 1, n))
    vectors[0] = 1
    means, scales = np.empty(len(columns)), np.empty(len(columns))
    for j in range(len(columns)):
        origin, total, squares = columns[j, rows[0]], 0.0, 0.0
        for i in range(n):
            value = vectors[j + 1, i] = columns[j, rows[i]] - origin
            total += value
        for i in range(n):
            squares += (vectors[j + 1, i] - total / n) ** 2
        means[j], scale = origin + total / n, np.sqrt(squares / n)
        scales[j] = scale if scale > 2e-15 * abs(means[j]) else np.inf
        inverse = 1 / scales[j]
        for i in range(n):
            vectors[j + 1, i] = (vectors[j + 1, i] - total / n) * inverse
    return vectors, means, scales


@inner
def _objective(
    problem: Problem,
    beta: np.ndarray,
    working: np.ndarray,
    l1: np.ndarray,
    l2: np.ndarray,
    residual: np.ndarray,
    weights: np.ndarray,
) -> tuple[float, float]:
    """The penalised objective and the loss; fills the residuals and weights."""
    predictor, penalty = problem.offset.copy(), 0.0
    for j in working:
        if beta[j] != 0:
            subtract(predictor, -beta[j], problem.vectors[j])
            penalty += l1[j] * abs(beta[j]) + l2[j] * beta[j] ** 2 / 2
    loss = update_means(problem.family, problem.y, predictor, residual, weights)
    return loss / (2 * len(residual)) + penalty, loss


@leaf
def _violation(
    vectors: np.ndarray,
    beta: np.ndarray,
    working: np.ndarray,
    l1: np.ndarray,
    l2: np.ndarray,
    residual: np.ndarray,
    gradient: np.ndarray,
) -> float:
    """Fill the gradient on the working set; return how far it is from optimal."""
    worst = 0.0
    for j in working:
        gradient[j] = dot(vectors[j], residual) / len(residual)
        if beta[j] == 0:
            worst = max(worst, abs(gradient[j]) - l1[j])
        else:
            worst = max(worst, abs(gradient[j] - l1[j] * np.sign(beta[j]) - l2[j] * beta[j]))
    return worst


@inner
def _screen(
    rough: np.ndarray,
    residual: np.ndarray,
    l1: np.ndarray,
    gradient: np.ndarray,
    inside: np.ndarray,
) -> bool:
    """Bring into the working set the columns that may violate optimality; say if there are any."""
    single, n = residual.astype(np.float32), len(residual)
    margin = 1e-5 * np.sqrt(dot(residual, residual) / n)
    grown = False
    for j in range(len(rough)):
        if not inside[j]:
            total = np.float32(0)
            for i in range(n):
                total += rough[j, i] * single[i]
            gradient[j] = total / n
            if abs(gradient[j]) > l1[j] - margin:
                inside[j] = grown = True
    return grown


@leaf
def _has_levelled_off(family: int, explained: np.ndarray, k: int) -> bool:
    """glmnet's rules for ending a path early."""
    if k + 1 < MIN_PATH_LENGTH:
        return False
    if family == POISSON_CODE:
        stalled = explained[k] - explained[k + 1 - MIN_PATH_LENGTH] < 1e-4 * explained[k]
    else:
        stalled = explained[k] - explained[k - 1] < 1e-5 * (
            explained[k] if family == GAUSSIAN_CODE else 1.0
        )
    return stalled or explained[k] > 0.999


@leaf
def _extrapolate(
    path: np.ndarray, lambdas: np.ndarray, k: int, working: np.ndarray, beta: np.ndarray
) -> None:
    """Between two changes of the active set, the path is nearly straight."""
    step = lambdas[k - 1] - lambdas[k]
    back = k - 2
    while back > 0 and lambdas[back] - lambdas[k - 1] < step:  # too close to give a slope
        back -= 1
    if lambdas[back] - lambdas[k - 1] >= step / 2:
        ratio = step / (lambdas[back] - lambdas[k - 1])
        for j in working:
            value = beta[j] + ratio * (beta[j] - path[back, j])
            beta[j] = value if value * beta[j] > 0 else 0.0


@leaf
def _extrapolate_ridge(path: np.ndarray, lambdas: np.ndarray, k: int, beta: np.ndarray) -> bool:
    """A ridge path is smooth: on a geometric grid, follow the cubic through its last points."""
    if k < 4:
        return False
    for back in range(k - 3, k):
        if not abs(lambdas[back + 1] * lambdas[back - 1] / lambdas[back] ** 2 - 1) < 1e-6:
            return False
    for j in range(len(beta)):
        beta[j] = 4 * (path[k - 1, j] + path[k - 3, j]) - 6 * path[k - 2, j] - path[k - 4, j]
    return True


@kernel
def solve_path(
    problem: Problem, lambdas: np.ndarray, tolerances: np.ndarray, stop_early: bool, max_active: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray, bool]:
    """Coefficients and share of deviance explained by λ, the last residuals, and convergence."""
    vectors, factors, alpha = problem.vectors, problem.factors, problem.alpha
    width, n = vectors.shape
    path, explained = np.zeros((len(lambdas), width)), np.zeros(len(lambdas))
    beta, target, gradient = np.zeros(width), np.zeros(width), np.zeros(width)
    beta[0] = problem.start
    l1, l2, inside = np.empty(width), np.empty(width), np.empty(width, dtype=np.bool_)
    residual, weights = np.empty(n), np.empty(n)
    capacity = min(width, 2 * n + 50)  # a pure Lasso never has more than n active columns
    face = Face(
        np.zeros(capacity, np.int64), np.zeros(width), np.empty((capacity, capacity)), np.empty(n)
    )
    face.signs[0], size = 1, ZERO + 1
    hessian_moves = problem.family != GAUSSIAN_CODE or alpha < 1
    wasted, by_coordinates = np.inf, False

    for k in range(len(lambdas)):
        strong = alpha * (2 * lambdas[k] - lambdas[max(k - 1, 0)])  # the strong rule's guess
        for j in range(width):
            l1[j], l2[j] = alpha * lambdas[k] * factors[j], (1 - alpha) * lambdas[k] * factors[j]
            inside[j] = (
                (beta[j] != 0) | (face.signs[j] != 0) | (abs(gradient[j]) >= strong * factors[j])
            )
        working: np.ndarray = np.flatnonzero(inside)
        if k >= 2 and not (alpha == 0 and _extrapolate_ridge(path, lambdas, k, beta)):
            _extrapolate(path, lambdas, k, working, beta)
        objective, loss = _objective(problem, beta, working, l1, l2, residual, weights)
        if k >= 2 and not loss <= problem.null_loss:  # overshot
            for j in working:
                beta[j] = path[k - 1, j]
            objective, loss = _objective(problem, beta, working, l1, l2, residual, weights)

        solved, tolerance = False, tolerances[k]
        for iteration in range(MAX_ITERATIONS):
            violation = _violation(vectors, beta, working, l1, l2, residual, gradient)
            if violation <= tolerance:
                solved = not _screen(problem.rough, residual, l1, gradient, inside)
                if solved:
                    break
                working = np.flatnonzero(inside)
                continue
            for j in working:
                target[j] = beta[j]
            by_coordinates |= alpha < 1 and capacity < width and len(working) >= capacity
            if by_coordinates:
                goal = max(tolerance, violation / 20) / 2
                coordinate_step(vectors, working, residual, weights, l1, l2, goal, target)
            else:
                # Refresh the Hessian once a stale one has cost as much as a new one would.
                wasted += (iteration > 0) * (1.0 if hessian_moves else 0.01)
                if wasted > 1 + size / 12:
                    refresh_face(face, size, vectors, weights, l2)
                    wasted = 0.0
                size = face_step(face, size, vectors, working, gradient, l1, l2, tolerance, target)

            for _ in range(MAX_HALVINGS):
                trial, loss = _objective(problem, target, working, l1, l2, residual, weights)
                if trial <= objective + 1e-13 * (1 + abs(objective)):
                    break
                for j in working:
                    target[j] = (target[j] + beta[j]) / 2
                wasted = np.inf
            else:
                break
            objective = trial
            for j in working:
                beta[j] = target[j]
                if beta[j] != 0 and face.signs[j] == 0 and not by_coordinates:
                    # A shortened step stopped before this coefficient reached zero.
                    face.columns[size], face.signs[j] = j, np.sign(beta[j])
                    size += 1
                elif beta[j] != 0:
                    face.signs[j] = np.sign(beta[j])
        if not solved:
            return path[:k], explained[:k], residual, False

        active = -1
        for j in working:
            path[k, j] = beta[j]
            active += beta[j] != 0
        explained[k] = (problem.null_loss - loss) / (problem.null_loss - problem.saturated_loss)
        if active > max_active or (stop_early and _has_levelled_off(problem.family, explained, k)):
            return path[: k + 1], explained[: k + 1], residual, True
    return path, explained, residual, True
