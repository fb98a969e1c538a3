"""Backfitting, one smoothed curve at a time."""

from typing import Any

from varsel_teach.display.document import Paragraph, title
from varsel_teach.display.palette import BLUE, GREY, ORANGE
from varsel_teach.display.svg import INK, Chart
from varsel_teach.experiments.backfitting import SWEEPS, VARIABLES, BackfittingRun
from varsel_teach.methods.backfitting import Update
from varsel_teach.widgets.base import Stepper, row, scale

SUBSCRIPTS = "₁₂₃"


def effect_chart(run: BackfittingRun, update: Update, variable: int) -> str:
    x, index = run.x[:, variable], SUBSCRIPTS[variable]
    order, active = x.argsort(), variable == update.variable
    heading = f"f{index}" + " et ses résidus partiels" * active
    chart = Chart((-2.1, 2.1), (-2.6, 3.1), heading, f"x{index}", "", (255, 250))
    if active:
        chart.points(x, update.partial_residuals, GREY, 2.2, opacity=0.6)
    chart.line(x[order], run.truth[order, variable], INK, 1.3, dashed=True)
    return chart.line(
        x[order], update.effects[order, variable], ORANGE if active else BLUE, 2.5
    ).html()


class Backfitting(Stepper):
    """Le backfitting d'un modèle additif simulé, courbe après courbe."""

    title = "Le backfitting, courbe après courbe"
    notes = ("Données simulées. En pointillés, les vraies fonctions ; x₃ n'a aucun effet.",)

    def __init__(self) -> None:
        super().__init__()
        self.rho = scale("Corrélation de x₁ et x₂", {f"{r:g}": r for r in (0, 0.6, 0.9, 0.98)}, 0)
        self.df = scale("ddl par courbe", {str(df): df for df in (1, 2, 4, 8, 20)}, 4)
        self.assemble([self.rho, self.df], self.navigation(VARIABLES * SWEEPS))

    def view(self) -> str:
        run, position = BackfittingRun.simulate(self.rho.value, self.df.value), self.position.value
        update = run.updates[position]
        before = run.updates[position - 1].rss if position else run.initial_rss
        index = SUBSCRIPTS[update.variable]
        others = " − ".join(f"f{other}" for other in SUBSCRIPTS if other != index)
        comment = (
            f"On lisse y − ȳ − {others} en fonction de x{index}. La SCR passe de {before:.2f} à "
            f"{update.rss:.2f} ; sa limite est {run.final_rss:.2f}."
        )
        return (
            title(f"Tour {position // VARIABLES + 1} · mise à jour de f{index}").html()
            + Paragraph(comment, "box").html()
            + row(*(effect_chart(run, update, variable) for variable in range(VARIABLES)))
        )

    def presets(self) -> dict[str, dict[Any, Any]]:
        story = {
            "f₁": (0, 0),
            "f₂": (1, 0),
            "f₃": (2, 0),
            "Tour 2": (3, 0),
            "Tour 2, corrélation 0.98": (3, 0.98),
        }
        return {label: {self.position: at, self.rho: rho} for label, (at, rho) in story.items()}
