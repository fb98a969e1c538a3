"""A formula applied to data: the rows that every candidate model shares, and their matrix."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from varsel_teach.errors import VarselError, counted
from varsel_teach.models.bases import PLAIN, learn_basis
from varsel_teach.models.columns import check_factor, check_implied_factor
from varsel_teach.models.compression import Compressed, compress
from varsel_teach.models.encoding import Encoding
from varsel_teach.models.factors import Factor, Values
from varsel_teach.models.families import Family, get_family
from varsel_teach.models.formula import Formula, parse_formula
from varsel_teach.models.response import Response, check_response, read_response, read_weights
from varsel_teach.models.source import Source, per_row, with_text_names
from varsel_teach.models.variables import Variable

MIN_ROWS = 3
SPARSE_FROM_ROWS, SPARSE_SHARE = 1000, 0.15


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
    prior: np.ndarray | None = None  # the user's weights
    trials: np.ndarray | None = None  # of cbind(successes, failures), whose ratio is y
    groups: np.ndarray | None = None  # a code for each row, when errors are clustered
    reserved: tuple[str, ...] = ()  # the columns that `.` leaves out

    @property
    def formula(self) -> Formula:
        return self.encoding.formula

    @property
    def n(self) -> int:
        return len(self.y)

    @property
    def is_weighted(self) -> bool:
        return self.prior is not None or self.trials is not None

    @cached_property
    def weights(self) -> np.ndarray:
        weights = np.ones(self.n)
        for factor in (self.prior, self.trials):
            weights = weights if factor is None else weights * factor
        return weights

    @property
    def sample_sizes(self) -> np.ndarray:
        """What each proportion is out of."""
        return self.weights if self.trials is None else self.trials

    @cached_property
    def data(self) -> pd.DataFrame:
        """The rows in use, with all their columns."""
        return self.given.take(self.kept)

    @cached_property
    def index(self) -> pd.Index:
        return self.given.index.take(self.kept)

    @cached_property
    def compressed(self) -> Compressed:
        weights = self.weights if self.is_weighted else None
        return compress(self.matrix, self.y - self.offset, weights, self.formula.intercept)

    @cached_property
    def owners(self) -> np.ndarray:
        """Each column's term."""
        return np.repeat(np.arange(len(self.formula.terms)), np.diff(self.encoding.bounds))

    @cached_property
    def sparse_part(self) -> tuple[np.ndarray, Any] | None:
        """The indicators of rare levels, and their CSR matrix; None if that would not pay."""
        if self.n < SPARSE_FROM_ROWS or not self.encoding.levels:
            return None
        from scipy.sparse import csr_array

        is_one = self.matrix.T == 1
        counts = np.count_nonzero(is_one, axis=1)
        is_indicator = counts == np.count_nonzero(self.matrix, axis=0)
        positions = np.flatnonzero(is_indicator & (counts <= SPARSE_SHARE * self.n))
        if 2 * len(positions) < len(counts):
            return None
        ranks, rows = np.divmod(np.flatnonzero(is_one[positions]), self.n)
        shape = self.n, len(positions)
        return positions, csr_array((np.ones(len(rows)), (rows, ranks)), shape=shape)

    def columns_of(self, terms: Iterable[int]) -> np.ndarray:
        bounds = self.encoding.bounds
        return np.array([c for t in terms for c in range(bounds[t], bounds[t + 1])], dtype=int)

    def terms_of(self, columns: np.ndarray) -> np.ndarray:
        return np.unique(self.owners[columns])

    def _encoded(self, encoding: Encoding) -> "Design":
        return replace(self, encoding=encoding, matrix=encoding.encode(self.data)[0])

    def with_terms(self, terms: Iterable[int]) -> "Design":
        """A smaller model on the same rows."""
        terms = list(terms)
        encoding, chosen = self.encoding.subset(terms), set(terms)
        before = {(term, factor) for term, factor in self.encoding.full if term in chosen}
        if {(terms[term], factor) for term, factor in encoding.full} != before:
            return self._encoded(encoding)  # a factor has lost the term that spanned its margin
        return replace(self, encoding=encoding, matrix=self.matrix[:, self.columns_of(terms)])

    def require_intercept(self) -> None:
        if not self.formula.intercept:
            raise VarselError(
                "La sélection et le Lasso gardent toujours la constante : retirez « - 1 » ou « 0 »."
            )

    def for_search(self) -> "Design":
        """The same, coded so that any admissible set of terms has the right columns."""
        self.require_intercept()
        encoding = Encoding(self.formula, self.encoding.bases, for_search=True)
        return self if encoding.full == self.encoding.full else self._encoded(encoding)

    def with_rows(self, rows: np.ndarray) -> "Design":
        per_row = ("y", "offset", "kept", "prior", "trials", "groups")
        arrays = ((name, getattr(self, name)) for name in per_row)
        parts = {name: array[rows] for name, array in arrays if array is not None}
        return replace(self, matrix=self.matrix.T.take(rows, axis=1).T, **parts)

    def learnt_on(self, rows: np.ndarray) -> "Design":
        """All the rows, in bases that have seen only these: what a fold has to use."""
        if not (fitted := [v for v, basis in self.encoding.bases.items() if basis.is_fitted]):
            return self
        data, names = with_text_names(self.given.take(self.kept[rows]))
        source = Source(data, names, self.formula.columns)
        bases = {variable: learn_basis(variable, source.values(variable)) for variable in fitted}
        return self._encoded(replace(self.encoding, bases=self.encoding.bases | bases))

    def with_formula(self, formula: str) -> "Design":
        """Another model of the same response, on those of these rows that it can use."""
        other = build_design(
            formula, self.data, self.family.name, self.reserved, False, self.prior, self.groups
        )
        return replace(other, notes=tuple(dict.fromkeys((*self.notes, *other.notes))))


