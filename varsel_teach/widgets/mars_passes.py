"""The forward and pruning passes of MARS, model after model."""

from typing import Any

import numpy as np
from sklearn.base import clone

from varsel_teach.display.document import Paragraph, title
from varsel_teach.display.palette import BLUE, GREEN, GREY, ORANGE
from varsel_teach.display.svg import INK, Chart, span, ticks
from varsel_teach.display.tables import number
from varsel_teach.errors import VarselError, counted
from varsel_teach.experiments.mars_profile import profile
from varsel_teach.methods.mars import Mars, Stage, term_label
from varsel_teach.widgets.base import Stepper, chips, menu, row, scale

SIZE = (380, 250)
PENALTIES = (0, 1, 2, 3, 5, 10, 20)


class MarsPasses(Stepper):
    """Les deux passes de MARS sur `X` et `y`, avec les réglages de `model`."""

    title = "Les deux passes de MARS"

    def __init__(self, model: Mars, X: Any, y: Any) -> None:
        super().__init__()
        if not isinstance(model, Mars):
            raise VarselError("Donnez d'abord un modèle MARS : MarsPasses(Mars(), X, y).")
        self.model, self.data = clone(model).fit(X, y), (X, y)
        self.X, self.y = np.asarray(X, float), np.asarray(y, float).ravel()
        label = getattr(X, "attrs", {}).get("label")
        adjusted = "À gauche, l'effet des autres variables du modèle est retiré de la réponse."
        self.notes = [f"{label} {adjusted}" if label else adjusted]
        self.variable = menu("Variable", {name: j for j, name in enumerate(self.model.names_)}, 0)
        penalties = {f"{cost:g}": cost for cost in sorted({*PENALTIES, self.model.penalty_})}
        self.penalty = scale("Coût d'un nœud", penalties, self.model.penalty_)
        self.penalty.observe(lambda _: self._refit(), "value")
        self.assemble([self.variable, self.penalty], self.navigation(len(self.stages)))

    def _refit(self) -> None:
        self.model.set_params(penalty=self.penalty.value).fit(*self.data)

    @property
    def stages(self) -> list[Stage]:
        """Both passes, then the model that the GCV chooses."""
        return [*self.model.forward_, *self.model.pruning_[1:], self.model.best_]

    def _labels(self, stage: Stage) -> list[str]:
        return [term_label(term, self.model.names_) for term in stage.terms]

    def _story(self, position: int) -> tuple[str, str]:
        if position == len(self.stages) - 1:
            return "Modèle retenu", "Parmi les modèles de l'élagage, on garde le plus petit GCV."
        if position == 0:
            return "Départ", "Le modèle ne contient que la constante."
        before, now = (self._labels(stage) for stage in self.stages[position - 1 : position + 1])
        if position < len(self.model.forward_):
            added = " et ".join(now[len(before) :])
            return "Passe avant", f"On ajoute {added}, le meilleur ajout pour la SCR."
        (removed,) = set(before) - set(now)
        return "Élagage", f"On retire {removed}, le terme dont la perte coûte le moins."

    def _fit_chart(self, stage: Stage) -> str:
        variable = self.variable.value
        x, seen = self.X[:, variable], profile(stage, self.X, self.y, variable)
        name = self.model.names_[variable]
        chart = Chart(span(x), span(self.y), "Le modèle et ses nœuds", name, "Réponse", SIZE)
        chart.points(x, seen.observed, GREY, 2.2, opacity=0.6)
        for knot in seen.knots:
            chart.vertical(knot)
        return chart.line(seen.grid, seen.curve, BLUE, 2.5).html()

    def _gcv_chart(self, position: int) -> str:
        stages, turn = self.stages, len(self.model.forward_)
        sizes = np.array([len(stage.terms) for stage in stages])
        # On a log scale, or the first drop would flatten the minimum.
        heights = np.log10([max(stage.gcv, 1e-12) for stage in stages])
        across, up = span(sizes), span(heights)
        marks = {at: f"{10**at:.2g}" for at in np.linspace(*up, 6)[1:-1].tolist()}
        chart = Chart(
            across, up, "GCV (échelle log)", "Termes", "", SIZE, ticks(across, True), marks
        )
        end = min(position + 1, len(stages) - 1)
        for part, colour in ((slice(min(end, turn)), BLUE), (slice(turn - 1, end), ORANGE)):
            chart.line(sizes[part], heights[part], colour)
            chart.points(sizes[part], heights[part], colour)
        ring = GREEN if position == len(stages) - 1 else INK
        chart.points(sizes[position], heights[position], ring, 7, hollow=True)
        return chart.legend([("passe avant", BLUE), ("élagage", ORANGE)]).html()

    def view(self) -> str:
        position = self.position.value
        stage, (phase, comment) = self.stages[position], self._story(position)
        scores = f"SCR = {number(stage.rss)} · GCV = {number(stage.gcv)}"
        met = self._labels(self.stages[min(position, len(self.model.forward_) - 1)])
        return (
            title(f"{phase} · {counted(len(stage.terms), 'terme')} · {scores}").html()
            + Paragraph(comment, "box right" if phase == "Modèle retenu" else "box").html()
            + row(self._fit_chart(stage), self._gcv_chart(position))
            + f"<p>{chips(met, self._labels(stage))}</p>"
        )

    def presets(self) -> dict[str, dict[Any, Any]]:
        turn, last = len(self.model.forward_) - 1, self.position.max
        story = {
            "Première paire": min(1, turn),
            "Deuxième nœud": min(2, turn),
            "Fin de la passe avant": turn,
            "Début de l'élagage": turn + 1,
            "Modèle retenu": last,
        }
        return {label: {self.position: position} for label, position in story.items()}
