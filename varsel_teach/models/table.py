"""Results that are a pandas table: English column names for code, French ones on screen."""

from collections.abc import Iterable
from typing import Any, Self

import pandas as pd

from varsel_teach.result import Result


class Tabular(Result):
    """Anything derived from one (a column, a sorted copy) is plain pandas again."""

    _view = "tabular"
    _metadata = ["_name", "title", "plotted", "notes", "headers"]  # noqa: RUF012 (pandas' hook)
    title: str
    plotted: str
    notes: tuple[str, ...]
    headers: dict[str, str]  # the French names of some columns or rows

    @classmethod
    def of(
        cls, values: Any, title: str, plotted: str, notes: Iterable[str], **headers: str
    ) -> Self:
        result = cls(values)  # type: ignore[call-arg]
        result.title, result.plotted, result.notes = title, plotted, tuple(notes)
        result.headers = headers
        return result


class ResultTable(Tabular, pd.DataFrame):
    """Un DataFrame qui s'affiche en français."""


class ResultSeries(Tabular, pd.Series):
    """Une Series qui s'affiche en français."""
