"""The deviance of every model one move away from the current one."""

from typing import NamedTuple

import numpy as np

from varsel_teach.models.design import Design


class Scores(NamedTuple):
    size: int  # coefficients of the current model, intercept included
    deviance: float
    deviances: np.ndarray  # one per candidate term
    changes: np.ndarray  # of the number of coefficients


class LeastSquaresScorer:
    """Keeps one QR up to date, and reads all candidates from it."""

    def __init__(self, design: Design) -> None:
        from varsel_teach.selection.orthogonal import score_moves

        self._score_moves = score_moves
        self._design = design
        self._vectors = design.compressed.vectors.copy()
        self._basis = np.empty(len(self._vectors), dtype=np.int64)
        self._rank = 0

    @property
    def columns(self) -> np.ndarray:
        """The independent columns of the model last scored."""
        return self._basis[: self._rank]

    def score(self, terms: tuple[int, ...], candidates: np.ndarray) -> Scores:
        self._rank, rss, moved_rss, changes = self._score_moves(
            self._vectors,
            self._design.encoding.bounds,
            np.array(terms, dtype=np.int64),
            self._basis,
            self._rank,
            candidates,
            self._design.compressed.exact_rss,
        )
        return Scores(self._rank + 1, rss, moved_rss, changes)


class LikelihoodScorer(LeastSquaresScorer):
    """Takes ranks from the QR, and fits each candidate by Newton, from its last known fit."""

    def __init__(self, design: Design) -> None:
        from varsel_teach.models.likelihood import Likelihood

        super().__init__(design)
        self._likelihood = Likelihood(design)
        self._probe = LeastSquaresScorer(design)
        self._fits: dict[frozenset[int], tuple[np.ndarray, float]] = {}
        self._shifts: dict[int, np.ndarray] = {}

    def _columns(self, terms: tuple[int, ...]) -> np.ndarray:
        """The independent columns of a neighbouring model."""
        self._probe.score(terms, np.zeros(0, dtype=np.int64))
        return self._probe.columns

    def score(self, terms: tuple[int, ...], candidates: np.ndarray) -> Scores:
        size, _, deviances, changes = super().score(terms, candidates)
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
        return Scores(size, max(deviance, exact), np.maximum(deviances, exact), changes)


def make_scorer(design: Design) -> LeastSquaresScorer:
    return (LeastSquaresScorer if design.family.is_gaussian else LikelihoodScorer)(design)


def exact_deviance(design: Design) -> float:
    """Deviances are floored here, so that rounding noise never passes for a better fit."""
    return design.compressed.exact_rss if design.family.is_gaussian else 1e-8 * design.n
