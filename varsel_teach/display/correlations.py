"""Every pair of variables at a glance: R's `pairs` and `corrplot.mixed`.

Each matrix is one set of axes: a panel per pair would take seconds to lay out.
"""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.collections import PatchCollection
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Circle

from varsel_teach.display.figures import figure, literal
from varsel_teach.display.palette import BLUE, GREY, ORANGE
from varsel_teach.display.svg import ticks
from varsel_teach.display.tables import STAR_LEVELS, stars
from varsel_teach.errors import VarselError
from varsel_teach.models.correlation import Measures, correlation_tests, measures

MAX_PAIRS_COLUMNS = 20
MAX_CORRPLOT_COLUMNS = 30
MAX_POINTS = 2000
MAX_NAME_LENGTH = 24
PADDING = 0.08  # of a cell, on each side of its points
COLOURS = LinearSegmentedColormap.from_list("correlation", [ORANGE, "white", BLUE])
# Beside a number, R's dot for 10 % would read as a decimal point.
_LEVELS = {mark: level for level, mark in STAR_LEVELS if mark != "."}


def _read(data: pd.DataFrame, limit: int) -> Measures:
    table = measures(data)
    if len(table.names) > limit:
        raise VarselError(
            f"Avec {len(table.names)} colonnes numériques, la figure serait illisible (limite : "
            f"{limit}). Choisissez-en quelques-unes, par exemple data[{table.names[:3]}]."
        )
    return table


def _wrapped(name: str) -> str:
    if len(name) > MAX_NAME_LENGTH:
        name = f"{name[: MAX_NAME_LENGTH - 1]}…"
    # The best place to cut is after a separator.
    lines = re.findall(r".{1,12}$|.{1,11}[ ._-]|.{12}", name)
    return "\n".join(line.strip() for line in lines)


def _grid(names: Sequence[str], notes: Sequence[str]) -> tuple[Figure, Any, float]:
    """Unit cells, row 0 on top, names on the diagonal; and a cell's side in points."""
    count = len(names)
    side = float(np.clip(0.6 * count + 1.6, 4.4, 13))
    canvas, axes = figure(size=(side + 1.2, side + 0.4), notes=notes)
    axes.set(xlim=(0, count), ylim=(count, 0), xticks=[], yticks=[])
    axes.spines[:].set_visible(False)
    for draw in (axes.hlines, axes.vlines):
        draw(range(count + 1), 0, count, color="#cccccc", linewidth=0.8, clip_on=False)
    cell = 66 * side / count
    for rank, name in enumerate(names):
        text = _wrapped(name)
        longest = max(map(len, text.split("\n")))
        size = min(12, 1.35 * cell / max(longest, 1))
        axes.text(rank + 0.5, rank + 0.5, literal(text), ha="center", va="center", size=size)
    return canvas, axes, cell


def pairs(data: pd.DataFrame) -> Figure:
    """Trace le nuage de points de chaque paire de colonnes, comme `pairs` ou `plot` dans R.

    Dans une case, l'abscisse est la variable de la colonne et l'ordonnée celle de la ligne. Les
    colonnes de texte et les colonnes constantes sont écartées, et la figure le dit.
    """
    table = _read(data, MAX_PAIRS_COLUMNS)
    values, notes = table.values, table.notes
    lows, highs = np.nanmin(values, axis=0), np.nanmax(values, axis=0)
    if len(values) > MAX_POINTS:
        notes = [*notes, f"{MAX_POINTS} lignes tirées au hasard sur {len(values)}."]
        values = np.random.default_rng(0).choice(values, MAX_POINTS, replace=False)
    canvas, axes, cell = _grid(table.names, notes)

    def inside(column: int, value: Any) -> Any:
        share = (value - lows[column]) / (highs[column] - lows[column])
        return PADDING + (1 - 2 * PADDING) * share

    count = len(table.names)
    for row, column in np.argwhere(~np.eye(count, dtype=bool)):
        x, y = column + inside(column, values[:, column]), row + 1 - inside(row, values[:, row])
        axes.plot(x, y, ".", color=BLUE, alpha=0.55, markersize=min(6, cell / 11), mew=0)
    marks = []
    for column in range(count):
        round_values = list(ticks((lows[column], highs[column])).items())
        ends = dict(round_values[:1] + round_values[-1:])
        marks += [(column, inside(column, value), label) for value, label in ends.items()]
    labels = [label for *_, label in marks]
    rotation = 90 if max(map(len, labels)) > 3 else 0
    axes.set_xticks([column + share for column, share, _ in marks], labels, rotation=rotation)
    axes.set_yticks([row + 1 - share for row, share, _ in marks], labels)
    axes.tick_params(labelsize=min(8, cell / 5), length=2, color=GREY)
    return canvas


def corrplot(data: pd.DataFrame) -> Figure:
    """Dessine la matrice des corrélations des données, comme `corrplot.mixed(cor(data))` dans R.

    Au-dessus de la diagonale, des disques d'aire proportionnelle à |r| ; au-dessous, les valeurs
    et les étoiles du test de corrélation. Chaque paire utilise ses lignes complètes ; « ? »
    signale une corrélation incalculable. Donnez les données, pas `data.corr()`.
    """
    table = _read(data, MAX_CORRPLOT_COLUMNS)
    if data.index.equals(data.columns) and np.allclose(np.diag(table.values), 1):
        raise VarselError(
            "corrplot attend les données, et non leur matrice de corrélation : les tests ont "
            "besoin du nombre de lignes. Retirez « .corr() »."
        )
    r, p_values = correlation_tests(table.values)
    canvas, axes, cell = _grid(table.names, table.notes)
    style = {"ha": "center", "va": "center", "size": min(12, cell / 3.4)}
    discs, shades = [], []
    for row, column in zip(*np.tril_indices_from(r, -1), strict=True):
        if np.isnan(value := r[row, column]):
            axes.text(column + 0.5, row + 0.5, "?", color=GREY, **style)
            continue
        discs.append(Circle((row + 0.5, column + 0.5), 0.46 * np.sqrt(abs(value))))
        shades.append(value)
        axes.text(column + 0.5, row + 0.5, f"{round(value, 2) + 0.0:.2f}", **style)
        if (mark := stars(p_values[row, column])) in _LEVELS:
            axes.text(column + 0.5, row + 0.8, mark, color=BLUE if value > 0 else ORANGE, **style)
    collection = PatchCollection(discs, cmap=COLOURS, edgecolor=GREY, linewidth=0.4)
    collection.set(array=shades, clim=(-1, 1))
    axes.add_collection(collection)
    axes.set_aspect("equal")
    canvas.colorbar(
        collection, ax=axes, label="Corrélation", shrink=0.85, ticks=[-1, -0.5, 0, 0.5, 1]
    )
    legend = "    ".join(f"{mark} p < {level:g}" for mark, level in _LEVELS.items())
    axes.set_xlabel(legend, fontsize=9)
    return canvas
