"""Exhaustive search: the best subsets of each size, exactly."""

from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import compress, count
from math import comb, log
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from varsel_teach.errors import VarselError, require_choice, require_integer
from varsel_teach.habits import in_french
from varsel_teach.models import criteria
from varsel_teach.models.design import Design, build_design
from varsel_teach.progress_bar import with_progress
from varsel_teach.result import Result
from varsel_teach.selection.path import redundancy_notes, redundant_terms

if TYPE_CHECKING:
    from varsel_teach.models.fitting import Fit
    from varsel_teach.selection.branch_and_bound import Records

MAX_TERMS = 60
MAX_GLM_TERMS = 30  # each model is a Newton fit
MAX_COLUMNS = 500
MAX_ROWS = 100_000  # of the result
MAX_UNPRUNED = 2_000_000  # models, when a saturated design leaves no bound to prune with
_QUASI = ("qaic", "qbic")
NODES_PER_CALL = 5_000  # between two chances to interrupt
# -1: larger is better
SCALES = {"rss": 1, "deviance": 1, "r2": -1, "adj_r2": -1, "cp": 1, "aic": 1, "bic": 1}


def _best_records(design: Design, nbest: int, nvmax: int, by_rank: bool) -> "Records":
    if not design.family.is_least_squares:
        from varsel_teach.selection.glm_subsets import likelihood_records

        return likelihood_records(design, nbest, nvmax, by_rank)

    from varsel_teach.selection import branch_and_bound as tree

    marginals = np.zeros(len(design.formula.terms), dtype=np.int64)
    for term, marginal in design.formula.hierarchy:
        marginals[term] |= 1 << marginal
    goal = tree.Goal(marginals, by_rank, nvmax, design.n - 2, design.compressed.exact_rss)
    records = tree.empty_records((design.matrix.shape[1] if by_rank else nvmax) + 1, nbest)
    records.rss[0, 0] = criteria.total_sum_of_squares(design)
    stack = tree.start(design.compressed.vectors, design.encoding.bounds)
    depth, useful = 0, nvmax
    for _ in with_progress(count(), f"Recherche exhaustive, lots de {NODES_PER_CALL} branches"):
        depth, useful = tree.advance(stack, depth, useful, records, goal, NODES_PER_CALL)
        if not depth:
            break
    return records


@cache  # making an index of text takes as long as a small search
def _header(*names: str) -> pd.Index:
    return pd.Index(names)


@dataclass(eq=False, repr=False)
class Subsets(Result):
    """Le résultat de `regsubsets`."""

    _view = "subsets"
    design: Design
    nvmax: int
    records: "Records"

    def _tabulate(self, records: "Records", with_null: bool = True) -> pd.DataFrame:
        design, labels, family = self.design, self.design.formula.labels, self.design.family
        found = np.isfinite(records.rss)
        found[0, 0] = with_null
        rss, sizes = records.rss[found], records.ranks[found] + 1
        terms = [
            tuple(compress(labels, bits))
            for bits in (records.masks[found, None] >> np.arange(len(labels)) & 1).tolist()
        ]
        scores = {family.deviance_column: rss}
        if family.is_least_squares:
            scores["r2"] = 1 - rss / criteria.total_sum_of_squares(design)
            scores["adj_r2"] = criteria.adjusted_r2(design).value(rss, sizes)
            variance = criteria.full_model_variance(design)
            scores["cp"] = criteria.mallows_cp(design, variance)(rss, sizes)
        unpenalised = criteria.penalised(design, 0)(rss, sizes)
        for name, k in (("aic", 2), ("bic", log(design.n))):
            scores[name] = unpenalised + k * sizes + family.full_scale_shift(design.weights, k)
        counts = np.array([len(subset) for subset in terms], dtype=int)
        columns = counts, np.fromiter(terms, object, len(terms)), *scores.values()
        table = pd.DataFrame(dict(enumerate(columns)), pd.RangeIndex(len(terms)), copy=False)
        table.columns = _header("size", "terms", *scores).copy()
        return table

    @property
    def scales(self) -> list[str]:
        """Les critères du tableau."""
        return list(self.table_with_null.columns[2:])

    @cached_property
    def table_with_null(self) -> pd.DataFrame:
        """`table`, précédée du modèle sans variable."""
        return self._tabulate(self.records)

    @cached_property
    def table(self) -> pd.DataFrame:
        """Une ligne par modèle : size, terms, rss, r2, adj_r2, cp, aic, bic.

        aic et bic sont ceux de `vt.aic` et `vt.bic`. Un GLM a deviance au lieu de rss, r2, adj_r2
        et cp.
        """
        return self._tabulate(self.records, with_null=False)

    @cached_property
    def _contender_records(self) -> "Records":
        if self.design.matrix.shape[1] == len(self.design.formula.terms):
            return self.records
        # With factors, the best RSS of a size can cost more coefficients than it is worth.
        return _best_records(self.design, 1, self.nvmax, by_rank=True)

    @cached_property
    def contenders(self) -> pd.DataFrame:
        """Des modèles parmi lesquels se trouve l'optimum de chaque critère."""
        records = self._contender_records
        return self.table_with_null if records is self.records else self._tabulate(records)

    @property
    def contender_sizes(self) -> np.ndarray:
        """Leur nombre de coefficients."""
        return self._contender_records.ranks[np.isfinite(self._contender_records.rss)] + 1

    def best(self, criterion: str = "bic") -> list[str]:
        """Les termes du meilleur de tous les modèles, modèle nul compris, pour ce critère."""
        scale = require_choice(
            "criterion",
            criterion,
            [*self.scales, *_QUASI] if not self.design.family.has_likelihood else self.scales,
        )
        scale = scale.removeprefix("q")
        losses = SCALES[scale] * self.contenders[scale].to_numpy()
        if np.isnan(losses).all():
            raise VarselError("Le Cp n'est pas défini : le modèle complet est saturé.")
        return list(self.contenders["terms"].iloc[int(losses.argmin())])

    def model(self, criterion: str = "bic") -> "Fit":
        """Le meilleur modèle pour ce critère, ajusté."""
        from varsel_teach.models.fitting import fit_design

        positions = self.design.formula.locate(self.best(criterion), "criterion")
        return fit_design(self.design.with_terms(positions))

    @cached_property
    def notes(self) -> tuple[str, ...]:
        """Lignes écartées et termes mis de côté ; dans un GLM, la dispersion du meilleur AIC."""
        own = () if self.design.family.is_least_squares else self.model("aic").notes
        return tuple(dict.fromkeys((*self.design.notes, *own)))


