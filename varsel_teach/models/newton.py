"""Maximum likelihood for the Poisson and binomial families, compiled."""

import numpy as np

from varsel_teach.models.families import GAUSSIAN_CODE, POISSON_CODE
from varsel_teach.models.kernels import extend_cholesky, kernel, leaf, solve_cholesky

MAX_ITERATIONS = 100
MAX_HALVINGS = 40
TOLERANCE = 1e-11


@leaf
def update_means(
    family: int, y: np.ndarray, predictor: np.ndarray, residual: np.ndarray, weight: np.ndarray
) -> float:
    """Fill y - mean and the variance; return -2 ln L, less the part that depends on y alone."""
    loss = 0.0
    if family == GAUSSIAN_CODE:
        for i in range(len(y)):
            residual[i], weight[i] = y[i] - predictor[i], 1.0
            loss += residual[i] ** 2
        return loss
    if family == POISSON_CODE:
        for i in range(len(y)):
            mean = np.exp(predictor[i])
            residual[i], weight[i] = y[i] - mean, mean
            loss += mean - y[i] * predictor[i]
        return 2 * loss
    # Each factor lies in (1, 2], so hundreds of them can share one logarithm.
    for start in range(0, len(y), 512):
        product = 1.0
        for i in range(start, min(start + 512, len(y))):
            small = np.exp(-abs(predictor[i]))
            likelier = 1 / (1 + small)
            mean = likelier if predictor[i] > 0 else small * likelier
            residual[i], weight[i] = y[i] - mean, small * likelier * likelier
            loss += max(predictor[i], 0.0) - y[i] * predictor[i]
            product *= 1 + small
        loss += np.log(product)
    return 2 * loss


@kernel
def newton(
    family: int,
    vectors: np.ndarray,
    y: np.ndarray,
    offset: np.ndarray,
    start: np.ndarray,
    ceiling: float,
) -> tuple[np.ndarray, float, int]:
    """Coefficients, loss and iterations (0: no convergence). One row of `vectors` per column.

    A start whose loss is above `ceiling` is given up at once: it would come down very slowly.
    """
    coefficients = start.copy()
    residual, weight = np.empty(len(y)), np.empty(len(y))
    loss = update_means(family, y, offset + coefficients @ vectors, residual, weight)
    if not loss <= ceiling:
        return coefficients, loss, 0
    hessian = np.empty((0, 0))
    previous_gain = np.inf
    for iteration in range(1, MAX_ITERATIONS + 1):
        gradient = vectors @ residual
        move, gain = gradient, np.inf
        if len(hessian):
            move = solve_cholesky(hessian, gradient)
            gain = move @ gradient
        # The Hessian is the costly part: keep it for as long as it converges fast.
        if not gain < 0.005 * previous_gain:
            hessian = (vectors * weight) @ vectors.T
            for row in range(len(hessian)):
                extend_cholesky(hessian, row, 1e-14)
            move = solve_cholesky(hessian, gradient)
            gain = move @ gradient
        if gain < TOLERANCE * len(y):
            return coefficients + move, loss - gain, iteration
        previous_gain = gain
        slack = 1e-13 * abs(loss)
        for _ in range(MAX_HALVINGS):
            predictor = offset + (coefficients + move) @ vectors
            trial = update_means(family, y, predictor, residual, weight)
            if trial <= loss + slack:
                break
            move /= 2
        else:
            break
        coefficients += move
        loss = trial
    return coefficients, loss, 0
