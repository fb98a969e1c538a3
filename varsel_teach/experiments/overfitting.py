"""Ever larger models, scored on the rows that fitted them and on new ones."""

from dataclasses import dataclass

import numpy as np

from varsel_teach.data.simulation import simulate
from varsel_teach.errors import VarselError, require_integer

USEFUL = 3
VARIABLES = 25
NEW_ROWS = 2000


@dataclass(frozen=True)
class Predictions:
    """Row q of `predicted` comes from the model with the first q variables."""

    observed: np.ndarray
    predicted: np.ndarray

    @property
    def errors(self) -> np.ndarray:
        """Each model's mean squared error."""
        return np.mean((self.observed - self.predicted) ** 2, axis=1)


@dataclass(frozen=True)
class GrowingModels:
    fitted: Predictions
    new: Predictions
    noise_variance: float


def grow_models(n: int, sigma: float = 1.0, seed: int = 0) -> GrowingModels:
    """Fit 0, 1, … VARIABLES variables on n simulated rows; only the first USEFUL matter."""
    if require_integer("n", n) <= VARIABLES + 1:
        raise VarselError(f"Pour ajuster {VARIABLES} variables, n doit dépasser {VARIABLES + 1}.")
    data = simulate(n + NEW_ROWS, VARIABLES, coef=[1] * USEFUL, sigma=sigma, seed=seed)
    y = data["y"].to_numpy()
    matrix = np.column_stack([np.ones(len(y)), data.drop(columns="y")])
    predicted = np.array(
        [
            matrix[:, :width] @ np.linalg.lstsq(matrix[:n, :width], y[:n], rcond=None)[0]
            for width in range(1, VARIABLES + 2)
        ]
    )
    return GrowingModels(
        Predictions(y[:n], predicted[:, :n]), Predictions(y[n:], predicted[:, n:]), sigma**2
    )