def _without_redundant_terms(design: Design) -> Design:
    aside = redundant_terms(design)
    kept = design.formula.with_marginals(
        t for t in range(len(design.formula.terms)) if t not in aside
    )
    if not (aside := [term for term in aside if term not in kept]):
        return design
    notes = (*design.notes, *redundancy_notes(design, aside))
    return replace(design.with_terms(sorted(kept)).for_search(), notes=notes)


def subsets_design(design: Design, nbest: int = 1, nvmax: int | None = None) -> Subsets:
    design, nbest = design.for_search(), require_integer("nbest", nbest)
    max_terms = MAX_TERMS if design.family.is_least_squares else MAX_GLM_TERMS
    n_terms, n_columns = len(design.formula.terms), design.matrix.shape[1]
    if n_terms > max_terms or n_columns > MAX_COLUMNS:
        raise VarselError(
            f"La recherche exhaustive est limitée à {max_terms} termes et {MAX_COLUMNS} colonnes ; "
            f"cette formule en a {n_terms} et {n_columns}. Utilisez step ou le Lasso (cv_lasso)."
        )
    design = _without_redundant_terms(design)
    if not (n_terms := len(design.formula.terms)):
        raise VarselError(" ".join(["La formule n'a aucun terme à sélectionner.", *design.notes]))
    largest = n_terms if nvmax is None else require_integer("nvmax", nvmax)
    largest = min(largest, n_terms, design.n - 2)
    per_size = [comb(n_terms, size) for size in range(1, largest + 1)]
    saturated = n_columns + 1 >= design.n and np.isnan(criteria.full_model_variance(design))
    if saturated and sum(per_size) > MAX_UNPRUNED // (1 if design.family.is_least_squares else 20):
        raise VarselError(
            f"Avec {n_columns + 1} coefficients pour {design.n} lignes, il faudrait essayer "
            f'{sum(per_size)} modèles. Réduisez nvmax, ou utilisez step(direction="forward") ou '
            "le Lasso (cv_lasso)."
        )
    if sum(min(nbest, models) for models in per_size) > MAX_ROWS:
        raise VarselError(f"Le tableau dépasserait {MAX_ROWS} modèles : réduisez nbest ou nvmax.")
    return Subsets(
        design, largest, _best_records(design, min(nbest, max(per_size)), largest, False)
    )


@in_french
def regsubsets(
    formula: str,
    data: pd.DataFrame,
    nbest: int = 1,
    nvmax: int | None = None,
    *,
    family: str = "gaussian",
    weights: Any = None,
) -> Subsets:
    """Recherche exhaustive : les `nbest` modèles de plus petite SCR, ou déviance, par taille.

    La taille est le nombre de termes, de 1 à `nvmax` (par défaut, tous). Un facteur entre en
    bloc, et une interaction seulement avec ses termes marginaux. Le résultat donne `table`,
    `best("bic")`, `model("bic")` et `plot("bic")`, pour r2, adj_r2, cp, aic ou bic.
    `family` et `weights` sont ceux de `glm`.
    """
    return subsets_design(build_design(formula, data, family, weights=weights), nbest, nvmax)
