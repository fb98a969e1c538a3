"""What the correlation between two variables does to their estimates and their tests."""

from typing import Any

import pandas as pd

from varsel_teach.display.document import Paragraph
from varsel_teach.display.fit import coefficients_table
from varsel_teach.display.palette import BLUE, GREY, ORANGE
from varsel_teach.display.svg import INK, Chart
from varsel_teach.display.tables import Table
from varsel_teach.experiments.collinearity import REPEATS, SLOPES, Repetitions, repeat
from varsel_teach.widgets.base import Explorer, menu, row, scale, slider

CORRELATIONS = (-0.99, -0.95, -0.9, -0.8, -0.6, -0.3, 0, 0.3, 0.6, 0.8, 0.9, 0.95, 0.98, 0.99)
SIZES = (20, 50, 200, 1000)
# Fixed axes: rescaling them would hide the very growth of the cloud.
VARIABLE_LIMITS = (-3.5, 3.5)
ESTIMATE_LIMITS = (-2.2, 3.2)


def variables_chart(runs: Repetitions, heading: str) -> str:
    chart = Chart(VARIABLE_LIMITS, VARIABLE_LIMITS, heading, "x1", "x2", (330, 265))
    return chart.points(runs.x[:, 0], runs.x[:, 1], GREY, 2.5, opacity=0.7).html()


def estimates_chart(runs: Repetitions, sample: int) -> str:
    chart = Chart(
        ESTIMATE_LIMITS,
        ESTIMATE_LIMITS,
        f"Les estimations de {REPEATS} échantillons",
        "Estimation de α₁",
        "Estimation de α₂",
        (400, 265),
    )
    chart.horizontal(0).vertical(0)
    first, second = runs.estimates.T
    for shown, colour in ((~runs.undetected, BLUE), (runs.undetected, ORANGE)):
        chart.points(first[shown], second[shown], colour, 2, opacity=0.6)
    chart.points(first[sample], second[sample], INK, 5, hollow=True)
    chart.text(*SLOPES, "+", size=20, shift=(0, 6))
    entries = [("● au moins un test significatif", BLUE), ("● aucun", ORANGE)]
    return chart.legend([*entries, ("+ vraies valeurs", INK), ("○ échantillon choisi", INK)]).html()


def summary_table(runs: Repetitions) -> str:
    lines = {
        "Écart type théorique de A₁ et de A₂": f"{runs.true_std_error:.3f}",
        "Écart type observé de A₁ + A₂": f"{runs.sum_spread:.3f}",
        "Aucun test de Student significatif": f"{100 * runs.undetected.mean():.0f} %",
        "Test global significatif": f"{100 * runs.global_power:.0f} %",
    }
    table = pd.DataFrame({"": lines})
    return Table(table, index=f"Sur les {REPEATS} échantillons").html()


class Collinearity(Explorer):
    """Deux variables utiles, dont on règle la corrélation ρ, et la même expérience répétée."""

    title = "Les effets de la colinéarité"
    notes = (f"Données simulées : y = {SLOPES[0]} x1 + {SLOPES[1]} x2 + E, σ = 1. Tests à 5 %.",)

    def __init__(self) -> None:
        super().__init__()
        self.rho = scale("Corrélation ρ", {f"{rho:g}": rho for rho in CORRELATIONS}, 0)
        self.n = menu("n", {str(n): n for n in SIZES}, 50)
        self.sample = slider("Échantillon n°", 1, 1, REPEATS)
        self.assemble([self.rho, self.n, self.sample])

    def view(self) -> str:
        runs, sample = repeat(self.rho.value, self.n.value), self.sample.value - 1
        heading = f"ρ = {self.rho.value:g} · n = {self.n.value} · VIF = {runs.vif:.2f}"
        caption = Paragraph(f"L'échantillon n° {sample + 1} :", "note").html()
        return row(variables_chart(runs, heading), estimates_chart(runs, sample)) + row(
            summary_table(runs), caption + coefficients_table(runs.fit(sample)).html()
        )

    def presets(self) -> dict[str, dict[Any, Any]]:
        story = [(0, 50), (0.9, 50), (0.98, 50), (0.98, 1000)]
        return {f"ρ = {rho:g}, n = {n}": {self.rho: rho, self.n: n} for rho, n in story}
