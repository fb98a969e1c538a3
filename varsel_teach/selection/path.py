"""The history of a stepwise search, as plain data."""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import TYPE_CHECKING, Literal

import numpy as np
import pandas as pd

from varsel_teach.errors import quoted
from varsel_teach.models.criteria import Criterion, nested_test, statistic_name
from varsel_teach.models.design import Design
from varsel_teach.result import Result

if TYPE_CHECKING:
    from varsel_teach.models.fitting import Fit

NO_CHANGE = "<aucun>"
Stop = Literal["optimum", "exhausted", "exact", "saturated", "cycle"]


@dataclass(frozen=True)
class Rules:
    direction: str
    criterion: Criterion
    keep: tuple[int, ...] = ()
    alpha_in: float = 0.05
    alpha_out: float = 0.05

    @property
    def by_tests(self) -> bool:
        return self.criterion.name == "p_value"


@dataclass(eq=False)
class Step:
    """Une étape : le modèle courant, et tous les modèles à un mouvement de lui."""

    design: Design
    rules: Rules
    positions: tuple[int, ...]
    size: int
    deviance: float
    # One entry per candidate, in formula order.
    candidates: np.ndarray
    changes: np.ndarray
    deviances: np.ndarray
    saturated: bool
    chosen: int | None = None

    @property
    def value(self) -> float:
        """Le critère du modèle courant."""
        return float(self.rules.criterion.value(self.deviance, self.size))

    @cached_property
    def values(self) -> np.ndarray:
        """Le critère de chaque candidat."""
        return np.asarray(self.rules.criterion.value(self.deviances, self.size + self.changes))

    @property
    def terms(self) -> list[str]:
        """Les termes du modèle courant."""
        return [self.design.formula.labels[position] for position in self.positions]

    @property
    def formula(self) -> str:
        return str(self.design.formula.subset(self.positions))

    @property
    def move(self) -> str | None:
        """Le mouvement retenu, ou None à la dernière étape."""
        return None if self.chosen is None else self.label(self.chosen)

    def label(self, candidate: int) -> str:
        term = self.candidates[candidate]
        return f"{'-' if term in self.positions else '+'} {self.design.formula.labels[term]}"

    def after(self, candidate: int) -> tuple[int, ...]:
        term = int(self.candidates[candidate])
        if term in self.positions:
            return tuple(position for position in self.positions if position != term)
        return (*self.positions, term)

    @cached_property
    def tests(self) -> tuple[np.ndarray, np.ndarray]:
        if self.design.groups is not None:
            return self._robust_tests()
        larger_deviance = np.where(self.changes > 0, self.deviances, self.deviance)
        larger_size = self.size + np.maximum(self.changes, 0)
        gain = np.abs(self.deviances - self.deviance)
        return nested_test(self.design, gain, np.abs(self.changes), larger_deviance, larger_size)

    def _robust_tests(self) -> tuple[np.ndarray, np.ndarray]:
        from varsel_teach.models.estimation import estimate
        from varsel_teach.models.wald import wald_test

        design, tests = self.design, np.empty((2, len(self.candidates)))
        fitted = cache(lambda terms: estimate(design.with_terms(terms)))
        for candidate in range(len(self.candidates)):
            small, large = sorted((self.positions, self.after(candidate)), key=len)
            tests[:, candidate] = wald_test(
                fitted(large), design.matrix[:, design.columns_of(small)]
            )
        return tests[0], tests[1]

    @cached_property
    def unsorted_table(self) -> pd.DataFrame:
        columns = {
            "df": (np.nan, np.abs(self.changes)),
            "gain": (np.nan, np.abs(self.deviances - self.deviance)),
            self.design.family.deviance_column: (self.deviance, self.deviances),
            "value": (self.value, self.values),
            statistic_name(self.design): (np.nan, self.tests[0]),
            "p_value": (np.nan, self.tests[1]),
        }
        moves = [NO_CHANGE, *map(self.label, range(len(self.candidates)))]
        return pd.DataFrame({name: np.append(*pair) for name, pair in columns.items()}, index=moves)

    @cached_property
    def table(self) -> pd.DataFrame:
        """Les candidats, du meilleur au moins bon : df, gain, rss, value, F, p_value."""
        table = self.unsorted_table
        if self.rules.by_tests:
            # Above the no-change line are the moves that pass their threshold, removals first.
            p_values = np.nan_to_num(self.tests[1], nan=1.0)
            leaves = np.isin(self.candidates, self.positions)
            passes = np.where(
                leaves, p_values > self.rules.alpha_out, p_values < self.rules.alpha_in
            )
            ranks = np.append(0, np.where(passes, -1 - leaves, 1 + leaves))
            keys = [np.append(0, np.where(leaves, -p_values, p_values)), ranks]
        else:
            keys = [self.rules.criterion.sign * table["value"].to_numpy()]
        is_winner = table.index == (self.move or NO_CHANGE)
        return table.iloc[np.lexsort([*keys, ~is_winner])]


