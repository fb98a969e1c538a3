"""The small compiled pieces that every solver shares: vector updates and a Cholesky factor."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba import njit

_OPTIONS: dict[str, Any] = {
    "fastmath": {"reassoc", "contract"},
    "nogil": True,
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
}


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    """What Python calls."""
    try:
        compiled = njit(cache=True, **_OPTIONS)(function)
    except RuntimeError:  # no folder is writable: each process then compiles for itself
        compiled = njit(**_OPTIONS)(function)

    def interruptible(*arguments: Any) -> Any:
        try:
            return compiled(*arguments)
        except SystemError as error:  # Ctrl+C, while numba was handing its arrays back
            cause: BaseException | None = error
            while isinstance(cause, SystemError):
                cause = cause.__cause__
            raise (cause if isinstance(cause, KeyboardInterrupt) else error) from None

    return interruptible


# Only other kernels call these; without a Python wrapper they compile much faster.
_INNER_OPTIONS: dict[str, Any] = _OPTIONS | {"no_cpython_wrapper": True}
inner = njit(**_INNER_OPTIONS)
# These allocate nothing, so they need no reference counts, which cost more than a short loop.
_LEAF_OPTIONS: dict[str, Any] = _INNER_OPTIONS | {"_nrt": False}
leaf = njit(**_LEAF_OPTIONS)
# Start counters from this: given a literal 0, numba compiles their callee a second time, for 0.
ZERO: Any = np.int64(0)


@leaf
def dot(first: np.ndarray, second: np.ndarray) -> float:
    total = 0.0
    for i in range(len(first)):
        total += first[i] * second[i]
    return total


@leaf
def subtract(target: np.ndarray, factor: float, vector: np.ndarray) -> None:
    for i in range(len(target)):
        target[i] -= factor * vector[i]


@leaf
def solve_lower(lower: np.ndarray, size: int, vector: np.ndarray) -> None:
    """In place, with the leading `size` rows."""
    paired = size - size % 2
    for i in range(0, paired, 2):  # two rows share each pass over the vector
        top, bottom, first, second = lower[i], lower[i + 1], 0.0, 0.0
        for k in range(i):
            first, second = first + top[k] * vector[k], second + bottom[k] * vector[k]
        vector[i] = (vector[i] - first) / top[i]
        vector[i + 1] = (vector[i + 1] - second - bottom[i] * vector[i]) / bottom[i + 1]
    if paired < size:
        row = lower[paired]
        vector[paired] = (vector[paired] - dot(row[:paired], vector)) / row[paired]


@leaf
def solve_upper(lower: np.ndarray, size: int, vector: np.ndarray) -> None:
    """The same with the transpose."""
    for i in range(size - 2, -1, -2):
        top, bottom = lower[i], lower[i + 1]
        second = vector[i + 1] = vector[i + 1] / bottom[i + 1]
        first = vector[i] = (vector[i] - bottom[i] * second) / top[i]
        for k in range(i):
            vector[k] -= top[k] * first + bottom[k] * second
    if size % 2:
        vector[0] /= lower[0, 0]


@inner
def solve_cholesky(lower: np.ndarray, right: np.ndarray) -> np.ndarray:
    solution = right.copy()
    solve_lower(lower, len(lower), solution)
    solve_upper(lower, len(lower), solution)
    return solution


@leaf
def extend_cholesky(lower: np.ndarray, size: int, floor: float) -> None:
    """Turn row `size`, which holds inner products, into the factor's next row.

    Its pivot keeps at least the share `floor` of its square, so a dependent row does no harm.
    """
    row = lower[size]
    solve_lower(lower, size, row)
    left = row[size] - dot(row[:size], row[:size])
    row[size] = np.sqrt(max(left, floor * row[size], 1e-300))


@leaf
def _rotate(row: np.ndarray, target: np.ndarray, cosines: np.ndarray, sines: np.ndarray) -> float:
    """Apply a chain of Givens rotations; return the last coordinate, which is not written."""
    carried = row[0]
    for k in range(len(cosines)):
        following = row[k + 1]
        target[k] = cosines[k] * carried + sines[k] * following
        carried = cosines[k] * following - sines[k] * carried
    return float(carried)


@inner
def shrink_cholesky(lower: np.ndarray, size: int, removed: int, solved: np.ndarray) -> None:
    """Delete a row and restore the triangle; `solved` stays a result of `solve_lower`."""
    count = size - 1 - removed
    cosines, sines = np.empty(count), np.empty(count)
    for done in range(count):
        i = removed + done
        for k in range(removed):
            lower[i, k] = lower[i + 1, k]
        carried = _rotate(lower[i + 1, removed:], lower[i, removed:], cosines[:done], sines)
        lower[i, i] = np.sqrt(carried**2 + lower[i + 1, i + 1] ** 2)
        cosines[done], sines[done] = carried / lower[i, i], lower[i + 1, i + 1] / lower[i, i]
    _rotate(solved[removed:], solved[removed:], cosines, sines)
