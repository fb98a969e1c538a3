"""The views of results that are one table: anova, add1, drop1, vif."""

from typing import TYPE_CHECKING

import pandas as pd

from varsel_teach.display.document import Document, notes, title
from varsel_teach.display.tables import HEADERS, Table
from varsel_teach.models.table import ResultSeries, ResultTable

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def summary(result: ResultTable | ResultSeries) -> Document:
    headers = result.headers | ({"gain": "Somme des carrés"} if "rss" in result else {})
    frame = pd.DataFrame(result).rename(result.headers)
    if "chi2" in frame:  # which is the gain itself
        frame = frame.drop(columns="gain")
    table = Table(frame, headers=headers)
    return Document(title(result.title), table, *notes(result.notes))


def draw(result: ResultTable | ResultSeries) -> "Figure":
    from varsel_teach.display.figures import figure, literal

    values = pd.DataFrame(result).rename(result.headers)[result.plotted]
    canvas, axes = figure(size=(7, 1.5 + 0.3 * len(values)), notes=result.notes)
    axes.plot(values.to_numpy(), range(len(values)), "o")
    axes.set_yticks(range(len(values)), [literal(name) for name in values.index])
    axes.set_ylim(len(values) - 0.5, -0.5)
    axes.grid(axis="y", linestyle=":")
    axes.set_xlabel((HEADERS | result.headers).get(result.plotted, result.plotted))
    canvas.suptitle(literal(result.title), fontsize=11, wrap=True)
    return canvas
