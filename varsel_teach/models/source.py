"""The columns of a user's table that a formula reads, on some of its rows."""

from collections.abc import Sequence
from copy import copy
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types

from varsel_teach.errors import VarselError, suggestion
from varsel_teach.models.factors import Values, as_factor
from varsel_teach.models.variables import Variable, quote

SHORT_TABLE = 10_000


def with_text_names(data: pd.DataFrame) -> tuple[pd.DataFrame, tuple[str, ...]]:
    if not isinstance(data, pd.DataFrame):
        raise VarselError(
            f"Les données doivent être un DataFrame de pandas, et non un {type(data).__name__}."
        )
    if data.columns.nlevels > 1:
        raise VarselError(
            "Les noms de colonnes ont plusieurs niveaux (MultiIndex). Donnez-leur un seul nom, par "
            'exemple : data.columns = ["_".join(map(str, name)) for name in data.columns].'
        )
    if data.columns.inferred_type != "string":
        data = data.rename(columns=str)
    return data, tuple(np.asarray(data.columns).tolist())


def per_row(data: pd.DataFrame, given: Any, argument: str) -> pd.Series:
    """From a column's name, or one value per row."""
    if isinstance(given, str):
        if given not in data:
            advice = suggestion(given, data.columns)
            raise VarselError(f"{argument} : la colonne « {given} » n'existe pas. {advice}")
        given = data[given]
    if np.ndim(given) != 1 or len(given) != len(data):
        raise VarselError(
            f"{argument} doit être le nom d'une colonne, ou donner une valeur à chacune des "
            f"{len(data)} lignes."
        )
    if not isinstance(given, pd.Series):
        return pd.Series(np.asarray(given), data.index)
    is_reordered = (
        given.index.is_unique and data.index.is_unique and given.index.isin(data.index).all()
    )
    return given.reindex(data.index) if is_reordered else given.set_axis(data.index)


class Source:
    def __init__(self, data: pd.DataFrame, names: Sequence[str], needed: Sequence[str]) -> None:
        self._data, self.needed = data, needed
        self._rows: np.ndarray | None = None  # all of them
        self._series: dict[str, pd.Series] = {}
        self._finite: dict[str, np.ndarray] = {}
        # Taking columns one by one from pandas is the main cost of a short table; a long one is
        # spared the copy.
        if len(data) < SHORT_TABLE:
            wanted = set(needed)
            positions = [
                position
                for position, (name, kind) in enumerate(
                    zip(names, data.dtypes.tolist(), strict=True)
                )
                if name in wanted and isinstance(kind, np.dtype) and kind.kind in "fiu"
            ]
            numbers = data if len(positions) == len(names) else data.take(positions, axis=1)
            block = numbers.to_numpy(dtype=float).T
            is_finite = np.isfinite(block).all(axis=1).tolist()
            found = zip(positions, block, is_finite, strict=True)
            self._finite = {names[position]: row for position, row, finite in found if finite}

    def __len__(self) -> int:
        return len(self._data if self._rows is None else self._rows)

    def on_rows(self, rows: np.ndarray) -> "Source":
        """`rows` are increasing positions in the table."""
        if len(rows) == len(self._data):
            return self
        part = copy(self)
        part._rows = rows
        return part

    def missing(self) -> dict[str, np.ndarray]:
        """For each column that has missing values, where they are."""
        masks = (
            (n, np.asarray(pd.isna(self._whole(n).array)))
            for n in self.needed
            if n not in self._finite
        )
        return {name: mask for name, mask in masks if mask.any()}

    def row_name(self, faulty: np.ndarray) -> object:
        position = int(np.argmax(faulty))
        return self._data.index[position if self._rows is None else self._rows[position]]

    def _whole(self, name: str) -> pd.Series:
        if name not in self._series:
            self._series[name] = self._data[name]
        return self._series[name]

    def series(self, name: str) -> pd.Series:
        return self._whole(name) if self._rows is None else self._whole(name).take(self._rows)

    def _column(self, name: str) -> np.ndarray:
        if (numbers := self._finite.get(name)) is not None:
            return numbers if self._rows is None else numbers[self._rows]
        series = self.series(name)
        if series.dtype == object:
            series = series.infer_objects()
        if types.is_numeric_dtype(series):
            return series.to_numpy(dtype=bool if types.is_bool_dtype(series) else float)
        if series.dtype.kind in "mM" or types.infer_dtype(series) in ("date", "datetime", "period"):
            raise VarselError(
                f"La colonne « {name} » contient des dates. Retirez-la de la formule "
                f"(« - {quote(name)} »), ou tirez-en d'abord un nombre (année, jours écoulés)."
            )
        return series.to_numpy(dtype=object)

    def values(self, variable: Variable) -> Values:
        """On rows that have no missing value."""
        if name := variable.bare_column:
            if name in self._finite:
                return self._column(name)
            if isinstance(
                (series := self.series(name)).dtype, pd.StringDtype | pd.CategoricalDtype
            ):
                return as_factor(series)
        values = variable.evaluate(self._column)
        if values.dtype == object:
            return as_factor(values)
        if not (is_finite := np.isfinite(values)).all():
            faulty = ~is_finite.reshape(-1, len(self)).all(axis=0)
            inputs = ", ".join(f"{n} = {self.series(n)[faulty].iloc[0]}" for n in variable.columns)
            raise VarselError(
                f"« {variable.label} » n'est pas un nombre fini à la ligne d'indice "
                f"{self.row_name(faulty)} ({inputs})."
            )
        return np.asarray(values)
