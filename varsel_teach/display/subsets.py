"""The views of an exhaustive search: its table, and the black-and-white tile plot."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from varsel_teach.display.document import Document, Paragraph, notes, title
from varsel_teach.display.palette import ORANGE
from varsel_teach.display.tables import HEADERS, Table, format_column, model_name
from varsel_teach.errors import VarselError, require_choice
from varsel_teach.models.criteria import criterion_labels
from varsel_teach.selection.subsets import SCALES, Subsets

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MAX_ROWS_SHOWN = 60


def headers(subsets: Subsets) -> dict[str, str]:
    family = subsets.design.family
    labels = criterion_labels(family)
    return HEADERS | {"deviance": family.deviance_name, "aic": labels["AIC"], "bic": labels["BIC"]}


def defined_scales(subsets: Subsets) -> list[str]:
    return [scale for scale in subsets.scales if subsets.table_with_null[scale].notna().any()]


def require_scale(subsets: Subsets, scale: str) -> str:
    scale = require_choice("Le critère", scale, subsets.scales)
    if scale not in defined_scales(subsets):
        raise VarselError("Le Cp n'est pas défini : le modèle complet est saturé.")
    return scale


def ranked(models: pd.DataFrame, scale: str) -> pd.DataFrame:
    """Best first."""
    return models.sort_values(scale, ascending=SCALES[scale] > 0, kind="stable")


def with_winner(subsets: Subsets, scale: str) -> pd.DataFrame:
    """The winner, then the stored models: with factors, it need not be one of them."""
    winner = ranked(subsets.contenders, scale).head(1)
    return pd.concat([winner, subsets.table_with_null], ignore_index=True).drop_duplicates("terms")


def summary(subsets: Subsets) -> Document:
    table = subsets.table
    remarks = list(subsets.notes)
    if len(table) > MAX_ROWS_SHOWN:
        remarks.append(f"Meilleur modèle de chaque taille ; les {len(table)} sont dans .table.")
        table = table.drop_duplicates("size")
    response = subsets.design.formula.response.label
    winners = [
        Paragraph(f"Meilleur {headers(subsets)[scale]} : {model_name(subsets.best(scale))}")
        for scale in defined_scales(subsets)
        if scale not in ("rss", "deviance", "r2")  # these always pick the largest model
    ]
    return Document(
        title(f"Recherche exhaustive pour {response}, n = {subsets.design.n}"),
        Table(table, index=None, headers=headers(subsets)),
        *winners,
        *notes(remarks),
    )


def draw(subsets: Subsets, scale: str = "bic") -> "Figure":
    from matplotlib.patches import Rectangle

    from varsel_teach.display.figures import figure, literal

    scale = require_scale(subsets, scale)
    table = ranked(with_winner(subsets, scale), scale)
    # As in R, the model without variables has no row, unless it wins.
    table = table[(table["size"] > 0) | (np.arange(len(table)) == 0)]
    remarks = list(subsets.notes)
    if len(table) > MAX_ROWS_SHOWN:
        remarks.append(f"Les {MAX_ROWS_SHOWN} meilleurs modèles sur {len(table)}.")
        table = table.head(MAX_ROWS_SHOWN)
    labels = subsets.design.formula.labels
    present = np.array([[True, *(label in terms for label in labels)] for terms in table["terms"]])
    values = table[scale].to_numpy()
    darkness = 1 - 0.7 * np.abs(values - values[0]) / (np.ptp(values) or 1)
    size = max(6.2, 2.4 + 0.33 * len(labels)), 1.8 + 0.16 * len(table)
    canvas, axes = figure(size=size, notes=remarks)
    tiles = (present * darkness[:, None])[::-1]
    axes.pcolormesh(tiles, cmap="gray_r", vmin=0, vmax=1, edgecolors="white", linewidth=0.6)
    names = ["Constante", *map(literal, labels)]
    top_row = Rectangle((0, len(table) - 1), len(names), 1, fill=False, ec=ORANGE, lw=2)
    axes.add_patch(top_row).set_clip_on(False)
    crowded = len(names) * max(map(len, names)) > 60
    axes.set_xticks(np.arange(len(names)) + 0.5, names, rotation=90 * crowded)
    rows = np.arange(len(table)) + 0.5
    axes.set_yticks(rows, format_column(scale, table[scale])[::-1], size=9)
    axes.set_ylabel(headers(subsets)[scale])
    sizes = axes.secondary_yaxis("right", ylabel=HEADERS["size"])
    sizes.set_yticks(rows, table["size"].tolist()[::-1], size=9)
    axes.set_title(
        f"{headers(subsets)[scale]} : un modèle par ligne, le meilleur en haut", fontsize=11
    )
    return canvas
