"""The compiled elastic-net path, for all families: proximal Newton on a working set.

A λ counts as solved only when the optimality conditions hold for every column.
"""

from typing import NamedTuple

import numpy as np

from varsel_teach.models.kernels import ZERO, dot, inner, kernel, leaf
from varsel_teach.models.newton import Sample, update_means
from varsel_teach.selection.lasso_columns import Columns, add_columns, products
from varsel_teach.selection.lasso_steps import Face, coordinate_step, face_step, refresh_face

MAX_ITERATIONS = 2000  # per λ
MAX_HALVINGS = 50
MIN_PATH_LENGTH = 5
WORK_PER_CALL = 2e9  # multiplications, roughly, between two chances to interrupt
UNFINISHED, ENDED, FAILED = range(3)


class Problem(NamedTuple):
    sample: Sample
    columns: Columns
    factors: np.ndarray  # of the penalty, by column
    alpha: float
    start: float  # the intercept
    null_loss: float
    saturated_loss: float
    is_quadratic: bool  # the Hessian never changes


class Limits(NamedTuple):
    """How far to go. The last three say when to end a path: see `Family.stalling`."""

    max_active: int
    crowded: int  # from this many active columns on, the tolerance is ten times as wide
    lag: int  # 0: go on whatever the gain
    gain: float
    relative_gain: float


class State(NamedTuple):
    """It lives outside the kernel, so that a path can pause."""

    path: np.ndarray  # λ × columns
    explained: np.ndarray
    beta: np.ndarray
    gradient: np.ndarray
    residual: np.ndarray
    weights: np.ndarray
    l1: np.ndarray
    l2: np.ndarray
    inside: np.ndarray  # the working set, as a mask
    face: Face
    memory: np.ndarray  # the face's size, the steps wasted on a stale Hessian, and by coordinates?


@inner
def _objective(
    problem: Problem, state: State, beta: np.ndarray, working: np.ndarray
) -> tuple[float, float]:
    """The penalised objective and the loss; fills the residuals and weights."""
    family, shape, y, prior, offset = problem.sample
    active, factors = np.empty_like(working), np.empty(len(working))
    count, penalty = _gather(state, beta, working, active, factors)
    predictor = offset.copy()
    add_columns(problem.columns, active[:count], factors, predictor)
    loss = update_means(family, shape, y, prior, predictor, state.residual, state.weights)
    return loss / (2 * len(y)) + penalty, loss


@leaf
def _gather(
    state: State, beta: np.ndarray, working: np.ndarray, active: np.ndarray, factors: np.ndarray
) -> tuple[int, float]:
    """List the non-zero coefficients; return their number and their penalty."""
    count, penalty = ZERO, 0.0
    for j in working:
        if beta[j] != 0:
            active[count], factors[count] = j, beta[j]
            penalty += state.l1[j] * abs(beta[j]) + state.l2[j] * beta[j] ** 2 / 2
            count += 1
    return count, penalty


@leaf
def _violation(columns: Columns, state: State, working: np.ndarray, scratch: np.ndarray) -> float:
    """Fill the gradient on the working set; return how far it is from optimal."""
    beta, gradient, l1, l2, worst = state.beta, state.gradient, state.l1, state.l2, 0.0
    products(columns, working, state.residual, scratch)
    for position, j in enumerate(working):
        gradient[j] = scratch[position] / len(state.residual)
        if beta[j] == 0:
            worst = max(worst, abs(gradient[j]) - l1[j])
        else:
            worst = max(worst, abs(gradient[j] - l1[j] * np.sign(beta[j]) - l2[j] * beta[j]))
    return worst


@inner
def _screen(columns: Columns, state: State) -> bool:
    """Bring into the working set the columns that may violate optimality; say if there are any."""
    residual, inside, slots, rough = state.residual, state.inside, columns.slots, columns.rough
    outside, n = np.flatnonzero(~inside), len(residual)
    totals, single = np.empty(len(outside)), residual.astype(np.float32)
    if len(columns.values):
        products(columns, outside, residual, totals)
    else:
        for position, j in enumerate(outside):
            total, slot = np.float32(0), slots[j]
            for i in range(n):
                total += rough[slot, i] * single[i]
            totals[position] = total
    margin, grown = 1e-5 * np.sqrt(dot(residual, residual) / n), False
    for position, j in enumerate(outside):
        state.gradient[j] = totals[position] / n
        if abs(state.gradient[j]) > state.l1[j] - margin:
            inside[j] = grown = True
    return grown


@leaf
def _has_levelled_off(limits: Limits, explained: np.ndarray, k: int) -> bool:
    if not limits.lag or k + 1 < MIN_PATH_LENGTH:
        return False
    gain = explained[k] - explained[k - limits.lag]
    return gain < limits.gain + limits.relative_gain * explained[k] or explained[k] > 0.999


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


@inner
def _warm_start(
    problem: Problem, state: State, lambdas: np.ndarray, k: int
) -> tuple[np.ndarray, float, float]:
    """Set this λ's penalties and a first guess; return the working set, objective and loss."""
    factors, alpha, beta = problem.factors, problem.alpha, state.beta
    strong = alpha * (2 * lambdas[k] - lambdas[max(k - 1, 0)])  # the strong rule's guess
    for j in range(len(beta)):
        state.l1[j] = alpha * lambdas[k] * factors[j]
        state.l2[j] = (1 - alpha) * lambdas[k] * factors[j]
        is_active = (beta[j] != 0) | (state.face.signs[j] != 0)
        state.inside[j] = is_active | (abs(state.gradient[j]) >= strong * factors[j])
    working: np.ndarray = np.flatnonzero(state.inside)
    if k >= 2 and not (alpha == 0 and _extrapolate_ridge(state.path, lambdas, k, beta)):
        _extrapolate(state.path, lambdas, k, working, beta)
    objective, loss = _objective(problem, state, beta, working)
    if k >= 2 and not loss <= problem.null_loss:  # overshot
        for j in working:
            beta[j] = state.path[k - 1, j]
        objective, loss = _objective(problem, state, beta, working)
    return working, objective, loss


