"""The views of an exhaustive search: its table, and the black-and-white tile plot."""

from typing import TYPE_CHECKING

import numpy as np

from varsel_teach.display.document import Document, Paragraph, notes, title
from varsel_teach.display.tables import HEADERS, Table, format_column, model_name
from varsel_teach.errors import VarselError, require_choice
from varsel_teach.selection.subsets import SCALES, Subsets

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MAX_ROWS_SHOWN = 60


def summary(subsets: Subsets) -> Document:
    table = subsets.table
    remarks = list(subsets.notes)
    if len(table) > MAX_ROWS_SHOWN:
        remarks.append(f"Meilleur modèle de chaque taille ; les {len(table)} sont dans .table.")
        table = table.drop_duplicates("size")
    response = subsets.design.formula.response.label
    return Document(
        title(f"Recherche exhaustive pour {response}, n = {subsets.design.n}"),
        Table(table, index=None),
        Paragraph(f"Meilleur BIC : {model_name(subsets.best('bic'))}", "box"),
        *notes(remarks),
    )


def draw(subsets: Subsets, scale: str = "bic") -> "Figure":
    from varsel_teach.display.figures import figure, literal

    scale = require_choice("Le critère", scale, SCALES)
    if subsets.table[scale].isna().all():
        raise VarselError("Le Cp n'est pas défini : le modèle complet est saturé.")
    table = subsets.table.sort_values(scale, ascending=SCALES[scale] > 0, kind="stable")
    table = table.head(MAX_ROWS_SHOWN)
    labels = subsets.design.formula.labels
    present = np.array([[True, *(label in terms for label in labels)] for terms in table["terms"]])
    values = table[scale].to_numpy()
    darkness = 1 - 0.7 * np.abs(values - values[0]) / (np.ptp(values) or 1)
    size = max(5.5, 2 + 0.33 * len(labels)), 2.2 + 0.16 * len(table)
    canvas, axes = figure(size=size, notes=subsets.notes)
    tiles = (present * darkness[:, None])[::-1]
    axes.pcolormesh(tiles, cmap="gray_r", vmin=0, vmax=1, edgecolors="white", linewidth=0.6)
    names = ["Constante", *map(literal, labels)]
    axes.set_xticks(np.arange(len(names)) + 0.5, names, rotation=90 * (len(names) > 7))
    axes.set_yticks(np.arange(len(table)) + 0.5, format_column(scale, table[scale])[::-1], size=8)
    axes.set_ylabel(HEADERS[scale])
    axes.set_title(f"{HEADERS[scale]} : un modèle par ligne, le meilleur en haut", fontsize=11)
    return canvas