def _complete_rows(missing: dict[str, np.ndarray], n_rows: int) -> tuple[np.ndarray, list[str]]:
    if not missing:
        return np.arange(n_rows), []
    kept = np.flatnonzero(~np.any(list(missing.values()), axis=0))
    counts = sorted(((name, mask.sum()) for name, mask in missing.items()), key=lambda c: -c[1])
    causes = ", ".join(f"{name} ({count})" for name, count in counts[:12])
    note = (
        f"{counted(n_rows - len(kept), 'ligne écartée')} sur {n_rows} pour cause de "
        f"valeurs manquantes dans : {causes}{', …' * (len(counts) > 12)}."
    )
    return kept, [note]


def _response_on(
    rows: np.ndarray, source: Source, formula: Formula, family: Family, notes: list[str]
) -> Response:
    if len(rows) < MIN_ROWS:
        shortage = f"Il faut au moins {MIN_ROWS} lignes complètes, et il y en a {len(rows)}."
        raise VarselError(" ".join([shortage, *notes]))
    return read_response(formula.response, source.on_rows(rows), family)


def _learn(formula: Formula, source: Source) -> tuple[Encoding, dict[Variable, Values]]:
    values, bases = {}, {}
    for variable in formula.variables:
        values[variable] = column = source.values(variable)
        if isinstance(column, Factor):
            check_factor(variable, column, source)
            if variable.label in formula.implied:
                check_implied_factor(variable.label, column)
        if (basis := learn_basis(variable, column)) is not PLAIN:
            bases[variable] = basis
    return Encoding(formula, bases), values


def build_design(
    formula: str,
    data: pd.DataFrame,
    family: str = "gaussian",
    reserved: tuple[str, ...] = (),
    pairwise: bool = False,
    weights: Any = None,
    groups: Any = None,
) -> Design:
    """`.` leaves out `reserved`, the weights and the groups; `pairwise` crosses simple terms."""
    if not isinstance(formula, str):
        raise VarselError('Le premier argument doit être une formule, par exemple "y ~ x1 + x2".')
    data, names = with_text_names(data)
    reserved += tuple(name for name in (weights, groups) if isinstance(name, str))
    parsed = parse_formula(formula, names, reserved)
    parsed, distribution = parsed.with_pairs() if pairwise else parsed, get_family(family)
    source = Source(data, names, parsed.columns)
    prior = None if weights is None else read_weights(per_row(data, weights, "weights"))
    codes = None if groups is None else pd.factorize(per_row(data, groups, "groups"))[0]
    gaps = (
        {}
        if prior is None
        else {weights if isinstance(weights, str) else "weights": np.isnan(prior)}
    )
    gaps |= {} if codes is None else {groups if isinstance(groups, str) else "groups": codes < 0}
    missing = source.missing() | {name: mask for name, mask in gaps.items() if mask.any()}

    kept, notes = _complete_rows(missing, len(data))
    response = _response_on(kept, source, parsed, distribution, notes)
    sizes = [
        size
        for size in (None if prior is None else prior[kept], response.trials)
        if size is not None
    ]
    if sizes and not (counts := np.all(sizes, axis=0)).all():
        notes.append(
            f"{counted(len(kept) - counts.sum(), 'ligne écartée')} : poids ou effectif nul."
        )
        response = _response_on(kept := kept[counts], source, parsed, distribution, notes)
    source = source.on_rows(kept)
    encoding, values = _learn(parsed, source)
    label = [data.attrs["label"]] if "label" in data.attrs else []
    design = Design(
        encoding,
        distribution,
        response.y,
        encoding.matrix(values, len(kept)),
        encoding.offset(source),
        data.copy(deep=False),  # results are lazy: copied on write, this shields them from edits
        kept,
        (*label, *notes, *response.notes),
        None if prior is None else prior[kept],
        response.trials,
        None if codes is None else codes[kept],
        reserved,
    )
    check_response(parsed.response.label, design.y, design.sample_sizes, source, distribution)
    return design
