"""The same experiment repeated on two variables whose correlation is chosen."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import special

from varsel_teach.data.bundled import LABEL_BY_NATURE
from varsel_teach.errors import require_between, require_integer
from varsel_teach.models.fitting import Fit, lm

SLOPES = (0.5, 0.5)
REPEATS = 400
LEVEL = 0.05
MAX_RHO = 0.999


@dataclass(frozen=True, eq=False)
class Repetitions:
    """One row per sample. The variables are fixed; only the noise, of variance 1, is redrawn."""

    x: np.ndarray
    responses: np.ndarray
    estimates: np.ndarray
    p_values: np.ndarray
    global_p_values: np.ndarray
    vif: float
    true_std_error: float

    @property
    def sum_spread(self) -> float:
        return float(self.estimates.sum(axis=1).std(ddof=1))

    @property
    def undetected(self) -> np.ndarray:
        """The samples where neither of Student's tests rejects."""
        return np.asarray((self.p_values >= LEVEL).all(axis=1))

    @property
    def global_power(self) -> float:
        return float(np.mean(self.global_p_values < LEVEL))

    def fit(self, sample: int) -> Fit:
        data = pd.DataFrame(self.x, columns=["x1", "x2"]).assign(y=self.responses[sample])
        data.attrs["label"] = LABEL_BY_NATURE["simulées"]
        return lm("y ~ x1 + x2", data)


def repeat(rho: float, n: int = 50, seed: int = 0) -> Repetitions:
    """The variables' sample correlation is exactly `rho`, and the draws do not depend on it."""
    rho, n = require_between("rho", rho, -MAX_RHO, MAX_RHO), require_integer("n", n, 4)
    generator = np.random.default_rng(require_integer("seed", seed, 0))
    draws = generator.standard_normal((n, 2))
    basis = np.linalg.qr(draws - draws.mean(axis=0))[0] * np.sqrt(n - 1)
    # The symmetric root, so that neither variable is favoured.
    along, across = np.sqrt((1 + rho) / 2), np.sqrt((1 - rho) / 2)
    x = basis @ [[along, along], [across, -across]]
    responses = x @ SLOPES + generator.standard_normal((REPEATS, n))

    inverse = np.linalg.inv(x.T @ x)
    estimates = responses @ x @ inverse
    explained = np.sum((estimates @ x.T) ** 2, axis=1)
    variance = (n * responses.var(axis=1) - explained) / (n - 3)
    student = estimates / np.sqrt(np.outer(variance, np.diag(inverse)))
    return Repetitions(
        x,
        responses,
        estimates,
        p_values=2 * special.stdtr(n - 3, -abs(student)),
        global_p_values=special.fdtrc(2, n - 3, explained / 2 / variance),
        vif=float(inverse[0, 0] * (n - 1)),
        true_std_error=float(np.sqrt(inverse[0, 0])),
    )
