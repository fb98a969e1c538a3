"""The simulation lab: which method finds the true model, and which predicts best?"""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from varsel_teach.data.bundled import LABEL_BY_NATURE
from varsel_teach.display.document import title
from varsel_teach.display.palette import BLUE, ORANGE
from varsel_teach.display.svg import Chart
from varsel_teach.display.tables import Table
from varsel_teach.errors import counted
from varsel_teach.experiments.simulation_lab import (
    METHODS,
    USEFUL,
    Estimate,
    Scenario,
    Scores,
    score,
)
from varsel_teach.widgets.base import Explorer, button, menu, scale

LABELS = {
    "AIC": "Pas à pas, AIC",
    "BIC": "Pas à pas, BIC",
    "p_value": "Pas à pas, tests à 5 %",
    "min": "Lasso, λ.min",
    "1se": "Lasso, λ.1se",
}
REPLICATES = (50, 250, 500, 1000)
# Results are shown at these counts on the way, so that a control answers at once.
MILESTONES = (5, 20, *range(50, REPLICATES[-1], 50))


def with_margin(estimate: Estimate, decimals: int = 2, factor: int = 1) -> str:
    return f"{factor * estimate.mean:.{decimals}f} ± {2 * factor * estimate.error:.{decimals}f}"


def scores_table(scores: dict[str, Scores], method: str) -> str:
    rows = {
        LABELS[name]: {
            "Vrai modèle trouvé (%)": with_margin(result.exact, 0, 100),
            "Faux positifs": with_margin(result.false_positives),
            "Variables oubliées": with_margin(result.missed),
            "Erreur de prédiction": with_margin(result.prediction_error, 3),
        }
        for name, result in scores.items()
    }
    marks = {list(scores).index(method): "current"}
    return Table(pd.DataFrame(rows).T, index="Méthode", marks=marks).html()


def inclusion_bars(scenario: Scenario, scores: Scores, label: str) -> str:
    named = range(1, scenario.p + 1) if scenario.p <= 20 else (1, *range(5, scenario.p + 1, 5))
    chart = Chart(
        (0.4, scenario.p + 0.6),
        (0, 1.05),
        f"{label} : les variables retenues",
        "Variables utiles en bleu, inutiles en orange",
        "Part des simulations",
        (700, 210),
        {position: f"x{position}" for position in named},
        {0: "0", 0.5: "0.5", 1: "1"},
    )
    for position, (share, slope) in enumerate(zip(scores.inclusion, scenario.slopes, strict=True)):
        chart.box((position + 0.6, position + 1.4), (0, share), BLUE if slope else ORANGE)
    return chart.html()


def _setting(label: str, values: tuple[float, ...], initial: float) -> Any:
    control = scale(label, {f"{value:g}": value for value in values}, initial)
    control.continuous_update = False  # simulate on release, not at every value dragged over
    return control


class SimulationLab(Explorer):
    """Le laboratoire : cinq méthodes de sélection, jugées sur des données simulées."""

    title = "Le laboratoire de simulation"
    notes = (
        f"{LABEL_BY_NATURE['simulées']} Les {USEFUL} premières variables ont pour coefficient le "
        "signal. Moyennes ± 2 erreurs types de simulation. Le bruit est de variance 1 : aucune "
        "erreur de prédiction ne peut descendre sous 1.",
    )

    def __init__(self) -> None:
        super().__init__()
        self.n = _setting("Lignes n", (30, 50, 100, 200, 500, 1000), 100)
        self.p = _setting("Variables p", (5, 10, 20, 40), 20)
        self.rho = _setting("Corrélation ρ", (0, 0.3, 0.6, 0.9), 0)
        self.signal = _setting("Signal", (0, 0.1, 0.2, 0.3, 0.5, 1), 0.5)
        self.method = menu("Méthode", {LABELS[name]: name for name in METHODS}, METHODS[0])
        self.more = button("Plus de simulations", self._simulate_more, "plus")
        self._replicates: dict[Scenario, int] = {}
        self._computed: dict[Scenario, int] = {}
        self.assemble([self.n, self.p], [self.rho, self.signal], [self.method, self.more])

    @property
    def scenario(self) -> Scenario:
        return Scenario(self.n.value, self.p.value, self.rho.value, self.signal.value)

    @property
    def replicates(self) -> int:
        return self._replicates.get(self.scenario, REPLICATES[0])

    def _simulate_more(self) -> None:
        larger = (count for count in REPLICATES if count > self.replicates)
        self._replicates[self.scenario] = next(larger, self.replicates)
        self.refresh()

    def drafts(self) -> Iterator[str]:
        scenario = self.scenario
        if (done := self._computed.get(scenario, 0)) < self.replicates:
            # At once, and as tall as the results, so that the page does not jump.
            yield self._results(done) if done else self._heading(0) + '<p style="height:27em"></p>'
        for count in range(max(done + 1, 2), self.replicates):
            score(scenario, self.method.value, count)
            self._computed[scenario] = count
            yield self._results(count) if count in MILESTONES else ""

    def view(self) -> str:
        self._computed[self.scenario] = self.replicates
        return self._results(self.replicates)

    def _heading(self, count: int) -> str:
        scenario = self.scenario
        progress = f" sur {self.replicates}, calcul en cours…" * (count < self.replicates)
        heading = (
            f"n = {scenario.n}, p = {scenario.p}, ρ = {scenario.rho:g}, "
            f"signal = {scenario.signal:g} · {counted(count, 'simulation')}{progress}"
        )
        return title(heading + " (le maximum)" * (count == REPLICATES[-1])).html()

    def _results(self, count: int) -> str:
        scenario, method = self.scenario, self.method.value
        scores = {name: score(scenario, name, count) for name in METHODS}
        return (
            self._heading(count)
            + scores_table(scores, method)
            + inclusion_bars(scenario, scores[method], LABELS[method])
        )

    def presets(self) -> dict[str, dict[Any, Any]]:
        controls = self.n, self.p, self.rho, self.signal
        stories = {
            "Au départ": (100, 20, 0, 0.5),
            "n = 1000": (1000, 20, 0, 0.5),
            "Peu de lignes, fortes corrélations": (50, 20, 0.9, 0.5),
            "Bruit pur": (100, 20, 0, 0),
        }
        return {name: dict(zip(controls, values, strict=True)) for name, values in stories.items()}
