"""The deviance of every model one move away from the current one."""

from functools import cache
from types import ModuleType
from typing import NamedTuple

import numpy as np

from varsel_teach.models.design import Design

MAY_ENTER, MAY_LEAVE = 1, 2  # the bits of a term's freedom
# Values this close differ by floating-point noise only: formula order decides.
TIE = 1e-12


@cache
def kernels() -> ModuleType:
    """numba takes a third of a second to import: only a search pays for it."""
    from varsel_teach.selection import moves

    return moves


class Scores(NamedTuple):
    size: int  # coefficients of the current model, intercept included
    deviance: float
    candidates: np.ndarray  # the terms that can enter or leave, in formula order
    changes: np.ndarray  # of the number of coefficients
    deviances: np.ndarray
    saturated: bool  # a term was left out because it would fit every point


class LeastSquaresScorer:
    """Keeps one QR up to date, and reads all candidates from it."""

    def __init__(self, design: Design, freedom: np.ndarray | None = None) -> None:
        """Without `freedom`, no term moves: only the model itself is scored."""
        self._design = design
        if freedom is None:
            freedom = np.zeros(len(design.formula.terms), dtype=np.int64)
        compressed = design.compressed
        self._missing = not design.formula.intercept  # the kernel counts one
        self._basis = np.empty(len(compressed.vectors), dtype=np.int64)
        self._state = (
            compressed.vectors.copy(),
            design.encoding.bounds,
            self._basis,
            freedom,
            design.formula.hierarchy_array,
            design.n + self._missing,
            compressed.exact_rss,
        )
        self._rank = 0

    @property
    def columns(self) -> np.ndarray:
        """The independent columns of the model last scored."""
        return self._basis[: self._rank]

    def score(self, terms: tuple[int, ...]) -> Scores:
        scores = Scores(*kernels().score_moves(*self._state, np.array(terms, np.int64), self._rank))
        self._rank = scores.size - 1
        return scores._replace(size=self._rank) if self._missing else scores


class LikelihoodScorer(LeastSquaresScorer):
    """Takes ranks from the QR, and fits each candidate by Newton, from its last known fit."""

    def __init__(self, design: Design, freedom: np.ndarray | None = None) -> None:
        from varsel_teach.models.likelihood import Likelihood

        super().__init__(design, freedom)
        self._likelihood = Likelihood(design)
        self._probe = LeastSquaresScorer(design)
        self._fits: dict[frozenset[int], tuple[np.ndarray, float]] = {}
        self._shifts: dict[int, np.ndarray] = {}

    def _columns(self, terms: tuple[int, ...]) -> np.ndarray:
        """The independent columns of a neighbouring model."""
        self._probe.score(terms)
        return self._probe.columns

    def score(self, terms: tuple[int, ...]) -> Scores:
        size, _, candidates, changes, deviances, saturated = super().score(terms)
        columns, current = self.columns, frozenset(terms)
        coefficients, deviance = self._fits.get(current) or self._likelihood.fit(columns)
        fits = {current: (coefficients, deviance)}
        bounds = self._design.encoding.bounds
        for index, term in enumerate(candidates.tolist()):
            first, end = bounds[term], bounds[term + 1]
            model = current ^ {term}
            if model in self._fits:
                fits[model] = self._fits[model]
            else:
                if changes[index] == end - first:
                    moved = np.concatenate((columns, np.arange(first, end)))
                elif changes[index] == first - end:
                    moved = columns[(columns < first) | (columns >= end)]
                else:  # some columns are aliased
                    moved = self._columns(tuple(t for t in (*terms, term) if t in model))
                # A move shifts the coefficients much as it did at the previous step.
                start = coefficients + self._shifts.get(term, 0)
                fits[model] = self._likelihood.fit(moved, start, coefficients)
            self._shifts[term] = fits[model][0] - coefficients
            deviances[index] = fits[model][1]
        self._fits = fits
        exact = exact_deviance(self._design)
        deviance, deviances = max(deviance, exact), np.maximum(deviances, exact)
        return Scores(size, deviance, candidates, changes, deviances, saturated)


def make_scorer(design: Design, freedom: np.ndarray | None = None) -> LeastSquaresScorer:
    return (LeastSquaresScorer if design.family.is_least_squares else LikelihoodScorer)(
        design, freedom
    )


def exact_deviance(design: Design) -> float:
    """Deviances are floored here, so that rounding noise never passes for a better fit."""
    return design.compressed.exact_rss if design.family.is_least_squares else 1e-8 * design.n
