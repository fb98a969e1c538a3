"""Terms to matrix columns: bases and their products, the same way for old and new rows."""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, pairwise, product
from math import prod

import numpy as np
import pandas as pd

from varsel_teach.errors import VarselError, quoted
from varsel_teach.models.bases import PLAIN, Basis
from varsel_teach.models.factors import Factor, Values
from varsel_teach.models.formula import Formula
from varsel_teach.models.source import Source, with_text_names
from varsel_teach.models.variables import Variable

MAX_COLUMNS = 50_000
MAX_CELLS = 400_000_000


@dataclass(frozen=True, eq=False)
class Encoding:
    formula: Formula
    bases: dict[Variable, Basis]  # of the variables that are not plain numbers
    # A search needs each term's columns to stay right when other terms leave.
    for_search: bool = False

    @cached_property
    def levels(self) -> dict[Variable, list[str]]:
        return {v: list(basis.levels) for v, basis in self.bases.items() if basis.levels}

    @cached_property
    def full(self) -> set[tuple[int, Variable]]:
        """The (term, factor) pairs that keep their reference level.

        R drops it when the rest of the term is part of an earlier term; without an intercept, the
        first factor keeps it.
        """
        terms, full = self.formula.terms, set()
        earlier: dict[Variable, list[frozenset[Variable]]] = defaultdict(list)
        needs_constant = not self.formula.intercept
        if not self.levels or (self.formula.intercept and max(map(len, terms)) == 1):
            return set()
        for position in sorted(range(len(terms)), key=lambda position: len(terms[position])):
            members = frozenset(term := terms[position])
            for factor in filter(self.levels.__contains__, term):
                rest = members - {factor}
                is_spanned = not rest or rest in self.formula.positions
                if not is_spanned and not self.for_search:
                    is_spanned = any(map(rest.issubset, earlier[next(iter(rest))]))
                if needs_constant or not is_spanned:
                    full.add((position, factor))
                needs_constant = False
            for variable in term:
                earlier[variable].append(members)
        return full

    def _suffixes(self, position: int) -> list[list[str]]:
        return [
            self.bases.get(variable, PLAIN).suffixes((position, variable) in self.full)
            for variable in self.formula.terms[position]
        ]

    @cached_property
    def bounds(self) -> np.ndarray:
        """Term t owns the columns from bounds[t] to bounds[t + 1]."""
        widths = [
            1 if self.bases.keys().isdisjoint(term) else prod(map(len, self._suffixes(position)))
            for position, term in enumerate(self.formula.terms)
        ]
        return np.array([0, *accumulate(widths)])

    @cached_property
    def column_names(self) -> list[str]:
        names = []
        for position, term in enumerate(self.formula.terms):
            # As in R, the first variable of an interaction varies fastest.
            for suffixes in product(*reversed(self._suffixes(position))):
                parts = zip(term, reversed(suffixes), strict=True)
                names.append(":".join(variable.label + suffix for variable, suffix in parts))
        return names

    def subset(self, terms: list[int]) -> "Encoding":
        formula = self.formula.subset(terms)
        bases = {v: self.bases[v] for v in formula.variables if v in self.bases}
        return replace(self, formula=formula, bases=bases, for_search=False)

    def _columns(self, position: int, variable: Variable, values: Values) -> np.ndarray:
        if variable not in self.bases and not isinstance(values, Factor):
            return values[None]
        try:
            return self.bases.get(variable, PLAIN).transform(
                values, (position, variable) in self.full
            )
        except VarselError as error:
            raise VarselError(f"Pour « {variable.label} », {error}") from None

    def matrix(self, values: dict[Variable, Values], n_rows: int) -> np.ndarray:
        bounds = self.bounds.tolist()
        if bounds[-1] > MAX_COLUMNS or bounds[-1] * n_rows > MAX_CELLS:
            raise VarselError(
                f"La formule engendre {bounds[-1]} colonnes sur {n_rows} lignes ; la limite est de "
                f"{MAX_COLUMNS} colonnes et de {MAX_CELLS // 10**6} millions de cases. Retirez des "
                "interactions, regroupez des modalités ou travaillez sur un échantillon."
            )
        transposed = np.empty((bounds[-1], n_rows))
        for position, (first, end) in enumerate(pairwise(bounds)):
            block = None
            for variable in self.formula.terms[position]:
                part = self._columns(position, variable, values[variable])
                block = part if block is None else (part[:, None] * block).reshape(-1, n_rows)
            transposed[first:end] = block
        return transposed.T

    def offset(self, source: Source) -> np.ndarray:
        total = np.zeros(len(source))
        for variable in self.formula.offsets:
            if isinstance(values := source.values(variable), Factor):
                raise VarselError(f"« {variable.label} » doit être numérique.")
            total += values
        return total

    def encode(self, data: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
        """The matrix and offset of new rows; NaN on those that have a missing value."""
        data, names = with_text_names(data)
        variables = [*self.formula.variables, *self.formula.offsets]
        needed = list(dict.fromkeys(name for variable in variables for name in variable.columns))
        if absent := sorted(set(needed) - set(names)):
            raise VarselError(f"Pour prédire, il manque aux nouvelles données : {quoted(absent)}.")
        source = Source(data, names, needed)
        rows = np.flatnonzero(
            ~np.any([np.zeros(len(data), bool), *source.missing().values()], axis=0)
        )
        matrix = np.full((len(data), self.bounds[-1]), np.nan, order="F")
        offset = np.full(len(data), np.nan)
        if len(rows):
            source = source.on_rows(rows)
            values = {variable: source.values(variable) for variable in self.formula.variables}
            matrix[rows], offset[rows] = self.matrix(values, len(rows)), self.offset(source)
        return matrix, offset
