"""Useless variables lower the error on the fitted rows, and raise it on new ones."""

from typing import Any

from varsel_teach.data.bundled import LABEL_BY_NATURE
from varsel_teach.display.document import Paragraph, title
from varsel_teach.display.palette import BLUE, GREEN, GREY, ORANGE
from varsel_teach.display.svg import Chart, span
from varsel_teach.errors import counted, require_integer
from varsel_teach.experiments.overfitting import (
    NEW_ROWS,
    USEFUL,
    VARIABLES,
    GrowingModels,
    grow_models,
)
from varsel_teach.widgets.base import Explorer, button, menu, row, slider

SAMPLE_SIZES = (30, 50, 100, 500)
NOISE_LEVELS = {"faible (σ = 0.5)": 0.5, "moyen (σ = 1)": 1.0, "fort (σ = 2)": 2.0}
MAX_POINTS = 150
LEGEND = (("nouvelles lignes", ORANGE), ("lignes de l'ajustement", BLUE))


def error_curves(models: GrowingModels, size: int) -> str:
    """Drawn up to `size` only, so that the rest can be predicted."""
    # The margin keeps the orange curve under the legend.
    top = 1.45 * max(models.new.errors[: size + 1].max(), models.fitted.errors[0])
    chart = Chart(
        (-0.7, VARIABLES + 0.7),
        (0, top),
        "L'erreur selon la taille du modèle",
        "Variables dans le modèle",
        "Erreur quadratique moyenne",
        (420, 300),
    )
    chart.box((-0.7, USEFUL + 0.5), (0, top), GREEN, 0.12)
    chart.text((USEFUL - 0.2) / 2, top, "utiles", GREEN, shift=(0, 14), size=12)
    chart.horizontal(models.noise_variance)
    for rows, colour in ((models.fitted, BLUE), (models.new, ORANGE)):
        errors = rows.errors[: size + 1]
        chart.line(range(size + 1), errors, colour).points(size, errors[-1], colour, 5)
    return chart.legend([*LEGEND, ("pointillés : σ²", GREY)]).html()


def prediction_cloud(models: GrowingModels, size: int) -> str:
    # The same axes for every size, so that the cloud is seen to spread.
    limits = span(models.new.observed, margin=0.15)
    chart = Chart(
        limits, limits, "Les prédictions de ce modèle", "y observé", "y prédit", (340, 300)
    )
    chart.line(limits, limits, GREY, 1.3)
    for rows, colour, opacity in ((models.new, ORANGE, 0.45), (models.fitted, BLUE, 0.9)):
        shown = rows.observed[:MAX_POINTS], rows.predicted[size, :MAX_POINTS]
        chart.points(*shown, colour, opacity=opacity)
    return chart.html()


def reading(models: GrowingModels, size: int) -> Paragraph:
    fitted, new = models.fitted.errors, models.new.errors
    text = (
        f"Erreur : {fitted[size]:.2f} sur les lignes de l'ajustement, "
        f"{new[size]:.2f} sur de nouvelles lignes. "
    )
    if size < USEFUL:
        return Paragraph(f"{text}Il manque {counted(USEFUL - size, 'variable utile')}.", "box")
    if size == USEFUL:
        return Paragraph(f"{text}C'est le vrai modèle.", "box right")
    text += f"Le vrai modèle obtenait {fitted[USEFUL]:.2f} et {new[USEFUL]:.2f}."
    if new[size] > new[0]:
        return Paragraph(f"{text} Celui-ci prédit moins bien que la simple moyenne !", "box wrong")
    return Paragraph(text, "box")


class Overfitting(Explorer):
    """Le surapprentissage : ajoutez des variables inutiles, et comparez les deux erreurs."""

    title = "Le surapprentissage"
    notes = (
        f"{LABEL_BY_NATURE['simulées']} Seules les {USEFUL} premières variables agissent sur y. "
        f"L'erreur orange est mesurée sur {NEW_ROWS} nouvelles lignes ; le nuage montre au plus "
        f"{MAX_POINTS} points par couleur.",
    )

    def __init__(self, seed: int = 1) -> None:
        super().__init__()
        self.seed = require_integer("seed", seed, 0)
        self.size = slider("Variables", USEFUL, 0, VARIABLES)
        self.n = menu("Lignes", {f"n = {n}": n for n in SAMPLE_SIZES}, SAMPLE_SIZES[0])
        self.sigma = menu("Bruit", NOISE_LEVELS, 1.0)
        redraw = button("Autre échantillon", self._redraw, "refresh")
        self.assemble([self.size, self.n, self.sigma, redraw])

    def _redraw(self) -> None:
        self.seed += 1
        self.refresh()

    def view(self) -> str:
        models, size = grow_models(self.n.value, self.sigma.value, self.seed), self.size.value
        useful = min(size, USEFUL)
        heading = f"{counted(useful, 'variable utile')} et {counted(size - useful, 'inutile')}"
        return (
            title(f"{heading} · n = {self.n.value}").html()
            + reading(models, size).html()
            + row(error_curves(models, size), prediction_cloud(models, size))
        )

    def presets(self) -> dict[str, dict[Any, Any]]:
        few, many = SAMPLE_SIZES[0], SAMPLE_SIZES[-1]
        return {
            "Vrai modèle": {self.size: USEFUL, self.n: few},
            "15 variables": {self.size: 15, self.n: few},
            f"{VARIABLES} variables": {self.size: VARIABLES, self.n: few},
            f"{VARIABLES} variables, n = {many}": {self.size: VARIABLES, self.n: many},
        }
