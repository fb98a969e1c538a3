"""The tree search behind `regsubsets` outside the linear model, where each node is a Newton fit.

A node is a model whose first terms are fixed. Its j-th child fixes j more, and drops the next. A
model's deviance bounds those of its submodels, so most children are never fitted.
"""

from bisect import insort
from collections.abc import Iterator

import numpy as np

from varsel_teach.models.design import Design
from varsel_teach.models.likelihood import Likelihood
from varsel_teach.progress_bar import with_progress
from varsel_teach.selection.branch_and_bound import Records, empty_records
from varsel_teach.selection.scoring import LeastSquaresScorer, exact_deviance

SLACK = 1e-9  # per row: more than the fits' own error, so that no bound prunes by rounding
WORTH_ORDERING = 3  # free terms


class _Search:
    def __init__(self, design: Design, nbest: int, nvmax: int, by_rank: bool) -> None:
        self.design, self.nbest, self.nvmax, self.by_rank = design, nbest, nvmax, by_rank
        self.likelihood, self.probe = Likelihood(design), LeastSquaresScorer(design)
        self.is_aliased = len(design.compressed.independent) < design.matrix.shape[1]
        self.widths = np.diff(design.encoding.bounds).tolist()
        self.columns = [design.columns_of([term]).tolist() for term in range(len(self.widths))]
        rows = (design.matrix.shape[1] if by_rank else nvmax) + 1
        # By size or by rank: (deviance, terms, rank), best first.
        self.best: list[list[tuple[float, tuple[int, ...], int]]] = [[] for _ in range(rows)]
        self.to_beat = [np.inf] * rows

    def fit(self, terms: list[int], parent: np.ndarray | None) -> tuple[np.ndarray | None, float]:
        """A saturated model is no candidate, and bounds nothing."""
        columns = np.array([column for term in terms for column in self.columns[term]], dtype=int)
        if self.is_aliased:
            self.probe.score(tuple(terms))
            columns = self.probe.columns.copy()
        if len(columns) + 1 >= self.design.n:
            return None, 0.0
        coefficients, deviance = self.likelihood.fit(columns, parent, parent)
        deviance, chosen = max(deviance, exact_deviance(self.design)), set(terms)
        hierarchy = self.design.formula.hierarchy
        if len(terms) <= self.nvmax and all(m in chosen for t, m in hierarchy if t in chosen):
            self._record(deviance, tuple(sorted(terms)), len(columns))
        return coefficients, deviance

    def _record(self, deviance: float, terms: tuple[int, ...], rank: int) -> None:
        row = rank if self.by_rank else len(terms)
        best = self.best[row]
        if deviance <= self.to_beat[row] and all(terms != other for _, other, _ in best):
            insort(best, (deviance, terms, rank))
            del best[self.nbest :]
            if len(best) == self.nbest:
                self.to_beat[row] = best[-1][0]

    def is_promising(self, floor: float, fixed: list[int], most: int) -> bool:
        """Whether a model with these terms, `most` at most and this deviance could set a record."""
        if len(fixed) > min(most, self.nvmax):
            return False
        if self.by_rank:  # a model counts only if it beats every model of lower rank
            rank = 0 if self.is_aliased else sum(self.widths[term] for term in fixed)
            to_beat = min(self.to_beat[: rank + 1])
        else:
            to_beat = max(self.to_beat[len(fixed) : most + 1])
        return floor <= to_beat + SLACK * self.design.n

    def strongest_first(
        self, terms: list[int], free: list[int], coefficients: np.ndarray
    ) -> list[int]:
        """By Wald's statistics. The order changes the work, never the answer."""
        rows = np.array([0, *(c + 1 for term in terms for c in self.columns[term])])
        vectors = self.likelihood.vectors[rows]
        information = (vectors * self.likelihood.information(coefficients)) @ vectors.T
        information.flat[:: len(rows) + 1] += 1e-9 * information.diagonal() + 1e-100
        statistics = np.zeros(len(coefficients))
        statistics[rows] = coefficients[rows] ** 2 / np.linalg.inv(information).diagonal()
        strengths = np.bincount(self.design.owners, statistics[1:]).tolist()
        return sorted(free, key=strengths.__getitem__, reverse=True)

    def visit(self, fixed: list[int], free: list[int], parent: np.ndarray | None) -> Iterator[None]:
        """Yields once per node."""
        terms = fixed + free
        coefficients, deviance = self.fit(terms, parent)
        yield
        if not self.is_promising(deviance, fixed, len(terms) - 1):
            return
        if len(free) >= WORTH_ORDERING and coefficients is not None:
            free = self.strongest_first(terms, free, coefficients)
        if len(terms) == len(self.widths):  # good first records prune the most
            for count in range(min(len(free), self.nvmax + 1)):
                self.fit(free[:count], coefficients)
        hierarchy = self.design.formula.hierarchy
        for j in reversed(range(len(free))):
            orphans = {term for term, marginal in hierarchy if marginal == free[j]}
            kept, rest = fixed + free[:j], [term for term in free[j + 1 :] if term not in orphans]
            if orphans.isdisjoint(kept) and self.is_promising(
                deviance, kept, len(kept) + len(rest)
            ):
                yield from self.visit(kept, rest, coefficients)


def likelihood_records(design: Design, nbest: int, nvmax: int, by_rank: bool) -> Records:
    search = _Search(design, nbest, nvmax, by_rank)
    nodes = search.visit([], list(range(len(design.formula.terms))), None)
    for _ in with_progress(nodes, "Recherche exhaustive, modèles ajustés"):
        pass
    records = empty_records(len(search.best), nbest)
    for row, best in enumerate(search.best):
        for place, (deviance, terms, rank) in enumerate(best):
            records.rss[row, place], records.ranks[row, place] = deviance, rank
            records.masks[row, place] = sum(1 << term for term in terms)
    return records
