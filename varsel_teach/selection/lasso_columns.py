"""The Lasso's standardised columns. Rare indicators are kept as lists of rows, uncentred."""

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from varsel_teach.models.design import Design
from varsel_teach.models.kernels import ZERO, dot, kernel, leaf, subtract

if TYPE_CHECKING:
    from scipy.sparse import csc_array

_NOTHING = np.empty(0, dtype=np.uint32)


class Columns(NamedTuple):
    """Column j is row `slots[j]` of `dense`; or, for a negative slot, sparse column `~slots[j]`."""

    slots: np.ndarray
    dense: np.ndarray  # the intercept comes first
    rough: np.ndarray  # the same in single precision: screening is bound by memory traffic
    starts: np.ndarray = _NOTHING
    rows: np.ndarray = _NOTHING
    values: np.ndarray = np.empty(0)  # what each sparse column holds on its rows


def dense_columns(vectors: np.ndarray) -> Columns:
    return Columns(np.arange(len(vectors)), vectors, vectors.astype(np.float32))


@leaf
def _dense_run(slots: np.ndarray, chosen: np.ndarray, position: int) -> bool:
    """Whether four dense columns come next: they then share each pass over the rows."""
    if position + 4 > len(chosen):
        return False
    four = chosen[position : position + 4]
    return bool((slots[four[0]] | slots[four[1]] | slots[four[2]] | slots[four[3]]) >= 0)


@leaf
def products(columns: Columns, chosen: np.ndarray, vector: np.ndarray, out: np.ndarray) -> None:
    """Fill `out` with the inner products of the vector and the chosen columns, in turn."""
    slots, dense, _, starts, rows, values = columns
    k = ZERO
    while k < len(chosen):
        slot = slots[chosen[k]]
        if _dense_run(slots, chosen, k):
            a, b = dense[slot], dense[slots[chosen[k + 1]]]
            c, d = dense[slots[chosen[k + 2]]], dense[slots[chosen[k + 3]]]
            first = second = third = fourth = 0.0
            for i in range(len(vector)):
                first, second = first + a[i] * vector[i], second + b[i] * vector[i]
                third, fourth = third + c[i] * vector[i], fourth + d[i] * vector[i]
            out[k], out[k + 1], out[k + 2], out[k + 3] = first, second, third, fourth
            k += 3
        elif slot >= 0:
            out[k] = dot(dense[slot], vector)
        else:
            ones, total = rows[starts[~slot] : starts[~slot + 1]], 0.0
            for i in range(len(ones)):
                total += vector[ones[i]]
            out[k] = total * values[~slot]
        k += 1


@leaf
def add_columns(
    columns: Columns, chosen: np.ndarray, factors: np.ndarray, target: np.ndarray
) -> None:
    """Add to the target each chosen column, times the factor at its position."""
    slots, dense, _, starts, rows, values = columns
    k = ZERO
    while k < len(chosen):
        slot, factor = slots[chosen[k]], factors[k]
        if _dense_run(slots, chosen, k):
            a, b = dense[slot], dense[slots[chosen[k + 1]]]
            c, d = dense[slots[chosen[k + 2]]], dense[slots[chosen[k + 3]]]
            second, third, fourth = factors[k + 1], factors[k + 2], factors[k + 3]
            for i in range(len(target)):
                target[i] += factor * a[i] + second * b[i] + third * c[i] + fourth * d[i]
            k += 3
        elif slot >= 0:
            subtract(target, -factor, dense[slot])
        else:
            ones, shift = rows[starts[~slot] : starts[~slot + 1]], factor * values[~slot]
            for i in range(len(ones)):
                target[ones[i]] += shift
        k += 1


@kernel
def _standardise(
    matrix: np.ndarray,
    chosen: np.ndarray,
    rows: np.ndarray,
    weights: np.ndarray,
    vectors: np.ndarray,
    means: np.ndarray,
    scales: np.ndarray,
) -> None:
    """Fill the vectors but the first, the means and the scales. A constant becomes zero."""
    n = len(rows)
    for slot, j in enumerate(chosen):
        vector, origin, total, squares = vectors[slot + 1], matrix[j, rows[0]], 0.0, 0.0
        for i in range(n):
            value = vector[i] = matrix[j, rows[i]] - origin
            total += weights[i] * value
        for i in range(n):
            squares += weights[i] * (vector[i] - total / n) ** 2
        means[j], scale = origin + total / n, np.sqrt(squares / n)
        scales[j] = scale if scale > 2e-15 * abs(means[j]) else np.inf
        inverse = 1 / scales[j]
        for i in range(n):
            vector[i] = (vector[i] - total / n) * inverse


class Standardised(NamedTuple):
    vectors: np.ndarray  # the intercept, then the dense columns
    sparse: "csc_array | None"
    slots: np.ndarray
    means: np.ndarray  # what was subtracted from each of the design's columns
    scales: np.ndarray

    def columns(self) -> Columns:
        columns = dense_columns(self.vectors)._replace(slots=self.slots)
        if (sparse := self.sparse) is None:
            return columns
        starts, rows = (indices.astype(np.uint32) for indices in (sparse.indptr, sparse.indices))
        return columns._replace(
            starts=starts, rows=rows, values=1 / self.scales[self.slots[1:] < 0]
        )

    def inner_products(self, y: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """Between the columns in their order, and last y."""
        roots = np.sqrt(weights)
        dense = np.vstack([self.vectors, y])
        if (weights != 1).any():
            dense *= roots
        gram: Any = dense @ dense.T
        if self.sparse is None:
            return gram
        sparse = self.sparse.copy()
        scales = np.repeat(self.scales[self.slots[1:] < 0], np.diff(sparse.indptr))
        sparse.data = roots[sparse.indices] / scales
        mixed = sparse.T @ dense.T
        gram = np.block([[gram, mixed.T], [mixed, (sparse.T @ sparse.tocsr()).toarray()]])
        order = np.append(
            np.where(self.slots < 0, len(dense) + ~self.slots, self.slots), len(dense) - 1
        )
        return gram.take(order, axis=0).take(order, axis=1)


def standardise(
    design: Design, rows: np.ndarray, weights: np.ndarray, keep_sparse: bool
) -> Standardised:
    """On these rows, whose weights have a mean of 1."""
    width = design.matrix.shape[1]
    means, scales, slots = np.zeros(width), np.empty(width), np.arange(width + 1)
    sparse, chosen = None, np.arange(width)
    if keep_sparse and design.sparse_part:
        positions, table = design.sparse_part
        sparse, chosen = table[rows].tocsc(), np.delete(chosen, positions)
        shares = weights @ sparse / len(rows)
        variances = shares * (1 - shares)
        scales[positions] = np.sqrt(np.where(variances > 1e-14, variances, np.inf))
        slots[positions + 1], slots[chosen + 1] = (
            ~np.arange(len(positions)),
            np.arange(len(chosen)) + 1,
        )
    vectors = np.empty((len(chosen) + 1, len(rows)))
    vectors[0] = 1
    _standardise(
        np.ascontiguousarray(design.matrix.T), chosen, rows, weights, vectors, means, scales
    )
    return Standardised(vectors, sparse, slots, means, scales)
