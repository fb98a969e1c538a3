"""Poisson and binomial fits on any subset of a design's columns."""

from collections.abc import Iterator

import numpy as np
from scipy import special

from varsel_teach.errors import VarselError
from varsel_teach.models.design import Design
from varsel_teach.models.families import POISSON, Family
from varsel_teach.models.newton import newton

SEPARATION_NOTE = (
    "Séparation : le modèle reproduit exactement certaines observations. Des coefficients tendent "
    "vers l'infini, et leurs erreurs types et p-valeurs n'ont pas de sens."
)


def null_fit(family: Family, y: np.ndarray, offset: np.ndarray) -> tuple[float, float]:
    """The intercept alone, and its loss."""
    if family is POISSON:
        guess = np.log(max(y.sum(), 1e-9) / np.exp(offset - offset.max()).sum()) - offset.max()
    else:
        guess = special.logit(y.mean().clip(1e-9, 1 - 1e-9)) - offset.mean()
    found, loss, _ = newton(family.code, np.ones((1, len(y))), y, offset, np.array([guess]), np.inf)
    return float(found[0]), loss


class Likelihood:
    """Works on centred, scaled columns; row 0 of `vectors` is the intercept."""

    def __init__(self, design: Design) -> None:
        self.design = design
        compressed = design.compressed
        self.vectors = np.ones((design.matrix.shape[1] + 1, design.n))
        self.vectors[1:] = ((design.matrix - compressed.means[:-1]) / compressed.norms).T
        self.iterations = 0  # of the last fit
        self._saturated_loss = design.family.saturated_loss(design.y)
        self.null_start = np.zeros(len(self.vectors))
        self.null_start[0], self._null_loss = null_fit(design.family, design.y, design.offset)

    def _starts(
        self, rows: np.ndarray, start: np.ndarray | None, neighbour: np.ndarray | None
    ) -> Iterator[tuple[np.ndarray, float]]:
        """Guesses, cheapest first, each with the loss above which it is not worth following."""
        if start is not None:
            yield start[rows], self._null_loss
        if neighbour is not None:
            # Under separation, large coefficients cancel out, and stop doing so once a column
            # goes. The neighbour's predictor is still sound: regress it on these columns.
            weighted = self.vectors[rows] * np.maximum(self.variances(neighbour), 1e-4)
            gram = weighted @ self.vectors[rows].T
            gram[np.diag_indices_from(gram)] *= 1 + 1e-12
            yield np.linalg.solve(gram, weighted @ (neighbour @ self.vectors)), self._null_loss
        yield self.null_start[rows], np.inf

    def fit(
        self,
        columns: np.ndarray,
        start: np.ndarray | None = None,
        neighbour: np.ndarray | None = None,
    ) -> tuple[np.ndarray, float]:
        """Coefficients (zero outside `columns`, which are independent) and the deviance."""
        design = self.design
        rows = np.concatenate(([0], columns + 1))
        for guess, ceiling in self._starts(rows, start, neighbour):
            found, loss, self.iterations = newton(
                design.family.code, self.vectors[rows], design.y, design.offset, guess, ceiling
            )
            if self.iterations:
                coefficients = np.zeros(len(self.vectors))
                coefficients[rows] = found
                return coefficients, max(loss - self._saturated_loss, 0.0)
        raise VarselError(
            "L'ajustement n'a pas convergé : cherchez des valeurs extrêmes dans la réponse, dans "
            "les variables ou dans l'offset (qui doit être un logarithme)."
        )

    def variances(self, coefficients: np.ndarray) -> np.ndarray:
        design = self.design
        mean = design.family.mean(design.offset + coefficients @ self.vectors)
        return mean if design.family is POISSON else mean * (1 - mean)

    def separated(self, coefficients: np.ndarray) -> bool:
        """Whether the maximum is at infinity: Newton would then keep moving the predictor."""
        design = self.design
        vectors = self.vectors[coefficients != 0]
        found = coefficients[coefficients != 0]
        further = newton(design.family.code, vectors, design.y, design.offset, found, np.inf)[0]
        saturated = self.variances(coefficients).max() < 1e-8
        return bool(saturated or np.abs((further - found) @ vectors).max(initial=0) > 0.1)
