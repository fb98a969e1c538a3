"""Compiled QR updates, shared by the stepwise and exhaustive searches.

`vectors` has one row per design column and a last row for the response, in coordinates that
these kernels rotate in place. `basis[:rank]` lists the model's independent columns: the k-th
is zero past coordinate k. Past coordinate `rank`, every vector is its residual on the model.
Term t owns the vectors from `bounds[t]` to `bounds[t + 1]`.
"""

import numpy as np

from varsel_teach.models.compression import RANK_TOLERANCE
from varsel_teach.models.kernels import dot, kernel, subtract


@kernel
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
            if other != column:
                part = vectors[other, rank:end]
                subtract(part, scale * dot(mirror, part), mirror)
        mirror[:] = 0
        mirror[0] = pivot
    basis[rank] = column
    return rank + 1


@kernel
def triangularise(
    vectors: np.ndarray, bounds: np.ndarray, terms: np.ndarray, basis: np.ndarray, rank: int
) -> int:
    """Make `terms`, in that order, the model; the leading part of the basis is reused."""
    found, intact = 0, True
    for term in terms:
        for column in range(bounds[term], bounds[term + 1]):
            if intact and found < rank and basis[found] == column:
                found += 1
            else:
                grown = enter(vectors, basis, found, column)
                intact &= grown == found
                found = grown
    return found


@kernel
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


@kernel
def score_removals(
    vectors: np.ndarray, bounds: np.ndarray, terms: np.ndarray, basis: np.ndarray, rank: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each of the model's terms, the rise in RSS and the rank lost if it leaves.

    Also the unit directions, one per basis column, that the model would lose with its term.
    """
    # Row k of the inverse of R is orthogonal to every basis column but the k-th.
    duals = np.zeros((rank, rank))
    for k in range(rank):
        duals[k, k] = 1 / vectors[basis[k], k]
        for j in range(k + 1, rank):
            duals[k, j] = -dot(duals[k, k:j], vectors[basis[j], k:j]) / vectors[basis[j], j]
    stand_ins = []  # aliased columns: they can take over from a term that leaves
    position = 0
    for term in terms:
        for column in range(bounds[term], bounds[term + 1]):
            if position < rank and basis[position] == column:
                position += 1
            else:
                stand_ins.append(column)

    rises, lost = np.zeros(len(terms)), np.zeros(len(terms), dtype=np.int64)
    position = 0
    for index, term in enumerate(terms):
        first = position
        while position < rank and bounds[term] <= basis[position] < bounds[term + 1]:
            position += 1
        own = duals[first:position]
        lost[index] = orthonormalise(own, len(own), 0.0)
        for direction in range(len(own)):
            rises[index] += dot(own[direction], vectors[-1]) ** 2
        if len(stand_ins):
            others = [c for c in stand_ins if not bounds[term] <= c < bounds[term + 1]]
            others.append(len(vectors) - 1)
            coordinates = np.empty((len(others), len(own)))
            for row, column in enumerate(others):
                for direction in range(len(own)):
                    coordinates[row, direction] = dot(own[direction], vectors[column])
            lost[index] -= orthonormalise(coordinates, len(others) - 1, RANK_TOLERANCE)
            rises[index] = dot(coordinates[-1], coordinates[-1])
    return rises, lost, duals


@kernel
def score_moves(
    vectors: np.ndarray,
    bounds: np.ndarray,
    terms: np.ndarray,
    basis: np.ndarray,
    rank: int,
    movable: np.ndarray,
    exact_rss: float,
) -> tuple[int, float, np.ndarray, np.ndarray]:
    """Make `terms` the model. Return its rank and RSS, then for each movable term the RSS
    and the change of rank once that term has entered or left."""
    rank = triangularise(vectors, bounds, terms, basis, rank)
    residual = vectors[-1, rank:]
    rss = dot(residual, residual)
    moved_rss = np.empty(len(bounds) - 1)
    change = np.zeros(len(bounds) - 1, dtype=np.int64)
    pending = movable.copy()
    for term in terms:
        pending[term] = False
    if pending.sum() < movable.sum():
        rises, lost, _ = score_removals(vectors, bounds, terms, basis, rank)
        for index, term in enumerate(terms):
            moved_rss[term], change[term] = rss + rises[index], -lost[index]
    scratch = np.empty((0, 0))
    for term in range(len(pending)):
        if pending[term]:
            width = bounds[term + 1] - bounds[term]
            if len(scratch) != width + 1:
                scratch = np.empty((width + 1, len(residual)))
            for row in range(width + 1):
                source = vectors[bounds[term] + row, rank:] if row < width else residual
                for i in range(len(residual)):
                    scratch[row, i] = source[i]
            change[term] = orthonormalise(scratch, width, RANK_TOLERANCE)
            moved_rss[term] = dot(scratch[width], scratch[width])
    return rank, max(rss, exact_rss), np.maximum(moved_rss[movable], exact_rss), change[movable]
