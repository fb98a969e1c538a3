"""One centred, scaled QR, after which no least-squares fit needs the rows again."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import sqrt

import numpy as np
from scipy.linalg import lapack

EPSILON = float(np.finfo(float).eps)
NARROW = 64  # columns; up to here, LAPACK's plain QR beats its blocked one
ROWS_PER_PASS = 4096  # small enough to stay in cache, and to need no copy of the data
# A column is aliased when this share of its centred norm is all that is new. R uses the same.
RANK_TOLERANCE = 1e-7


@dataclass(frozen=True)
class Compressed:
    # One row per column of the design, then the response: same inner products as the data.
    vectors: np.ndarray
    means: np.ndarray  # the response's comes last
    norms: np.ndarray  # 1 for a constant column, whose vector is zero
    exact_rss: float  # below this, a residual sum of squares is rounding noise

    @cached_property
    def independent(self) -> np.ndarray:
        """The design's columns that those before them do not span."""
        columns = self.vectors[:-1]
        if np.count_nonzero(np.abs(columns.diagonal()) > RANK_TOLERANCE) == len(columns):
            return np.arange(len(columns))  # R's diagonal already says so
        return independent_columns(columns)

    @cached_property
    def nested_rss(self) -> np.ndarray:
        """The RSS with the first 0, 1, 2… independent columns, which must not fit every row."""
        effects = self.vectors[-1]
        if len(self.independent) < len(self.vectors) - 1:  # aliased columns spoil the triangle
            columns = self.vectors[np.append(self.independent, -1)].T
            effects = np.asarray(np.linalg.qr(columns, mode="r"))[:, -1]
        return np.maximum(np.cumsum(effects[::-1] ** 2)[::-1], self.exact_rss)


@lru_cache(maxsize=16)
def _below_diagonal(rows: int, columns: int) -> np.ndarray:
    return np.tri(rows, columns, -1, dtype=bool)


def _triangle(stacked: np.ndarray) -> np.ndarray:
    """The R of its QR; `stacked` is overwritten."""
    width = stacked.shape[1]
    if width <= NARROW:
        packed = lapack.dgeqrf(stacked, overwrite_a=True)[0][:width]
        packed[_below_diagonal(len(packed), width)] = 0
        return np.asarray(packed)
    return np.triu(lapack.dgeqrt(min(16, *stacked.shape), stacked, overwrite_a=True)[0][:width])


def compress(
    matrix: np.ndarray,
    response: np.ndarray,
    weights: np.ndarray | None = None,
    intercept: bool = True,
) -> Compressed:
    """Without an intercept, nothing is centred."""
    n_rows, width = matrix.shape[0], matrix.shape[1] + 1
    shares = np.ones(n_rows) if weights is None else weights
    means, total = np.zeros(width), n_rows if weights is None else float(weights.sum())
    if intercept:
        means[:-1], means[-1] = shares @ matrix, shares @ response
        means /= total
    rows_per_pass = max(ROWS_PER_PASS, 8 * width)
    triangle = np.empty((0, width + intercept))
    for start in range(0, n_rows, rows_per_pass):
        rows = slice(start, start + rows_per_pass)
        stacked = np.empty((len(triangle) + len(response[rows]), width + intercept), order="F")
        stacked[: len(triangle)] = triangle
        fresh = stacked[len(triangle) :]
        fresh[:, 0] = 1  # the intercept, which absorbs the rounding error of the means
        np.subtract(matrix[rows], means[:-1], out=fresh[:, -width:-1])
        np.subtract(response[rows], means[-1], out=fresh[:, -1])
        if weights is not None:
            fresh *= np.sqrt(weights[rows, None])
        triangle = _triangle(stacked)
    vectors = triangle[int(intercept) :, -width:].T.copy()
    norms = np.sqrt(np.vecdot(vectors, vectors))
    noise = 8 * EPSILON * sqrt(total) * np.abs(means)
    exact_rss = max(1e-11 * float(norms[-1]), float(noise[-1]), 1e-150) ** 2
    if np.count_nonzero(constant := norms <= noise):
        vectors[constant], norms[constant] = 0, 1
    vectors[:-1] /= norms[:-1, None]
    return Compressed(vectors, means, norms[:-1], exact_rss)


def independent_columns(vectors: np.ndarray) -> np.ndarray:
    """Positions of the vectors that those before them do not span."""
    basis = np.empty((min(vectors.shape), vectors.shape[1]))
    found: list[int] = []
    for position, vector in enumerate(vectors):
        known = basis[: len(found)]
        for _ in range(2):  # the second pass restores orthogonality lost to rounding
            vector = vector - (known @ vector) @ known
        if (norm := np.linalg.norm(vector)) > RANK_TOLERANCE:
            basis[len(found)] = vector / norm
            found.append(position)
    return np.array(found, dtype=int)