@leaf
def _accept(state: State, target: np.ndarray, working: np.ndarray, size: int, on_face: bool) -> int:
    """Move there; return the face's size."""
    face = state.face
    for j in working:
        state.beta[j] = target[j]
        if target[j] != 0:
            if on_face and face.signs[j] == 0:  # a shortened step stopped before it reached zero
                face.columns[size] = j
                size += 1
            face.signs[j] = np.sign(target[j])
    return size


@inner
def _solve(problem: Problem, state: State, lambdas: np.ndarray, k: int, tolerance: float) -> float:
    """The loss at the optimum for this λ; NaN if it was not reached."""
    columns, face, l1, l2 = problem.columns, state.face, state.l1, state.l2
    size, wasted, by_coordinates = int(state.memory[0]), state.memory[1], state.memory[2] > 0
    working, objective, loss = _warm_start(problem, state, lambdas, k)
    target, capacity = np.empty(len(l1)), len(face.columns)
    for iteration in range(MAX_ITERATIONS):
        violation = _violation(columns, state, working, target)
        if violation <= tolerance:
            if not _screen(columns, state):
                state.memory[0], state.memory[1], state.memory[2] = size, wasted, by_coordinates
                return loss
            working = np.flatnonzero(state.inside)
            continue
        for j in working:
            target[j] = state.beta[j]
        by_coordinates |= problem.alpha < 1 and len(working) >= capacity < len(l1)
        if by_coordinates:
            goal = max(tolerance, violation / 20) / 2
            coordinate_step(
                columns.dense, working, state.residual, state.weights, l1, l2, goal, target
            )
        else:
            # Refresh the Hessian once a stale one has cost as much as a new one would.
            wasted += (iteration > 0) * (0.01 if problem.is_quadratic else 1.0)
            if wasted > (4 + size / 3 if len(columns.values) else 1 + size / 8):
                refresh_face(face, size, columns, state.weights, l2)
                wasted = 0.0
            size = face_step(
                face, size, columns, working, state.gradient, l1, l2, tolerance, target
            )
        for _ in range(MAX_HALVINGS):
            trial, loss = _objective(problem, state, target, working)
            if trial <= objective + 1e-13 * (1 + abs(objective)):
                break
            for j in working:
                target[j] = (target[j] + state.beta[j]) / 2
            wasted = np.inf
        else:
            break
        objective, size = trial, _accept(state, target, working, size, not by_coordinates)
    return np.nan


@kernel
def _advance(
    problem: Problem,
    state: State,
    lambdas: np.ndarray,
    tolerances: np.ndarray,
    limits: Limits,
    first: int,
) -> tuple[int, int]:
    """Solve from λ number `first` for a while; return how many are solved, and how it stands."""
    work = 0.0
    for k in range(first, len(lambdas)):
        slack = 10 if state.memory[0] > limits.crowded else 1
        loss = _solve(problem, state, lambdas, k, slack * tolerances[k])
        if np.isnan(loss):
            return k, FAILED
        active = -1
        for j in range(len(state.beta)):
            if state.beta[j] != 0:
                state.path[k, j] = state.beta[j]
                active += 1
        state.explained[k] = (problem.null_loss - loss) / (
            problem.null_loss - problem.saturated_loss
        )
        if active > limits.max_active or _has_levelled_off(limits, state.explained, k):
            return k + 1, ENDED
        work += len(state.residual) * (5.0 * len(state.beta) + active**2 / 4)
        if work > WORK_PER_CALL:
            return k + 1, UNFINISHED
    return len(lambdas), ENDED


def face_capacity(width: int, n_rows: int) -> int:
    return min(width, 2 * n_rows + 50)  # a pure Lasso never has more than n active columns


def solve_path(
    problem: Problem, lambdas: np.ndarray, tolerances: np.ndarray, limits: Limits
) -> tuple[State, int, bool]:
    """The last state, the number of λ solved, and whether none failed."""
    width, n = len(problem.factors), len(problem.sample.y)
    capacity = face_capacity(width, n)
    beta, gradient, l1, l2, signs = np.zeros((5, width))
    residual, weights, face_weights = np.empty((3, n))
    beta[0], signs[0] = problem.start, 1
    face = Face(np.zeros(capacity, np.int64), signs, np.empty((capacity, capacity)), face_weights)
    path, explained = np.zeros((len(lambdas), width)), np.zeros(len(lambdas))
    inside, memory = np.empty(width, bool), np.array([1, np.inf, 0])
    state = State(path, explained, beta, gradient, residual, weights, l1, l2, inside, face, memory)
    solved, status = 0, UNFINISHED
    while status == UNFINISHED:
        solved, status = _advance(problem, state, lambdas, tolerances, limits, solved)
    return state, solved, status == ENDED


@kernel
def _fill_gradient(columns: Columns, residual: np.ndarray, gradient: np.ndarray) -> None:
    products(columns, np.arange(len(gradient)), residual / len(residual), gradient)


def gradient_without_penalised(problem: Problem, tolerance: float) -> np.ndarray:
    """In full precision, under a λ that lets no penalised column in."""
    lambdas, limits = np.array([1e100]), Limits(0, len(problem.factors), 0, 0.0, 0.0)
    state = solve_path(problem._replace(alpha=1.0), lambdas, np.array([tolerance]), limits)[0]
    _fill_gradient(problem.columns, state.residual, state.gradient)
    return state.gradient