@dataclass(eq=False, repr=False)
class StepPath(Result):
    """Le résultat de `step` : le modèle retenu et toutes les étapes qui y mènent."""

    _view = "path"
    design: Design
    rules: Rules
    steps: list[Step]
    stop: Stop

    @property
    def terms(self) -> list[str]:
        """Les termes retenus, dans leur ordre d'entrée."""
        return self.steps[-1].terms

    @property
    def moves(self) -> list[str]:
        """Les mouvements, par exemple ["+ IL12", "- IL1"]."""
        return [move for step in self.steps if (move := step.move)]

    @property
    def value(self) -> float:
        """Le critère du modèle retenu, sur l'échelle de `step` (l'AIC avec criterion="p_value")."""
        return self.steps[-1].value

    @property
    def formula(self) -> str:
        """La formule du modèle retenu."""
        return self.steps[-1].formula

    @cached_property
    def model(self) -> "Fit":
        """Le modèle retenu, ajusté sur les lignes de la recherche."""
        from varsel_teach.models.fitting import fit_design

        return fit_design(self.design.with_terms(self.steps[-1].positions))

    @cached_property
    def notes(self) -> tuple[str, ...]:
        """Lignes écartées, termes mis de côté, arrêt anticipé."""
        design = self.design
        notes = [*design.notes, *redundancy_notes(design, redundant_terms(design))]
        if self.rules.direction == "forward" and len(self.steps[0].positions) == len(
            design.formula.terms
        ):
            notes.append(
                "La recherche ascendante part ici du modèle complet : elle n'a rien à ajouter. "
                'Partez du modèle nul (start="null"), ou descendez (direction="backward").'
            )
        if design.groups is not None and not self.rules.by_tests:
            notes.append(
                f"{self.rules.criterion.label} ignore les groupes ; les tests de "
                'criterion="p_value" en tiennent compte.'
            )
        if not design.family.is_least_squares or design.groups is not None:
            notes += [note for note in self.model.notes if note not in notes]
        return tuple(notes)


def redundant_terms(design: Design) -> list[int]:
    """Terms that add nothing to those before them; only constants and copies if p ≥ n."""
    vectors = design.compressed.vectors[:-1]
    columns = design.compressed.independent
    if len(columns) == len(vectors):
        return []
    if len(columns) >= design.n - 1:
        signs = np.sign(vectors @ np.cos(np.arange(vectors.shape[1])))
        columns = np.unique((vectors * signs[:, None]).round(9) + 0.0, axis=0, return_index=True)[1]
        columns = columns[vectors[columns].any(axis=1)]
    return np.setdiff1d(np.arange(len(design.formula.terms)), design.terms_of(columns)).tolist()


def redundancy_notes(design: Design, terms: list[int]) -> list[str]:
    if not terms:
        return []
    names = quoted(design.formula.labels[term] for term in terms)
    return [f"Mis de côté pour redondance (constant, ou combinaison d'autres termes) : {names}."]
