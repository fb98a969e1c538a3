"""A support vector machine on a simulated plane, with what it takes to draw its margin."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.svm import SVC

from varsel_teach.errors import require_between, require_choice

CLOUDS = ("deux groupes", "anneau")
KERNELS: dict[str, dict[str, Any]] = {
    "linéaire": {"kernel": "linear"},
    "polynôme de degré 2": {"kernel": "poly", "degree": 2, "gamma": 1, "coef0": 1},
    "gaussien, γ = 0.5": {"kernel": "rbf", "gamma": 0.5},
    "gaussien, γ = 10": {"kernel": "rbf", "gamma": 10},
}
COSTS = (0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 100.0, 1000.0)
TRAINING_ROWS, TEST_ROWS = 60, 2000
AXIS = np.linspace(-3.5, 3.5, 57)


def cloud(shape: str, n: int = TRAINING_ROWS, seed: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """Simule `n` points du plan et leurs classes, −1 ou +1 : « deux groupes » ou « anneau »."""
    shape = require_choice("shape", shape, CLOUDS)
    generator = np.random.default_rng(seed)
    labels = np.resize([-1, 1], n)
    noise = generator.normal(size=(n, 2))
    if shape == "deux groupes":
        return 0.8 * noise + np.outer(labels, [0.8, 0.6]), labels
    angles = generator.uniform(0, 2 * np.pi, n)
    ring = 2 * np.column_stack([np.cos(angles), np.sin(angles)]) + 0.4 * noise
    return np.where(labels[:, None] > 0, ring, 0.65 * noise), labels


@dataclass(frozen=True, eq=False)
class Separation:
    points: np.ndarray
    labels: np.ndarray
    support: np.ndarray  # row numbers
    surface: np.ndarray  # the decision function on AXIS × AXIS, one row per ordinate
    width: float | None  # only a linear kernel's margin has a width in the plane
    training_error: float
    test_error: float


def separate(shape: str, kernel: str, cost: float) -> Separation:
    settings = KERNELS[require_choice("kernel", kernel, KERNELS)]
    cost = require_between("C", cost, COSTS[0], COSTS[-1])
    points, labels = cloud(shape)
    machine = SVC(C=cost, **settings).fit(points, labels)
    grid = np.stack(np.meshgrid(AXIS, AXIS), axis=-1)
    return Separation(
        points,
        labels,
        machine.support_,
        machine.decision_function(grid.reshape(-1, 2)).reshape(grid.shape[:2]),
        float(2 / np.linalg.norm(machine.coef_)) if machine.kernel == "linear" else None,
        1 - machine.score(points, labels),
        1 - machine.score(*cloud(shape, TEST_ROWS, seed=1)),
    )
