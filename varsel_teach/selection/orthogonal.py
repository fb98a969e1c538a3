"""Compiled QR updates, shared by the stepwise and exhaustive searches.

`vectors` has one row per design column and a last row for the response, in coordinates that
these kernels rotate in place. `basis[:rank]` lists the model's independent columns: the k-th
is zero past coordinate k. Past coordinate `rank`, every vector is its residual on the model.
Term t owns the vectors from `bounds[t]` to `bounds[t + 1]`.
"""

import numpy as np

from varsel_teach.models.compression import RANK_TOLERANCE
from varsel_teach.models.kernels import ZERO, dot, inner, leaf, subtract


@leaf
def enter(vectors: np.ndarray, basis: np.ndarray, rank: int, column: int) -> int:
    """Add a column to the basis by a Householder reflection, unless aliased; return the rank."""
    end = vectors.shape[1]
    # After a removal only a few coordinates are non-zero, which makes this as cheap as Givens.
    while end > rank and vectors[column, end - 1] == 0:
        end -= 1
    mirror = vectors[column, rank:end]
    norm = np.sqrt(dot(mirror, mirror))
    if norm <= RANK_TOLERANCE:
        return rank
    if len(mirror) > 1:
        pivot = -np.copysign(norm, mirror[0])
        mirror[0] -= pivot
        scale = -1 / (pivot * mirror[0])
        for other in range(len(vectors)):
            if other == column:
                continue
            part = vectors[other, rank:end]
            if len(mirror) == 2:  # unrolled: a loop's set-up would cost more than its work
                share = scale * (mirror[0] * part[0] + mirror[1] * part[1])
                part[0], part[1] = part[0] - share * mirror[0], part[1] - share * mirror[1]
            else:
                subtract(part, scale * dot(mirror, part), mirror)
        for i in range(len(mirror)):
            mirror[i] = 0
        mirror[0] = pivot
    basis[rank] = column
    return rank + 1


@leaf
def triangularise(
    vectors: np.ndarray, bounds: np.ndarray, terms: np.ndarray, basis: np.ndarray, rank: int
) -> int:
    """Make `terms`, in that order, the model; the leading part of the basis is reused."""
    found, intact = ZERO, True
    for term in terms:
        for column in range(bounds[term], bounds[term + 1]):
            if intact and found < rank and basis[found] == column:
                found += 1
            else:
                grown = enter(vectors, basis, found, column)
                intact &= grown == found
                found = grown
    return found


@leaf
def orthonormalise(rows: np.ndarray, count: int, tolerance: float) -> int:
    """Put an orthonormal basis of the first `count` rows on top; project it out of the rest."""
    rank = 0
    for row in range(len(rows)):
        vector = rows[row]
        for _ in range(1 + (count > 1)):  # a second pass restores orthogonality
            for known in range(rank):
                subtract(vector, dot(rows[known], vector), rows[known])
        norm = np.sqrt(dot(vector, vector)) if row < count else 0.0
        if norm > tolerance:
            for i in range(len(vector)):
                rows[rank, i] = vector[i] / norm
            rank += 1
    return rank


@leaf
def _dual_directions(
    vectors: np.ndarray,
    bounds: np.ndarray,
    terms: np.ndarray,
    basis: np.ndarray,
    duals: np.ndarray,
    rises: np.ndarray,
    lost: np.ndarray,
) -> None:
    """`score_removals`, as long as no aliased column can stand in for a term."""
    rank = len(duals)
    # Row k of the inverse of R is orthogonal to every basis column but the k-th.
    for j in range(rank):
        column = vectors[basis[j]]
        duals[j, j] = 1 / column[j]
        for k in range(j):
            duals[k, j] = -dot(duals[k, k:j], column[k:j]) * duals[j, j]
    position = 0
    for index in range(len(terms)):
        first, term = position, terms[index]
        while position < rank and bounds[term] <= basis[position] < bounds[term + 1]:
            position += 1
        lost[index] = orthonormalise(duals[first:position], position - first, 0.0)
        rises[index] = 0
        for direction in range(first, position):
            rises[index] += dot(duals[direction], vectors[-1]) ** 2


@inner
def score_removals(
    vectors: np.ndarray, bounds: np.ndarray, terms: np.ndarray, basis: np.ndarray, rank: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each of the model's terms, the rise in RSS and the rank lost if it leaves.

    Also the unit directions, one per basis column, that the model would lose with its term.
    """
    duals, rises = np.zeros((rank, rank)), np.empty(len(terms))
    lost = np.empty(len(terms), dtype=np.int64)
    _dual_directions(vectors, bounds, terms, basis, duals, rises, lost)
    aliased, count, position = np.empty(len(vectors), dtype=np.int64), ZERO, 0
    for term in terms:
        for column in range(bounds[term], bounds[term + 1]):
            if position < rank and basis[position] == column:
                position += 1
            else:
                aliased[count] = column
                count += 1
    aliased[count] = len(vectors) - 1  # then the response
    first = 0
    for index in range(len(terms) if count else 0):
        width, term = lost[index], terms[index]
        coordinates = np.zeros((count + 1, width))
        for row in range(count + 1):
            if not bounds[term] <= aliased[row] < bounds[term + 1]:
                for k in range(width):
                    coordinates[row, k] = dot(duals[first + k], vectors[aliased[row]])
        lost[index] -= orthonormalise(coordinates, count, RANK_TOLERANCE)
        rises[index] = dot(coordinates[-1], coordinates[-1])
        first += width
    return rises, lost, duals


@leaf
def score_addition(
    vectors: np.ndarray, first: int, rank: int, scratch: np.ndarray
) -> tuple[float, int]:
    """RSS and gain of rank with the columns from `first`; `scratch` has one more row than they."""
    width = len(scratch) - 1
    for row in range(width + 1):
        source = vectors[first + row if row < width else -1, rank:]
        for i in range(len(source)):
            scratch[row, i] = source[i]
    gain = orthonormalise(scratch, width, RANK_TOLERANCE)
    return dot(scratch[width], scratch[width]), gain
