"""Terms to matrix columns: dummies and products, the same way for old and new rows."""

from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise, product
from math import prod

import numpy as np
import pandas as pd

from varsel_teach.errors import VarselError, quoted
from varsel_teach.models.columns import Factor, Values, as_factor, read_values
from varsel_teach.models.formula import Formula, Term
from varsel_teach.models.variables import Variable

MAX_COLUMNS = 50_000
MAX_CELLS = 400_000_000
FEW_CELLS = 5000


def with_text_names(data: pd.DataFrame) -> tuple[pd.DataFrame, tuple[str, ...]]:
    if not isinstance(data, pd.DataFrame):
        raise VarselError(
            f"Les données doivent être un DataFrame de pandas, et non un {type(data).__name__}."
        )
    if data.columns.inferred_type != "string":
        data = data.rename(columns=str)
    return data, tuple(np.asarray(data.columns).tolist())


def _column_types(table: pd.DataFrame) -> set[object]:
    # Listing the types costs a tenth of a small search. pandas returns a read-only view only for
    # a table that is one array already, hence of one type.
    rows, width = table.shape
    if width > 1 and rows * width <= FEW_CELLS and not (view := table.to_numpy()).flags.writeable:
        return {view.dtype}
    return set(table.dtypes)


def numeric_block(table: pd.DataFrame) -> np.ndarray | None:
    """The table as one array, if it holds nothing but finite numbers."""
    # By declared type: to_numpy alone would pass a categorical of integers for numbers.
    if not all(isinstance(kind, np.dtype) and kind.kind in "fiu" for kind in _column_types(table)):
        return None
    values = np.asarray(table.to_numpy(), dtype=float, order="F")
    return values if np.isfinite(values).all() else None


@dataclass(frozen=True, eq=False)
class Encoding:
    formula: Formula
    levels: dict[Variable, list[str]]

    def _dummies(self, term: Term, variable: Variable) -> range:
        """The reference level is left out when the rest of the term already spans it."""
        rest = frozenset(term) - {variable}
        count = len(self.levels[variable])
        return range(int(count > 1 and (not rest or rest in self.formula.positions)), count)

    @cached_property
    def bounds(self) -> np.ndarray:
        """Term t owns the columns from bounds[t] to bounds[t + 1]."""
        if not self.levels:
            return np.arange(len(self.formula.terms) + 1)
        widths = [
            prod(len(self._dummies(term, v)) for v in term if v in self.levels)
            for term in self.formula.terms
        ]
        return np.array([0, *accumulate(widths)])

    @cached_property
    def column_names(self) -> list[str]:
        if not self.levels:
            return self.formula.labels

        def parts(term: Term, variable: Variable) -> list[str]:
            if variable not in self.levels:
                return [variable.label]
            dummies = self._dummies(term, variable)
            prefix = "T." * dummies.start
            return [f"{variable.label}[{prefix}{self.levels[variable][i]}]" for i in dummies]

        # As in R, the first variable of an interaction varies fastest.
        return [
            ":".join(reversed(names))
            for term in self.formula.terms
            for names in product(*(parts(term, variable) for variable in reversed(term)))
        ]

    def check_size(self, n_rows: int) -> None:
        n_columns = int(self.bounds[-1])
        if n_columns > MAX_COLUMNS or n_columns * n_rows > MAX_CELLS:
            raise VarselError(
                f"La formule engendre {n_columns} colonnes sur {n_rows} lignes ; la limite est de "
                f"{MAX_COLUMNS} colonnes et de {MAX_CELLS // 10**6} millions de cases. Retirez des "
                "interactions, regroupez des modalités ou travaillez sur un échantillon."
            )

    def matrix(self, values: dict[Variable, Values], n_rows: int) -> np.ndarray:
        self.check_size(n_rows)
        transposed = np.empty((self.bounds[-1], n_rows))
        for term, span in zip(self.formula.terms, pairwise(self.bounds.tolist()), strict=True):
            block = None
            for variable in term:
                column = values[variable]
                if isinstance(column, Factor):
                    part = np.equal.outer(self._dummies(term, variable), column.codes)
                else:
                    part = column[None, :]
                block = part if block is None else (part[:, None] * block).reshape(-1, n_rows)
            transposed[slice(*span)] = block
        return transposed.T

    def offset(self, table: pd.DataFrame) -> np.ndarray:
        total = np.zeros(len(table))
        for variable in self.formula.offsets:
            values = read_values(variable, table)
            if not isinstance(values, np.ndarray):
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
        table = data[needed]
        if self.formula.plain and not self.levels and (block := numeric_block(table)) is not None:
            return block, np.zeros(len(data))
        complete = table.notna().all(axis=1).to_numpy()
        matrix = np.full((len(data), self.bounds[-1]), np.nan)
        offset = np.full(len(data), np.nan)
        if complete.any():
            table = table[complete]
            values = {v: self._like_training(v, table) for v in self.formula.variables}
            matrix[complete], offset[complete] = self.matrix(values, len(table)), self.offset(table)
        return matrix, offset

    def _like_training(self, variable: Variable, table: pd.DataFrame) -> Values:
        values = read_values(variable, table)
        if variable not in self.levels:
            if isinstance(values, Factor):
                raise VarselError(f"Dans les nouvelles données, « {variable.label} » est du texte.")
            return values
        factor = values if isinstance(values, Factor) else as_factor(pd.Series(values))
        if unknown := sorted(set(factor.levels) - set(self.levels[variable])):
            raise VarselError(
                f"« {variable.label} » prend une modalité absente des données d'ajustement : "
                f"{quoted(unknown)}. Le modèle n'a pas de coefficient pour elle."
            )
        return factor.recoded(self.levels[variable])
