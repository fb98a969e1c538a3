"""A variable that takes a few named values."""

import unicodedata
from typing import NamedTuple, TypeAlias

import numpy as np
import pandas as pd
from pandas.api import types


class Factor(NamedTuple):
    """Lighter than pandas' Categorical, whose set-up costs more than a whole search."""

    codes: np.ndarray
    levels: list[str]

    def recoded(self, levels: list[str]) -> "Factor":
        position = {name: rank for rank, name in enumerate(levels)}
        return Factor(np.array([position[name] for name in self.levels])[self.codes], levels)


Values: TypeAlias = np.ndarray | Factor  # an array holds floats or booleans


def level_name(level: object) -> str:
    return f"{level:.15g}" if isinstance(level, float) else str(level)


def _alphabetical(level: str) -> list[tuple[bool, str]]:
    """As R sorts in a French locale: symbols first, case and accents aside."""
    letters = unicodedata.normalize("NFD", level.casefold())
    return [(letter.isalnum(), letter) for letter in letters if not unicodedata.combining(letter)]


def as_factor(values: Values | pd.Series) -> Factor:
    """Levels as text: in a categorical's own order, else sorted."""
    if isinstance(values, Factor):
        return values
    series = values
    if isinstance(series, np.ndarray):
        series = pd.Series(series.astype(float) if series.dtype == bool else series)
    is_text = types.is_string_dtype(series) and not isinstance(series.dtype, pd.CategoricalDtype)
    codes, levels = pd.factorize(series.values, sort=not is_text)
    names = list(map(level_name, levels.tolist()))
    order = list(dict.fromkeys(names))
    if is_text:
        order.sort(key=lambda name: (_alphabetical(name), name))
    return Factor(codes, names).recoded(order)
