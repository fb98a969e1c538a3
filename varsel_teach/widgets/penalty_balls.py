"""Why the L1 ball gives zeros and the L2 ball does not."""

from typing import Any

import numpy as np

from varsel_teach.display.document import Paragraph, title
from varsel_teach.display.palette import BLUE, GREEN, GREY, ORANGE
from varsel_teach.display.svg import Chart
from varsel_teach.experiments.penalty_balls import CIRCLE, DIAMOND, SIMPLE_SLOPES, Bowl
from varsel_teach.widgets.base import Explorer, row, slider

# Equal ranges on a square plotting area, so that the disc is round.
LIMITS = (-1.4, 2.9), (-1.9, 2.4)
SIZE = (350, 350)
CONTOURS = (0.1, 0.4, 0.9, 1.6, 2.5)


def ball_chart(bowl: Bowl, name: str, outline: np.ndarray, best: np.ndarray, colour: str) -> str:
    chart = Chart(*LIMITS, f"{name} : α₁ = {best[0]:.2f}, α₂ = {best[1]:.2f}", "α₁", "α₂", SIZE)
    chart.horizontal(0).vertical(0)
    for excess in CONTOURS:
        contour = bowl.contour(excess)
        chart.line(contour[:, 0], contour[:, 1], GREY, 1, opacity=0.45)
    x, y = outline.T
    chart.polygon(x, y, colour).line(x, y, colour)
    touching = bowl.contour(bowl.excess(best))
    chart.line(touching[:, 0], touching[:, 1], ORANGE).points(best[0], best[1], ORANGE, 5)
    chart.text(bowl.bottom[0], bowl.bottom[1], "+", size=20, shift=(0, 6))
    return chart.html()


def verdict(bowl: Bowl, lasso: np.ndarray) -> Paragraph:
    if bowl.excess(lasso) == 0:
        return Paragraph("Le budget suffit : on retrouve les moindres carrés.", "box")
    if lasso.all():
        return Paragraph("L'ellipse touche un côté du losange : les deux variables restent.", "box")
    return Paragraph("L'ellipse touche un coin du losange : α₂ est exactement nul.", "box right")


class PenaltyBalls(Explorer):
    """Les contraintes du Lasso et de ridge face aux lignes de niveau de la SCR."""

    title = "Le losange du Lasso et le disque de ridge"
    notes = (
        "Croix : moindres carrés. Point orange : solution. "
        "Exemple fictif : deux variables réduites, dont les régressions simples ont pour pentes "
        f"{SIMPLE_SLOPES[0]} et {SIMPLE_SLOPES[1]}.",
    )

    def __init__(self) -> None:
        super().__init__()
        self.budget = slider("Budget t", 0.9, 0.1, 2.5, 0.1)
        self.rho = slider("Corrélation ρ", 0.0, -0.4, 0.9, 0.1)
        self.assemble([self.budget, self.rho])

    def view(self) -> str:
        budget, rho = round(self.budget.value, 6), round(self.rho.value, 6) + 0.0
        bowl = Bowl.of(rho)
        lasso = bowl.within_diamond(budget)
        first, second = bowl.bottom
        heading = f"t = {budget:g} · ρ = {rho:g} · moindres carrés : {first:.2f} et {second:.2f}"
        return (
            title(heading).html()
            + row(
                ball_chart(bowl, "Lasso", budget * DIAMOND, lasso, BLUE),
                ball_chart(bowl, "Ridge", budget * CIRCLE, bowl.within_disc(budget), GREEN),
            )
            + verdict(bowl, lasso).html()
        )

    def presets(self) -> dict[str, dict[Any, Any]]:
        story = [(0.9, 0), (0.3, 0), (0.9, 0.8), (2.5, 0)]
        return {f"t = {t:g}, ρ = {rho:g}": {self.budget: t, self.rho: rho} for t, rho in story}
