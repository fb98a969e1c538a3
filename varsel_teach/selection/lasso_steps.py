"""The two ways in which the Lasso solver minimises its local quadratic model.

Minimise loss / 2n + Σ l1[j] |β[j]| + Σ l2[j] β[j]² / 2. `gradient` is that of the
log-likelihood, divided by n.
"""

from typing import NamedTuple

import numpy as np

from varsel_teach.models.kernels import (
    ZERO,
    dot,
    extend_cholesky,
    inner,
    leaf,
    shrink_cholesky,
    solve_lower,
    solve_upper,
    subtract,
)
from varsel_teach.selection.lasso_columns import Columns, add_columns, products

PIVOT_FLOOR = 1e-11
MAX_SWEEPS = 1000


class Face(NamedTuple):
    """The active columns, their signs, and a Cholesky factor of their Hessian.

    The factor is updated as columns come and go, with the weights of its last refresh.
    """

    columns: np.ndarray
    signs: np.ndarray  # by column; 0 outside the face
    lower: np.ndarray
    weights: np.ndarray


@leaf
def _extend_face(
    face: Face, position: int, vectors: Columns, ridge: float, weighted: np.ndarray
) -> None:
    """Compute the factor's row for the column at this position; `weighted` is scratch space."""
    for i in range(len(weighted)):
        weighted[i] = 0
    row = face.lower[position]
    row[0] = 1
    add_columns(vectors, face.columns[position : position + 1], row, weighted)
    for i in range(len(weighted)):
        weighted[i] *= face.weights[i]
    products(vectors, face.columns[: position + 1], weighted, row)
    row[position] += ridge
    extend_cholesky(face.lower, position, PIVOT_FLOOR)


@inner
def refresh_face(
    face: Face, size: int, vectors: Columns, weights: np.ndarray, l2: np.ndarray
) -> None:
    n = len(weights)
    roots = np.empty(n)
    for i in range(n):
        face.weights[i] = (weights[i] + 1e-12) / n
        roots[i] = np.sqrt(face.weights[i])
    if len(vectors.values):
        for position in range(size):
            _extend_face(face, position, vectors, l2[face.columns[position]], roots)
        return
    scaled = np.empty((size, n))
    for position in range(size):
        slot = vectors.slots[face.columns[position]]
        for i in range(n):
            scaled[position, i] = vectors.dense[slot, i] * roots[i]
    # By bands, to skip most of the upper triangle.
    for start in range(0, size, 48):
        end = min(start + 48, size)
        band = scaled[start:end] @ scaled[:end].T
        for position in range(start, end):
            for other in range(position + 1):
                face.lower[position, other] = band[position - start, other]
            face.lower[position, position] += l2[face.columns[position]]
            extend_cholesky(face.lower, position, PIVOT_FLOOR)


@inner
def face_step(
    face: Face,
    size: int,
    vectors: Columns,
    working: np.ndarray,
    gradient: np.ndarray,
    l1: np.ndarray,
    l2: np.ndarray,
    tolerance: float,
    target: np.ndarray,
) -> int:
    """Newton's step on the face, where the penalty is smooth. Return the face's new size."""
    columns, signs, lower = face.columns, face.signs, face.lower
    whitened = np.empty(len(columns))  # the slopes, solved by the lower factor
    for position in range(size):
        j = columns[position]
        whitened[position] = gradient[j] - l1[j] * signs[j] - l2[j] * target[j]
    solve_lower(lower, size, whitened)

    weighted = np.empty(len(face.weights))
    for j in working:
        if signs[j] != 0 or abs(gradient[j]) <= l1[j] + tolerance or size == len(columns):
            continue
        sign = 1.0 if gradient[j] > 0 else -1.0
        columns[size] = j
        _extend_face(face, size, vectors, l2[j], weighted)
        # It enters only if it would still pull once the others have moved: a copy never does.
        pull = gradient[j] - l1[j] * sign - dot(lower[size, :size], whitened[:size])
        if sign * pull > tolerance / 2:
            signs[j], whitened[size] = sign, pull / lower[size, size]
            size += 1

    while True:
        move = whitened[:size].copy()
        solve_upper(lower, size, move)
        fraction, blocked = 1.0, ZERO - 1
        for position in range(size):
            j = columns[position]
            if l1[j] > 0 and signs[j] * (target[j] + fraction * move[position]) < 0:
                fraction, blocked = -target[j] / move[position], position
        for position in range(size):
            target[columns[position]] += fraction * move[position]
            whitened[position] *= 1 - fraction
        if blocked < 0:
            return size
        # A coefficient reached zero: it leaves, and the others go on.
        target[columns[blocked]] = signs[columns[blocked]] = 0
        shrink_cholesky(lower, size, blocked, whitened)
        size -= 1
        for position in range(blocked, size):
            columns[position] = columns[position + 1]


@inner
def coordinate_step(
    vectors: np.ndarray,
    working: np.ndarray,
    residual: np.ndarray,
    weights: np.ndarray,
    l1: np.ndarray,
    l2: np.ndarray,
    tolerance: float,
    target: np.ndarray,
) -> None:
    """Coordinate descent, for the faces too large to factorise that a ridge penalty allows."""
    n = len(residual)
    left = residual.copy()
    weighted = np.empty((len(working), n))
    curvatures = np.empty(len(working))
    for position, j in enumerate(working):
        for i in range(n):
            weighted[position, i] = vectors[j, i] * weights[i]
        curvatures[position] = dot(weighted[position], vectors[j]) / n + 1e-12
    order, state = np.arange(len(working)), 1
    for _ in range(MAX_SWEEPS):
        largest = 0.0
        for visited in range(len(order)):
            # Correlated neighbours slow a cyclic order down badly: shuffle, reproducibly.
            state = state * 48271 % 2147483647
            drawn = visited + state % (len(order) - visited)
            position, order[drawn] = order[drawn], order[visited]
            order[visited], j = position, working[position]
            pull = dot(vectors[j], left) / n + curvatures[position] * target[j]
            value = np.sign(pull) * max(abs(pull) - l1[j], 0.0) / (curvatures[position] + l2[j])
            if value != target[j]:
                largest = max(largest, abs(value - target[j]) * (curvatures[position] + l2[j]))
                subtract(left, value - target[j], weighted[position])
                target[j] = value
        if largest < tolerance:
            return
