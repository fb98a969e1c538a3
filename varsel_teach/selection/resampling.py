"""`selection_frequency`: how often each term survives when the sample changes."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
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
from varsel_teach.habits import SPELLINGS, in_french
from varsel_teach.models.design import Design, build_design
from varsel_teach.result import Result
from varsel_teach.selection.folds import units_of
from varsel_teach.selection.methods import METHODS, Task, select
from varsel_teach.selection.parallel import run_all
from varsel_teach.selection.penalised import ConstantResponse

DEFAULT_THRESHOLD = 0.6
MAX_DRAWS = 200  # for one resample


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


def _draw_and_select(
    design: Design, units: np.ndarray, method: str, options: dict[str, Any], seed: Any
) -> tuple[int, ...]:
    """A sample with too few cases for the method is drawn again."""
    generator, count, halve = np.random.default_rng(seed), units.max() + 1, method == "stability"
    for _ in range(MAX_DRAWS):
        drawn = generator.choice(count, max(count // 2, 2) if halve else count, replace=not halve)
        # In order, a long table is copied five times faster.
        rows = np.repeat(np.arange(design.n), np.bincount(drawn, minlength=count)[units])
        if np.ptp(design.y[rows]) > 0:
            # Copies of one unit share a fold, or the held-out rows would also be trained on.
            task = Task(design.learnt_on(rows).with_rows(rows), units[rows])
            with suppress(ConstantResponse):
                return select(method, task, **options).positions
    raise VarselError(
        f"La réponse « {design.formula.response.label} » varie sur trop peu de lignes pour que "
        "l'on puisse rééchantillonner."
    )


def frequency_design(
    design: Design,
    method: str,
    n_resamples: int,
    n_jobs: int,
    seed: int,
    units: np.ndarray,
    **options: Any,
) -> SelectionFrequency:
    method = require_choice("method", method, ("step", "lasso", "stability"))
    known = list(METHODS[method].options)
    if unknown := [name for name in options if name not in known]:
        raise VarselError(
            f'method="{method}" n\'accepte pas {quoted(unknown)}, mais {quoted(known)}. '
            + SPELLINGS.get(unknown[0], "")
        )
    count = require_integer("n_resamples", n_resamples)
    seeds = np.random.SeedSequence(require_integer("seed", seed, 0)).spawn(count)
    draw = partial(_draw_and_select, design, units, method, options)
    selected = np.zeros((count, len(design.formula.terms)), dtype=bool)
    for row, terms in zip(selected, run_all(draw, seeds, "Tirages", n_jobs), strict=True):
        row[list(terms)] = True
    return SelectionFrequency(design, method, pd.DataFrame(selected, columns=design.formula.labels))


@in_french
def selection_frequency(
    formula: str,
    data: pd.DataFrame,
    method: str = "step",
    *,
    n_resamples: int = 200,
    family: str = "gaussian",
    weights: Any = None,
    groups: Any = None,
    n_jobs: int = 1,
    seed: int = 0,
    **options: Any,
) -> SelectionFrequency:
    """Refait la sélection sur des échantillons retirés au hasard, et compte les termes retenus.

    method="step" : `step` sur des échantillons bootstrap, avec ses options (criterion, direction…).
    method="lasso" : `cv_lasso` sur des échantillons bootstrap ; options rule ("1se"), alpha, keep.
    method="stability" : la sélection par stabilité ; les `q` premiers termes du chemin du Lasso
        (par défaut √(0,8 p)), sur des moitiés de l'échantillon ; options q, alpha, keep.

    `family` et `weights` sont ceux de `glm`. Avec `groups`, on tire des groupes entiers.
    Le résultat donne `frequencies`, `models`, `selections` et `stable(seuil)`.
    """
    design = build_design(formula, data, family, weights=weights, groups=groups)
    return frequency_design(
        design, method, n_resamples, n_jobs, seed, units_of(design, groups), **options
    )
