"""Maximum-likelihood fits on any subset of a design's columns."""

from collections.abc import Iterator

import numpy as np

from varsel_teach.errors import VarselError
from varsel_teach.models.design import Design
from varsel_teach.models.families import Family
from varsel_teach.models.newton import Sample, newton

MAX_ROUNDS = 50  # between the coefficients and the family's shape


def null_fit(
    family: Family, y: np.ndarray, offset: np.ndarray, weights: np.ndarray
) -> tuple[float, float]:
    """The intercept alone, and its loss."""
    sample = Sample(family.code, family.shape, y, weights, offset)
    guess = np.array([family.start(y, offset, weights)])
    found, loss, _ = newton(*sample, np.ones((1, len(y))), guess, np.inf)
    return float(found[0]), loss


class Likelihood:
    """Works on centred, scaled columns. Row 0 of `vectors` is the intercept, or else zero."""

    def __init__(self, design: Design) -> None:
        self.design = design
        compressed = design.compressed
        self.vectors = np.empty((design.matrix.shape[1] + 1, design.n))
        self.vectors[0] = design.formula.intercept
        np.subtract(design.matrix.T, compressed.means[:-1, None], out=self.vectors[1:])
        self.vectors[1:] /= compressed.norms[:, None]
        self.iterations = 0  # of the last fit
        self._use(design.family)
        self.null_start, self._null_loss = np.zeros(len(self.vectors)), np.inf
        if design.formula.intercept:
            null = null_fit(design.family, design.y, design.offset, design.weights)
            self.null_start[0], self._null_loss = null

    def _use(self, family: Family) -> None:
        design = self.design
        self.family = family  # with the shape of the last fit
        self.sample = Sample(family.code, family.shape, design.y, design.weights, design.offset)
        self._saturated_loss = family.saturated_loss(design.y, design.weights)

    def _ceiling(self) -> float:
        """The loss of the null start: a guess that does worse is not worth following."""
        if self.family is self.design.family:
            return self._null_loss
        return float(newton(*self.sample, self.vectors[:1], self.null_start[:1], -np.inf)[1])

    def _starts(
        self, rows: np.ndarray, start: np.ndarray | None, neighbour: np.ndarray | None
    ) -> Iterator[tuple[np.ndarray, float]]:
        """Guesses, cheapest first, each with its ceiling."""
        if start is not None:
            yield start[rows], self._ceiling()
        if neighbour is not None:
            # Under separation, large coefficients cancel out, and stop doing so once a column
            # goes. The neighbour's predictor is still sound: regress it on these columns.
            weighted = self.vectors[rows] * np.maximum(self.information(neighbour), 1e-4)
            gram = weighted @ self.vectors[rows].T
            gram[np.diag_indices_from(gram)] += 1e-12 * gram.diagonal() + 1e-300
            yield np.linalg.solve(gram, weighted @ (neighbour @ self.vectors)), self._ceiling()
        yield self.null_start[rows], np.inf

    def _maximise(
        self, rows: np.ndarray, start: np.ndarray | None, neighbour: np.ndarray | None
    ) -> tuple[np.ndarray, float]:
        vectors = self.vectors[rows]
        for guess, ceiling in self._starts(rows, start, neighbour):
            found, loss, self.iterations = newton(*self.sample, vectors, guess, ceiling)
            if self.iterations:
                coefficients = np.zeros(len(self.vectors))
                coefficients[rows] = found
                return coefficients, max(loss - self._saturated_loss, 0.0)
        raise VarselError(
            "L'ajustement n'a pas convergé : cherchez des valeurs extrêmes dans la réponse, dans "
            "les variables ou dans l'offset (qui doit être un logarithme)."
        )

    def fit(
        self,
        columns: np.ndarray,
        start: np.ndarray | None = None,
        neighbour: np.ndarray | None = None,
    ) -> tuple[np.ndarray, float]:
        """Coefficients (zero outside `columns`, which are independent) and the deviance."""
        design, rows = self.design, np.concatenate(([0], columns + 1))
        coefficients, deviance = self._maximise(rows, start, neighbour)
        for _ in range(MAX_ROUNDS * self.family.has_shape):
            shape = self.family.shape
            self._use(self.family.tuned(design.y, self.means(coefficients), design.weights))
            coefficients, deviance = self._maximise(rows, coefficients, None)
            if abs(self.family.shape / shape - 1) < 1e-4:
                break
        return coefficients, deviance

    def means(self, coefficients: np.ndarray) -> np.ndarray:
        return self.family.mean(self.design.offset + coefficients @ self.vectors)

    def information(self, coefficients: np.ndarray) -> np.ndarray:
        return self.design.weights * self.family.information(self.means(coefficients))
