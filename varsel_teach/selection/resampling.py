"""`selection_frequency`: how often each term survives when the sample changes."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from inspect import signature
from typing import Any

import numpy as np
import pandas as pd

from varsel_teach.errors import (
    VarselError,
    quoted,
    require_between,
    require_choice,
    require_integer,
)
from varsel_teach.models.design import Design, build_design
from varsel_teach.result import Result
from varsel_teach.selection.folds import blocks
from varsel_teach.selection.lasso import RULES, cross_validate, path_design
from varsel_teach.selection.parallel import run_all
from varsel_teach.selection.penalised import PenalisedFit, make_penalty
from varsel_teach.selection.stepwise import step_design

DEFAULT_THRESHOLD = 0.6


@dataclass(eq=False, repr=False)
class SelectionFrequency(Result):
    """Le résultat de `selection_frequency`."""

    _view = "frequency"
    design: Design
    method: str
    selections: pd.DataFrame  # resamples × terms

    @property
    def notes(self) -> tuple[str, ...]:
        return self.design.notes

    @cached_property
    def frequencies(self) -> pd.Series:
        """Pour chaque terme, la part des tirages où il est retenu, par ordre décroissant."""
        return (
            self.selections.mean().sort_values(ascending=False, kind="stable").rename("frequency")
        )

    @cached_property
    def models(self) -> pd.DataFrame:
        """Les modèles obtenus (terms) et leur fréquence (frequency), le plus fréquent d'abord."""
        labels = self.selections.columns.to_numpy()
        counts = Counter(tuple(labels[row]) for row in self.selections.to_numpy()).most_common()
        shares = [(terms, count / len(self.selections)) for terms, count in counts]
        return pd.DataFrame(shares, columns=["terms", "frequency"])

    def stable(self, threshold: float = DEFAULT_THRESHOLD) -> list[str]:
        """Les termes dont la fréquence atteint le seuil."""
        threshold = require_between("threshold", threshold, 0, 1)
        return list(self.frequencies.index[self.frequencies >= threshold])

    def false_positive_bound(self, threshold: float = DEFAULT_THRESHOLD) -> float:
        """La borne de Meinshausen et Bühlmann sur le nombre moyen de faux positifs."""
        if self.method != "stability" or require_between("threshold", threshold, 0, 1) <= 0.5:
            raise VarselError('Cette borne demande method="stability" et un seuil supérieur à 0.5.')
        return float(self.frequencies.sum() ** 2 / (2 * threshold - 1) / len(self.frequencies))


def _by_step(design: Design, rows: np.ndarray, **options: Any) -> Any:
    sample = design.with_rows(np.sort(rows))  # in order, a long table is copied five times faster
    return list(step_design(sample, **options).steps[-1].positions)


def _by_lasso(
    design: Design, rows: np.ndarray, rule: str = "1se", alpha: float = 1, keep: Any = ()
) -> Any:
    # Copies of one row share a fold, or the held-out rows would also be trained on.
    path = path_design(design.with_rows(rows), make_penalty(design, alpha, keep))
    cv = cross_validate(path, blocks(rows, seed=0))
    return list(cv.positions(require_choice("rule", rule, RULES)))


def _by_first_entries(
    design: Design, rows: np.ndarray, q: int | None = None, alpha: float = 1, keep: Any = ()
) -> Any:
    count = len(design.formula.terms)
    q = max(1, int(np.sqrt(0.8 * count))) if q is None else require_integer("q", q)
    penalty = make_penalty(design, alpha, keep)
    widest = np.sort(np.diff(design.encoding.bounds))[-q:].sum()
    free = np.flatnonzero(penalty.factors[1:] == 0)
    solution = PenalisedFit(design, penalty, rows).solve(max_active=int(widest) + len(free))
    entered = solution.columns[solution.entry_order(design.matrix)]
    terms = dict.fromkeys(design.owners[entered[~np.isin(entered, free)]])
    return [*design.terms_of(free), *list(terms)[:q]]


_METHODS: dict[str, tuple[Callable[..., Any], Callable[..., Any]]] = {
    "step": (_by_step, step_design),  # the selector, and the function that names its options
    "lasso": (_by_lasso, _by_lasso),
    "stability": (_by_first_entries, _by_first_entries),
}


def _draw_and_select(
    design: Design, units: np.ndarray, select: Callable[..., Any], halve: bool, seed: Any
) -> Any:
    generator, count = np.random.default_rng(seed), units.max() + 1
    while True:  # ends: the response is not constant on the whole sample
        drawn = generator.choice(count, max(count // 2, 2) if halve else count, replace=not halve)
        rows = (
            drawn
            if count == design.n
            else np.repeat(np.arange(design.n), np.bincount(drawn, minlength=count)[units])
        )
        if np.ptp(design.y[rows]) > 0:
            return select(design, rows)


def frequency_design(
    design: Design,
    method: str,
    n_resamples: int,
    n_jobs: int,
    seed: int,
    units: np.ndarray,
    **options: Any,
) -> SelectionFrequency:
    method = require_choice("method", method, _METHODS)
    select, documented = _METHODS[method]
    known = [name for name in signature(documented).parameters if name not in ("design", "rows")]
    if unknown := [name for name in options if name not in known]:
        raise VarselError(
            f'method="{method}" n\'accepte pas {quoted(unknown)}, mais {quoted(known)}.'
        )
    count = require_integer("n_resamples", n_resamples)
    seeds = np.random.SeedSequence(require_integer("seed", seed, 0)).spawn(count)
    draw = partial(
        _draw_and_select, design, units, partial(select, **options), method == "stability"
    )
    selected = np.zeros((count, len(design.formula.terms)), dtype=bool)
    for row, terms in zip(selected, run_all(draw, seeds, "Tirages", n_jobs), strict=True):
        row[terms] = True
    return SelectionFrequency(design, method, pd.DataFrame(selected, columns=design.formula.labels))


def selection_frequency(
    formula: str,
    data: pd.DataFrame,
    method: str = "step",
    *,
    n_resamples: int = 200,
    family: str = "gaussian",
    n_jobs: int = 1,
    seed: int = 0,
    **options: Any,
) -> SelectionFrequency:
    """Refait la sélection sur des échantillons retirés au hasard, et compte les termes retenus.

    method="step" : `step` sur des échantillons bootstrap, avec ses options (criterion, direction…).
    method="lasso" : `cv_lasso` sur des échantillons bootstrap ; options rule ("1se"), alpha, keep.
    method="stability" : la sélection par stabilité ; les `q` premiers termes du chemin du Lasso
        (par défaut √(0,8 p)), sur des moitiés de l'échantillon ; options q, alpha, keep.

    Le résultat donne `frequencies`, `models`, `selections` et `stable(seuil)`.
    """
    design = build_design(formula, data, family)
    return frequency_design(
        design, method, n_resamples, n_jobs, seed, np.arange(design.n), **options
    )
