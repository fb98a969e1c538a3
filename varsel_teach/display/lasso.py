"""The views of a Lasso path."""

from typing import TYPE_CHECKING

import numpy as np

from varsel_teach.display.document import Document, Paragraph, notes, title
from varsel_teach.display.palette import GREY
from varsel_teach.display.tables import Table
from varsel_teach.errors import counted
from varsel_teach.selection.lasso import LassoPath

if TYPE_CHECKING:
    from matplotlib.figure import Figure

NAMED_CURVES = 8
MAX_CURVES = 300


def heading(path: LassoPath) -> str:
    alpha, design = path.penalty.alpha, path.design
    method = {1.0: "Lasso", 0.0: "ridge"}.get(alpha, f"elastic net (alpha = {alpha:g})")
    size = f"n = {design.n}, {counted(design.matrix.shape[1], 'colonne')}"
    return (
        f"{design.family.model_name}, pénalité {method} : {design.formula.response.label} ({size})"
    )


def summary(path: LassoPath) -> Document:
    shown = np.unique(np.linspace(0, len(path.lambdas) - 1, 8).round().astype(int))
    blocks: list[Paragraph | Table] = [
        title(heading(path)),
        Table(path.table.iloc[shown], index=None),
    ]
    if path.penalty.alpha > 0 and (order := path.entry_order):
        blocks.append(
            Paragraph(f"Ordre d'entrée : {', '.join(order[:12])}{', …' * (len(order) > 12)}")
        )
    return Document(
        *blocks, *notes([f"Les {len(path.lambdas)} valeurs de λ sont dans .table.", *path.notes])
    )


def draw(path: LassoPath) -> "Figure":
    from varsel_teach.display.figures import figure, literal

    canvas, axes = figure(size=(7.8, 4.2), notes=path.notes)
    curves, order = path.standardised_coefs, path.entry_order[:MAX_CURVES]
    named = [axes.plot(path.lambdas, curves[name], linewidth=2)[0] for name in order[:NAMED_CURVES]]
    for name in order[NAMED_CURVES:]:
        axes.plot(path.lambdas, curves[name], color=GREY, linewidth=0.7, alpha=0.5, zorder=0)
    if named:
        canvas.legend(
            named,
            map(literal, order[:NAMED_CURVES]),
            loc="outside right center",
            frameon=False,
            fontsize=9,
        )
    axes.axhline(0, color="black", linewidth=0.6)
    axes.set(
        xscale="log",
        xlabel="λ",
        ylabel="Coefficient de la variable réduite",
        title="Chemin des coefficients",
    )
    return canvas
