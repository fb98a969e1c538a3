"""How C and the kernel move the boundary, the margin and the support vectors."""

from typing import Any

import numpy as np
import pandas as pd
from contourpy import contour_generator

from varsel_teach.display.document import Paragraph, title
from varsel_teach.display.palette import BLUE, GREY, ORANGE
from varsel_teach.display.svg import INK, Chart
from varsel_teach.display.tables import Table
from varsel_teach.experiments.margin import (
    AXIS,
    CLOUDS,
    COSTS,
    KERNELS,
    TEST_ROWS,
    Separation,
    separate,
)
from varsel_teach.widgets.base import Explorer, menu, row, scale

# A square plotting area, so that the margin is perpendicular to the boundary.
SIZE = (380, 380)


def plane(fit: Separation) -> str:
    limits = AXIS[0], AXIS[-1]
    chart = Chart(limits, limits, "Frontière, marge et vecteurs supports", "x₁", "x₂", SIZE)
    contours: Any = contour_generator(AXIS, AXIS, fit.surface)
    for colour, levels in ((BLUE, (-np.inf, 0)), (ORANGE, (0, np.inf))):
        for outline, offsets in zip(*contours.filled(*levels), strict=True):
            # Going back to the start after each ring leaves the holes unpainted.
            x, y = np.insert(outline, offsets[1:].astype(int), outline[0], axis=0).T
            chart.polygon(x, y, colour, 0.13)
    for level in (-1, 0, 1):
        for line in contours.lines(level):
            chart.line(line[:, 0], line[:, 1], GREY if level else INK, 1.6, dashed=level != 0)
    for label, colour in ((-1, BLUE), (1, ORANGE)):
        x, y = fit.points[fit.labels == label].T
        chart.points(x, y, colour, 3.5)
    x, y = fit.points[fit.support].T
    return chart.points(x, y, INK, 6, hollow=True, opacity=0.6).html()


def summary(fit: Separation) -> str:
    figures = {
        "Vecteurs supports": f"{len(fit.support)} sur {len(fit.points)}",
        "Erreurs d'apprentissage": f"{100 * fit.training_error:.0f} %",
        f"Erreurs sur {TEST_ROWS} nouveaux points": f"{100 * fit.test_error:.0f} %",
    }
    if fit.width is not None:
        figures["Largeur de la marge"] = f"{fit.width:.2f}"
    return Table(pd.Series(figures).to_frame("Valeur")).html()


class Margin(Explorer):
    """Une SVM dans le plan : l'effet de C et du noyau."""

    title = "La marge d'une SVM"
    notes = ("Données simulées.",)

    def __init__(self) -> None:
        super().__init__()
        self.shape = menu("Nuage", {name: name for name in CLOUDS}, CLOUDS[0])
        self.kernel = menu("Noyau", {name: name for name in KERNELS}, "linéaire")
        self.cost = scale("C", {f"{cost:g}": cost for cost in COSTS}, 1.0)
        self.assemble([self.shape, self.kernel, self.cost])

    def view(self) -> str:
        fit = separate(self.shape.value, self.kernel.value, self.cost.value)
        heading = title(f"Noyau {self.kernel.value} · C = {self.cost.value:g}")
        key = Paragraph("Trait plein : frontière. Tirets : marge. Cercles : supports.", "note")
        return row(plane(fit), heading.html() + summary(fit) + key.html())

    def presets(self) -> dict[str, dict[Any, Any]]:
        groups, ring = CLOUDS
        linear, quadratic, _, narrow = KERNELS
        story = {
            "C grand": (groups, linear, 100.0),
            "C petit": (groups, linear, 0.03),
            "Anneau, degré 2": (ring, quadratic, 1.0),
            "Deux groupes, γ = 10": (groups, narrow, 100.0),
        }
        controls = self.shape, self.kernel, self.cost
        return {label: dict(zip(controls, values, strict=True)) for label, values in story.items()}
