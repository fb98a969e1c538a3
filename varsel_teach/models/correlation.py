"""The columns of a table that have a correlation, and the test of each pair."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from pandas.api import types
from scipy import special

from varsel_teach.errors import VarselError, quoted
from varsel_teach.models.design import MIN_ROWS
from varsel_teach.models.source import with_text_names


@dataclass(frozen=True, eq=False)
class Measures:
    names: list[str]
    values: np.ndarray  # NaN where a value is missing or infinite
    notes: list[str]


def measures(data: pd.DataFrame) -> Measures:
    """The numeric columns that vary, with notes that name the others."""
    data, names = with_text_names(data)
    kept, columns, not_numeric, flat = [], [], [], []
    for name, (_, series) in zip(names, data.infer_objects().items(), strict=True):
        if not types.is_numeric_dtype(series) or types.is_complex_dtype(series):
            not_numeric.append(name)
            continue
        values = series.to_numpy(dtype=float, na_value=np.nan)
        finite = np.isfinite(values)
        if finite.any() and np.ptp(values[finite]) > 0:
            kept.append(name)
            columns.append(np.where(finite, values, np.nan))
        else:
            flat.append(name)
    reasons = {"non numérique": not_numeric, "constant ou vide": flat}
    notes = [f"Mis de côté ({why}) : {quoted(which)}." for why, which in reasons.items() if which]
    if len(kept) < 2:
        shortage = (
            f"Il faut au moins deux colonnes numériques qui varient, et il y en a {len(kept)}."
        )
        raise VarselError(" ".join([shortage, *notes]))
    matrix = np.column_stack(columns)
    if np.isnan(matrix).any():
        notes.append("Valeurs manquantes ou infinies : chaque paire utilise ses lignes complètes.")
    label = [data.attrs["label"]] if "label" in data.attrs else []
    return Measures(kept, matrix, [*label, *notes])


def correlation_tests(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Pearson's r and its two-sided p-value, pair by pair; NaN where a pair has too few rows."""
    present = np.isfinite(values).astype(float)
    df = np.maximum(present.T @ present - 2, 1)
    r = pd.DataFrame(values).corr(min_periods=MIN_ROWS).to_numpy().clip(-1, 1)
    # Student's tail, written so that |r| = 1 divides nothing by zero.
    return r, special.betainc(df / 2, 0.5, 1 - r**2)
