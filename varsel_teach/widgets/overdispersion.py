"""Counts more variable than the Poisson law allows, and the useless variables that they let in."""

from typing import Any

import pandas as pd

from varsel_teach.display.document import Paragraph
from varsel_teach.display.palette import BLUE, GREEN, ORANGE
from varsel_teach.display.svg import INK, Chart
from varsel_teach.display.tables import Table
from varsel_teach.experiments.overdispersion import (
    COEFFICIENTS,
    CRITERIA,
    DISPERSIONS,
    LAST_BIN,
    MEAN,
    N_COUNTS,
    N_DRAWS,
    N_ROWS,
    N_USELESS,
    Selection,
    outcome,
    poisson_shares,
    simulated_shares,
)
from varsel_teach.widgets.base import Explorer, checkbox, menu, row, scale

CHART_SIZE = (390, 270)
TALLEST_BAR = 0.34


def selections(dispersion: float, criterion: str, corrected: bool) -> dict[str, Selection]:
    """By displayed name: the criterion, then its corrected version if asked for."""
    found = outcome(dispersion)
    shown = {criterion: found.plain[criterion]}
    return shown | ({f"Q{criterion}": found.corrected[criterion]} if corrected else {})


def counts_chart(dispersion: float) -> str:
    counts = range(LAST_BIN + 1)
    chart = Chart(
        (-0.7, LAST_BIN + 0.7),
        (0, TALLEST_BAR),
        f"Moyenne {MEAN}, variance {MEAN * dispersion:g}",
        "Comptage",
        "Fréquence",
        CHART_SIZE,
        {count: f"{'≥ ' * (count == LAST_BIN)}{count}" for count in counts[::4]},
    )
    for count, share in enumerate(simulated_shares(dispersion)):
        chart.box((count - 0.4, count + 0.4), (0, share), BLUE, 0.65)
    law = poisson_shares()
    chart.line(counts, law, INK, 1).points(counts, law, INK)
    return chart.legend([(f"{N_COUNTS} comptages simulés", BLUE), ("loi de Poisson", INK)]).html()


def useless_chart(dispersion: float, criterion: str, corrected: bool) -> str:
    chart = Chart(
        (0.6, DISPERSIONS[-1] + 0.4),
        (-0.4, N_USELESS),
        f"Variables inutiles retenues, sur {N_USELESS}",
        "Dispersion φ",
        "Nombre moyen",
        CHART_SIZE,
        {value: f"{value:g}" for value in DISPERSIONS if value.is_integer()},
    )
    current = selections(dispersion, criterion, corrected)
    colours = list(zip(current, (ORANGE, GREEN), strict=False))
    # The curve stops at the slider: students are asked to predict what lies beyond.
    reached = [value for value in DISPERSIONS if value <= dispersion]
    for name, colour in colours:
        curve = [selections(value, criterion, corrected)[name].useless for value in reached]
        chart.line(reached, curve, colour, 3).points(reached, curve, colour)
        chart.points(dispersion, current[name].useless, INK, 7, hollow=True)
    return chart.legend(colours, "left").html()


def selections_table(shown: dict[str, Selection]) -> Table:
    columns = ["Pénalité k", f"Utiles (sur {len(COEFFICIENTS)})", f"Inutiles (sur {N_USELESS})"]
    rows = [(found.penalty, found.useful, found.useless) for found in shown.values()]
    table = pd.DataFrame(rows, index=list(shown), columns=columns)
    return Table(table.map("{:.2f}".format), index=f"Moyenne de {N_DRAWS} tirages")


class Overdispersion(Explorer):
    """La surdispersion : son effet sur les comptages et sur la sélection (données simulées)."""

    title = "Surdispersion et sélection"
    notes = (
        f"Données simulées : n = {N_ROWS}, ln μ = ln {MEAN} + "
        f"{' + '.join(f'{c:g} x{j}' for j, c in enumerate(COEFFICIENTS, 1))}, variance φμ. "
        "Sélection dans les deux sens, depuis le modèle nul.",
    )

    def __init__(self) -> None:
        super().__init__()
        for dispersion in DISPERSIONS:  # cached now, so that the slider never waits
            outcome(dispersion)
        self.dispersion = scale("Dispersion φ", {f"{v:g}": v for v in DISPERSIONS}, DISPERSIONS[0])
        self.criterion = menu("Critère", {name: name for name in CRITERIA}, CRITERIA[0])
        self.corrected = checkbox("Corriger la pénalité")
        self.assemble([self.dispersion, self.criterion, self.corrected])

    def view(self) -> str:
        dispersion = self.dispersion.value
        settings = (dispersion, self.criterion.value, self.corrected.value)
        estimate = (
            f"Vraie dispersion : {dispersion:g}. Estimée dans le modèle complet : "
            f"{outcome(dispersion).estimated_dispersion:.2f} en moyenne."
        )
        return (
            Paragraph(estimate).html()
            + row(counts_chart(dispersion), useless_chart(*settings))
            + selections_table(selections(*settings)).html()
        )

    def presets(self) -> dict[str, dict[Any, Any]]:
        stories = [(1, "AIC", False), (5, "AIC", False), (5, "AIC", True), (5, "BIC", True)]
        return {
            f"φ = {dispersion}, {criterion}{' corrigé' * corrected}": {
                self.dispersion: dispersion,
                self.criterion: criterion,
                self.corrected: corrected,
            }
            for dispersion, criterion, corrected in stories
        }
