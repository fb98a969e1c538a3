"""The views of a double cross-validation."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from varsel_teach.display.document import Document, Paragraph, notes, title
from varsel_teach.display.palette import ORANGE
from varsel_teach.display.tables import Table
from varsel_teach.selection.lasso import RULES
from varsel_teach.selection.lolo import LoloDcv

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MAX_TERMS_SHOWN = 25
METHOD_NAMES = {
    **{f"lolo_{rule}": f"LOLO-DCV, λ.{rule}" for rule in RULES},
    **{f"frequent_{rule}": f"Fréquentes, λ.{rule} (optimiste)" for rule in RULES},
    **{f"honest_{rule}": f"Fréquentes, λ.{rule} (honnête)" for rule in RULES},
    "expert": "Modèle des experts",
    "null": "Modèle nul",
}


def scores_table(result: LoloDcv) -> Table:
    """The best score that no held-out row has influenced is marked."""
    table = pd.DataFrame(result.table)
    fair = table["deviance"].mask(table.index.str.startswith("frequent"))
    return Table(table.rename(METHOD_NAMES), index="Méthode", marks={int(fair.argmin()): "winner"})


def summary(result: LoloDcv) -> Document:
    design = result.design
    lines = [
        f"Termes fréquents (seuil {result.threshold:g}) avec λ.{rule} : "
        f"{', '.join(result.frequent(rule)) or 'aucun'}"
        for rule in RULES
    ]
    if not design.family.is_least_squares:
        lines.insert(
            0, f"Toujours prédire 0 donnerait une part à ±0.5 de {np.mean(design.y == 0):.4f}."
        )
    return Document(
        title(
            f"Double validation croisée de {design.formula.response.label}, par {result.group_name}"
        ),
        Paragraph(
            f"{design.n} lignes, {len(result.levels)} niveaux, {design.matrix.shape[1]} colonnes"
        ),
        scores_table(result),
        *map(Paragraph, lines),
        *notes(result.notes),
    )


def draw(result: LoloDcv, rule: str = "1se") -> "Figure":
    from varsel_teach.display.figures import figure, literal

    presence = result.presence(rule)
    presence = presence.head(int(np.clip(presence.any(axis=1).sum(), 1, MAX_TERMS_SHOWN)))
    canvas, axes = figure(size=(7.5, 2 + 0.2 * len(presence)), notes=result.notes)
    axes.pcolormesh(presence, cmap="Blues", vmin=-0.05, vmax=1.4, edgecolors="white", linewidth=0.5)
    axes.set_yticks(np.arange(len(presence)) + 0.5, map(literal, presence.index), size=9)
    levels = [literal(level) for level in result.levels]
    axes.set_xticks(np.arange(len(levels)) + 0.5, levels, size=8, rotation=90 * (len(levels) > 12))
    axes.axhline(len(result.frequent(rule)), color=ORANGE)
    axes.set(ylim=(len(presence), 0), xlabel=literal(f"Niveau écarté ({result.group_name})"))
    axes.set_title(
        f"Termes retenus avec λ.{rule} ; le trait marque le seuil {result.threshold:g}", fontsize=11
    )
    return canvas
