"""A formula applied to data: the rows that every candidate model shares, and their matrix."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from varsel_teach.errors import VarselError, counted
from varsel_teach.models import columns
from varsel_teach.models.compression import Compressed, compress
from varsel_teach.models.encoding import Encoding, numeric_block, with_text_names
from varsel_teach.models.families import Family, get_family
from varsel_teach.models.formula import Formula, parse_formula

MIN_ROWS = 3


@dataclass(frozen=True, eq=False)
class Design:
    encoding: Encoding
    family: Family
    y: np.ndarray
    matrix: np.ndarray  # without the intercept
    offset: np.ndarray
    given: pd.DataFrame  # the user's table
    kept: np.ndarray  # the positions in it of the rows in use
    notes: tuple[str, ...]

    @property
    def formula(self) -> Formula:
        return self.encoding.formula

    @property
    def n(self) -> int:
        return len(self.y)

    @cached_property
    def data(self) -> pd.DataFrame:
        """The rows in use, with all their columns."""
        return self.given.take(self.kept)

    @cached_property
    def index(self) -> pd.Index:
        return self.given.index.take(self.kept)

    @cached_property
    def compressed(self) -> Compressed:
        return compress(self.matrix, self.y - self.offset)

    @cached_property
    def owners(self) -> np.ndarray:
        """Each column's term."""
        return np.repeat(np.arange(len(self.formula.terms)), np.diff(self.encoding.bounds))

    def columns_of(self, terms: Iterable[int]) -> np.ndarray:
        bounds = self.encoding.bounds
        return np.array([c for t in terms for c in range(bounds[t], bounds[t + 1])], dtype=int)

    def terms_of(self, columns: np.ndarray) -> np.ndarray:
        return np.unique(self.owners[columns])

    def with_terms(self, terms: Iterable[int]) -> "Design":
        """A smaller model on the same rows."""
        terms = list(terms)
        encoding = Encoding(self.formula.subset(terms), self.encoding.levels)
        matrix = self.matrix[:, self.columns_of(terms)]
        if matrix.shape[1] != encoding.bounds[-1]:  # an interaction lost a marginal term
            matrix = encoding.encode(self.data)[0]
        return replace(self, encoding=encoding, matrix=matrix)

    def with_rows(self, rows: np.ndarray) -> "Design":
        return replace(
            self,
            y=self.y[rows],
            matrix=self.matrix.T.take(rows, axis=1).T,
            offset=self.offset[rows],
            kept=self.kept[rows],
        )


def _complete_rows(table: pd.DataFrame) -> tuple[np.ndarray, list[str]]:
    missing = table.isna()
    kept = np.flatnonzero(~missing.to_numpy().any(axis=1))
    if len(kept) == len(table):
        return kept, []
    counts = missing.sum().loc[lambda count: count > 0].sort_values(ascending=False, kind="stable")
    causes = ", ".join(f"{name} ({count})" for name, count in counts.head(12).items())
    note = (
        f"{counted(len(table) - len(kept), 'ligne écartée')} sur {len(table)} pour cause de "
        f"valeurs manquantes dans : {causes}{', …' * (len(counts) > 12)}."
    )
    return kept, [note]


def _require_rows(count: int, notes: list[str]) -> None:
    if count < MIN_ROWS:
        shortage = f"Il faut au moins {MIN_ROWS} lignes complètes, et il y en a {count}."
        raise VarselError(" ".join([shortage, *notes]))


def build_design(
    formula: str,
    data: pd.DataFrame,
    family: str = "gaussian",
    reserved: tuple[str, ...] = (),
    pairwise: bool = False,
) -> Design:
    """`.` leaves out the `reserved` columns; `pairwise` crosses all the simple terms."""
    if not isinstance(formula, str):
        raise VarselError('Le premier argument doit être une formule, par exemple "y ~ x1 + x2".')
    data, names = with_text_names(data)
    parsed = parse_formula(formula, names, reserved)
    if pairwise:
        parsed = parsed.with_pairs()
    distribution = get_family(family)
    label = [data.attrs["label"]] if "label" in data.attrs else []
    # Selecting columns is slow in pandas, even to select them all.
    table = data if len(names) == len(parsed.columns) else data[parsed.columns]

    if parsed.plain and (block := numeric_block(table)) is not None:
        if table is data and list(names) != parsed.columns:
            place = {name: position for position, name in enumerate(names)}
            block = block.T[[place[name] for name in parsed.columns]].T
        kept, notes = np.arange(len(table)), list[str]()
        _require_rows(len(kept), notes)
        encoding = Encoding(parsed, {})
        encoding.check_size(len(kept))
        y, matrix, offset = block[:, 0].copy(), block[:, 1:], np.zeros(len(kept))
    else:
        kept, notes = _complete_rows(table)
        _require_rows(len(kept), notes)
        if notes:
            table = table.take(kept)
        values = columns.read_all([parsed.response, *parsed.variables], table)
        y, coding = columns.read_response(
            parsed.response, values.pop(parsed.response), table, distribution
        )
        notes += coding
        factors = {v: f for v, f in values.items() if isinstance(f, columns.Factor)}
        for variable, factor in factors.items():
            columns.check_factor(variable, factor, table)
            if variable.label in parsed.implied:
                columns.check_implied_factor(variable.label, factor)
        encoding = Encoding(parsed, {v: factor.levels for v, factor in factors.items()})
        matrix, offset = encoding.matrix(values, len(kept)), encoding.offset(table)
    columns.check_response(parsed.response.label, y, table.index, distribution)
    # Results are built lazily: a shallow copy, copied on write, shields them from later edits.
    snapshot = data.copy(deep=False)
    return Design(encoding, distribution, y, matrix, offset, snapshot, kept, (*label, *notes))
