"""The Lasso's standardised columns. Those that are mostly zeros are kept as such, uncentred."""

from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from varsel_teach.models.design import Design
from varsel_teach.models.kernels import dot, kernel, leaf, subtract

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
    values: np.ndarray = np.empty(0)


def dense_columns(vectors: np.ndarray) -> Columns:
    return Columns(np.arange(len(vectors)), vectors, vectors.astype(np.float32))


@leaf
def column_dot(columns: Columns, j: int, vector: np.ndarray) -> float:
    slot = columns.slots[j]
    if slot >= 0:
        return dot(columns.dense[slot], vector)
    total = 0.0
    for entry in range(columns.starts[~slot], columns.starts[~slot + 1]):
        total += columns.values[entry] * vector[columns.rows[entry]]
    return total


@leaf
def add_column(columns: Columns, j: int, factor: float, target: np.ndarray) -> None:
    slot = columns.slots[j]
    if slot >= 0:
        subtract(target, -factor, columns.dense[slot])
    else:
        for entry in range(columns.starts[~slot], columns.starts[~slot + 1]):
            target[columns.rows[entry]] += factor * columns.values[entry]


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
        return columns._replace(starts=starts, rows=rows, values=sparse.data)

    def inner_products(self, y: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """Between the columns in their order, and last y."""
        roots = np.sqrt(weights)
        dense = np.vstack([self.vectors, y])
        if (weights != 1).any():
            dense *= roots
        products: Any = dense @ dense.T
        if self.sparse is None:
            return products
        sparse = self.sparse.copy()
        sparse.data *= roots[sparse.indices]
        mixed = sparse.T @ dense.T
        products = np.block([[products, mixed.T], [mixed, (sparse.T @ sparse.tocsr()).toarray()]])
        order = np.append(
            np.where(self.slots < 0, len(dense) + ~self.slots, self.slots), len(dense) - 1
        )
        return products.take(order, axis=0).take(order, axis=1)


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
        variances = weights @ sparse.power(2) / len(rows) - (weights @ sparse / len(rows)) ** 2
        scales[positions] = np.sqrt(np.where(variances > 0, variances, np.inf))
        sparse.data /= np.repeat(scales[positions], np.diff(sparse.indptr))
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
