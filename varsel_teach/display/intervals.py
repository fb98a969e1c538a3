"""The views of `confint` and `effects`: a table, and a forest plot."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from varsel_teach.display.document import Document, notes, title
from varsel_teach.display.palette import BLUE, GREY
from varsel_teach.display.svg import span
from varsel_teach.display.tables import Table, number
from varsel_teach.models.intervals import Intervals

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_HEADERS = {"low": "Borne basse", "high": "Borne haute"}


def summary(result: Intervals) -> Document:
    table = Table(pd.DataFrame(result), headers=_HEADERS | result.headers, by_digits=True)
    return Document(title(result.title), table, *notes(result.notes))


def draw(result: Intervals) -> "Figure":
    from varsel_teach.display.figures import figure, literal

    table, is_ratio = pd.DataFrame(result), result.no_effect == 1
    low, high = table.drop(columns=["effect", "p_value"], errors="ignore").to_numpy().T
    centre = table["effect"].to_numpy() if "effect" in table else np.full(len(table), np.nan)
    rows = np.arange(len(table))
    height = 1.5 + 0.32 * len(rows) + 0.12 * len(result.notes)
    canvas, axes = figure(size=(8, height), notes=result.notes)
    # An infinite bound runs to the edge, and does not set it.
    with np.errstate(divide="ignore"):
        placed = [np.log(values) if is_ratio else values for values in (low, high, centre)]
    is_bounded = np.isfinite(placed[0]) & np.isfinite(placed[1])
    limits = span([0], placed[0], placed[1], placed[2][is_bounded])
    left, right = np.exp(np.clip(limits, -30, 30)) if is_ratio else limits
    axes.hlines(rows, low.clip(left, right), high.clip(left, right), color=BLUE, linewidth=2)
    axes.plot(centre, rows, "s", color=BLUE)
    axes.axvline(result.no_effect, color=GREY, linestyle=":")
    label = result.headers.get("effect", "Coefficient")
    if is_ratio:
        axes.set_xscale("log")
        steps = (
            (1, 1.2, 1.5, 2, 3, 5, 7)
            if right < 8 * left
            else (1, 2, 5)
            if right < 300 * left
            else (1,)
        )
        marks = [
            s * 10.0**power
            for power in range(-14, 14)
            for s in steps
            if left <= s * 10.0**power <= right
        ]
        marks = marks if len(marks) > 2 else np.linspace(left, right, 7)[1:-1].round(3).tolist()
        axes.set_xticks(marks, [f"{mark:g}" for mark in marks])
        axes.minorticks_off()
        label += " (échelle logarithmique)"
    axes.set(xlim=(left, right), ylim=(len(rows) - 0.5, -0.5), xlabel=label)
    axes.set_yticks(rows, [literal(name) for name in table.index])
    texts = [
        f"{number(c, 3)} [{number(a, 3)} ; {number(b, 3)}]"
        for c, a, b in zip(centre, low, high, strict=True)
    ]
    values = axes.secondary_yaxis("right")
    values.set_yticks(rows, texts, size=9)
    values.tick_params(length=0)
    values.spines["right"].set_visible(False)
    canvas.suptitle(literal(result.title), fontsize=11, wrap=True)
    return canvas
