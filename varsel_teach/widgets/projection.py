"""Turn a direction in a cloud, and watch what PCA, PLS and SIR each maximise."""

from typing import Any

import numpy as np
import pandas as pd

from varsel_teach.display.document import Paragraph, title
from varsel_teach.display.palette import BLUE, GREEN, GREY, ORANGE, PURPLE, YELLOW
from varsel_teach.display.svg import INK, Chart, span
from varsel_teach.experiments.projection import LINKS, Cloud, direction
from varsel_teach.widgets.base import Explorer, menu, row, slider

# Equal ranges on a square plotting area, so that angles are true.
LIMITS = (-5.5, 5.5)
SIZE = (280, 280)
SLICE_COLOURS = (BLUE, GREY, ORANGE)
METHODS = {
    "ACP": (PURPLE, "la variance de t"),
    "PLS": (YELLOW, "la covariance entre t et y"),
    "SIR": (GREEN, "la part de la variance de t due aux tranches"),
}
NEAR_DEGREES = 3
FLAT = 0.1


def cloud_chart(cloud: Cloud, angle: int) -> str:
    chart = Chart(LIMITS, LIMITS, "Le nuage et la direction", "x₁", "x₂", SIZE)
    for rows, colour in zip(cloud.slices, SLICE_COLOURS, strict=True):
        chart.points(cloud.x[rows, 0], cloud.x[rows, 1], colour, 2.5, opacity=0.8)
    across, up = np.outer(direction(angle), LIMITS)
    chart.line(across, up, INK).text(0.85 * across[1], 0.85 * up[1], "t", shift=(9, 14))
    return chart.legend([("y grand", ORANGE), ("y moyen", GREY), ("y petit", BLUE)], "left").html()


def response_chart(cloud: Cloud, angle: int) -> str:
    chart = Chart(LIMITS, span(cloud.y), "La réponse selon t", "Projection t", "y", SIZE)
    scores, means = cloud.scores(angle), cloud.slice_means(angle)
    for rows, mean, colour in zip(cloud.slices, means, SLICE_COLOURS, strict=True):
        chart.points(scores[rows], cloud.y[rows], colour, 2.5, opacity=0.8).vertical(mean, colour)
    return chart.html()


def criteria_chart(criteria: pd.DataFrame, angle: int) -> str:
    marks = {float(degrees): f"{degrees}°" for degrees in range(0, 181, 45)}
    chart = Chart((0, 180), (0, 1.3), "Les trois critères", "Angle", "", SIZE, marks)
    chart.vertical(angle)
    for name, (colour, _) in METHODS.items():
        curve = criteria[name]
        chart.line(curve.index, curve, colour).points(angle, curve[angle], colour, 4.5)
    return chart.legend([(name, colour) for name, (colour, _) in METHODS.items()]).html()


def verdict(criteria: pd.DataFrame, angle: int) -> Paragraph:
    flat = [name for name in METHODS if criteria[name].max() < FLAT]
    warning = f" Pour {' et '.join(flat)}, aucune direction ne se détache." if flat else ""
    for name, (_, aim) in METHODS.items():
        if name not in flat and abs(int(criteria[name].idxmax()) - angle) <= NEAR_DEGREES:
            return Paragraph(f"Direction {name} : {aim} est à son sommet.{warning}", "box right")
    return Paragraph(f"Tournez la direction jusqu'au sommet d'une courbe.{warning}", "box")


class Projection(Explorer):
    """Une direction à faire tourner, et les critères de l'ACP, de PLS et de SIR."""

    title = "Trois façons de choisir une direction"
    notes = (
        "Données simulées. Les pointillés de couleur marquent la moyenne de t dans chaque tranche. "
        "Chaque critère est ramené entre 0 et 1.",
    )

    def __init__(self) -> None:
        super().__init__()
        self.angle = slider("Angle (degrés)", 65, 0, 180)
        self.link = menu("Forme du lien", {name: name for name in LINKS}, "droite")
        self.assemble([self.angle, self.link])

    def view(self) -> str:
        cloud, angle = Cloud.simulate(self.link.value), self.angle.value
        criteria = cloud.criteria()
        values = " · ".join(f"{name} {criteria[name][angle]:.2f}" for name in METHODS)
        return (
            title(f"{angle}° · {values}").html()
            + row(
                cloud_chart(cloud, angle),
                response_chart(cloud, angle),
                criteria_chart(criteria, angle),
            )
            + verdict(criteria, angle).html()
        )

    def presets(self) -> dict[str, dict[Any, Any]]:
        best = Cloud.simulate("droite").criteria().idxmax()
        story = {name: (int(best[name]), "droite") for name in METHODS}
        story["Parabole"] = (90, "parabole")
        return {label: {self.angle: a, self.link: link} for label, (a, link) in story.items()}
