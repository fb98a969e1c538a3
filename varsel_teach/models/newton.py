"""Maximum likelihood by Newton's method, compiled."""

from typing import NamedTuple

import numpy as np

from varsel_teach.models.families import (
    BINOMIAL_CODE,
    GAUSSIAN_CODE,
    NEGATIVE_BINOMIAL_CODE,
    POISSON_CODE,
)
from varsel_teach.models.kernels import extend_cholesky, kernel, leaf, solve_cholesky

MAX_ITERATIONS = 100
MAX_HALVINGS = 40
TOLERANCE = 1e-11


class Sample(NamedTuple):
    """The leading arguments of `newton`."""

    family: int
    shape: float
    y: np.ndarray
    prior: np.ndarray
    offset: np.ndarray


@leaf
def _binomial_means(
    y: np.ndarray,
    prior: np.ndarray,
    predictor: np.ndarray,
    residual: np.ndarray,
    weight: np.ndarray,
) -> float:
    # The exponentials come first, so that the rest is vectorised.
    for i in range(len(y)):
        weight[i] = np.exp(-abs(predictor[i]))
    loss = 0.0
    # Each factor lies in (1, 2], so hundreds of them can share one logarithm.
    for start in range(0, len(y), 512):
        product, smalls, priors = 1.0, weight[start : start + 512], prior[start : start + 512]
        for i in range(len(smalls)):
            if priors[i] == 1:
                product *= 1 + smalls[i]
            else:
                loss += priors[i] * np.log1p(smalls[i])
        loss += np.log(product)
    for i in range(len(y)):
        small, value = weight[i], predictor[i]
        likelier = 1 / (1 + small)
        mean = likelier if value > 0 else small * likelier
        residual[i], weight[i] = prior[i] * (y[i] - mean), prior[i] * small * likelier**2
        loss += prior[i] * ((value if value > 0 else 0.0) - y[i] * value)
    return loss


@leaf
def update_means(
    family: int,
    shape: float,
    y: np.ndarray,
    prior: np.ndarray,
    predictor: np.ndarray,
    residual: np.ndarray,
    weight: np.ndarray,
) -> float:
    """Fill each row's slope and curvature of ln L; return -2 ln L, less what depends on y alone."""
    loss = 0.0
    if family == GAUSSIAN_CODE:
        for i in range(len(y)):
            residual[i], weight[i] = prior[i] * (y[i] - predictor[i]), prior[i]
            loss += residual[i] * (y[i] - predictor[i]) / 2
    elif family == POISSON_CODE:
        for i in range(len(y)):
            mean = np.exp(predictor[i])
            residual[i], weight[i] = prior[i] * (y[i] - mean), prior[i] * mean
            loss += prior[i] * (mean - y[i] * predictor[i])
    elif family == BINOMIAL_CODE:
        loss = _binomial_means(y, prior, predictor, residual, weight)
    elif family == NEGATIVE_BINOMIAL_CODE:
        for i in range(len(y)):
            mean = np.exp(predictor[i])
            damping = shape / (shape + mean)
            residual[i] = prior[i] * (y[i] - mean) * damping
            weight[i] = prior[i] * mean * damping**2 * (1 + y[i] / shape)
            loss += prior[i] * ((y[i] + shape) * np.log1p(mean / shape) - y[i] * predictor[i])
    else:
        return np.nan  # which no fit accepts
    return 2 * loss


@kernel
def newton(
    family: int,
    shape: float,
    y: np.ndarray,
    prior: np.ndarray,
    offset: np.ndarray,
    vectors: np.ndarray,
    start: np.ndarray,
    ceiling: float,
) -> tuple[np.ndarray, float, int]:
    """Coefficients, loss and iterations (0: no convergence). One row of `vectors` per column.

    A start whose loss is above `ceiling` is given up at once: it would come down very slowly.
    """
    coefficients = start.copy()
    residual, weight = np.empty(len(y)), np.empty(len(y))
    loss = update_means(family, shape, y, prior, offset + coefficients @ vectors, residual, weight)
    if not loss <= ceiling:
        return coefficients, loss, 0
    hessian, tolerance = np.empty((0, 0)), TOLERANCE * min(len(y), prior.sum())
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
        if gain < tolerance:
            return coefficients + move, loss - gain, iteration
        previous_gain = gain
        slack = 1e-13 * abs(loss)
        for _ in range(MAX_HALVINGS):
            predictor = offset + (coefficients + move) @ vectors
            trial = update_means(family, shape, y, prior, predictor, residual, weight)
            if trial <= loss + slack:
                break
            move /= 2
        else:
            break
        coefficients += move
        loss = trial
    return coefficients, loss, 0
