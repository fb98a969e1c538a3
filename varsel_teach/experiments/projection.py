"""A two-variable cloud projected on every direction, scored as PCA, PLS and SIR would."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from varsel_teach.errors import require_choice

ROWS, SLICES = 150, 3
LONG_AXIS, SPREADS, NOISE = 20, (2.0, 0.8), 0.25
ANGLES = np.arange(181)
# The response depends on x₂ alone, which is far from the cloud's long axis.
LINKS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "droite": lambda x2: x2,
    "marche": np.sign,
    "parabole": np.square,
}


def direction(degrees: ArrayLike) -> np.ndarray:
    """A unit vector, or one column per angle."""
    radians = np.radians(degrees)
    return np.array([np.cos(radians), np.sin(radians)])


@dataclass(frozen=True, eq=False)
class Cloud:
    x: np.ndarray  # centred
    y: np.ndarray  # standardised

    @classmethod
    def simulate(cls, link: str, seed: int = 0) -> "Cloud":
        shape = LINKS[require_choice("link", link, LINKS)]
        generator = np.random.default_rng(seed)
        axes = direction([LONG_AXIS, LONG_AXIS + 90])
        half = generator.normal(size=(ROWS // 2, 2)) * SPREADS @ axes.T
        # Mirrored, so that an even link leaves no chance asymmetry for PLS and SIR to find.
        x = np.vstack([half, -half])
        y = shape(x[:, 1]) + NOISE * generator.normal(size=ROWS)
        return cls(x, (y - y.mean()) / y.std())

    @property
    def slices(self) -> np.ndarray:
        """Row numbers: one line per slice, from the smallest responses to the largest."""
        return np.argsort(self.y).reshape(SLICES, -1)

    def scores(self, degrees: ArrayLike) -> np.ndarray:
        return np.asarray(self.x @ direction(degrees))

    def slice_means(self, degrees: ArrayLike) -> np.ndarray:
        return np.asarray(self.scores(degrees)[self.slices].mean(axis=1))

    def criteria(self) -> pd.DataFrame:
        """By angle. Each is divided by its upper bound, so that a flat curve looks flat."""
        scores = self.scores(ANGLES)
        variance = scores.var(axis=0)
        return pd.DataFrame(
            {
                "ACP": variance / variance.max(),
                "PLS": np.abs(self.y @ scores) / len(self.y) / np.sqrt(variance.max()),
                "SIR": self.slice_means(ANGLES).var(axis=0) / variance,
            },
            index=ANGLES,
        )
