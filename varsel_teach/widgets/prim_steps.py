"""PRIM's peeling and pasting, one move at a time."""

from typing import Any

import numpy as np
from sklearn.base import clone

from varsel_teach.display.document import Paragraph, title
from varsel_teach.display.palette import BLUE, GREEN, GREY, ORANGE, PURPLE
from varsel_teach.display.svg import INK, Chart, span
from varsel_teach.errors import VarselError, counted
from varsel_teach.methods.prim import LOWER, Box, Prim, Stage
from varsel_teach.widgets.base import Stepper, button, menu, row

ALPHAS = (0.05, 0.1, 0.2, 0.4)
COLOURS = {"start": BLUE, "peel": PURPLE, "paste": GREEN}
MAX_POINTS = 1000
SIZE = (390, 300)


def _intervals(truth: Any) -> Box:
    try:
        return Box(np.asarray(truth, float).reshape(2, 2))
    except (TypeError, ValueError):
        raise VarselError("truth attend deux intervalles, comme [(0, 1), (2, 5)].") from None


class PrimSteps(Stepper):
    """Rejoue la recherche de la première boîte, dans le plan des deux premières colonnes.

    `truth` donne les intervalles de la vraie bosse sur ces deux colonnes, si on la connaît.
    """

    title = "PRIM : éplucher, puis recoller"

    def __init__(self, prim: Prim, X: Any, y: Any, truth: Any = None) -> None:
        super().__init__()
        if not isinstance(prim, Prim):
            raise VarselError("Le premier argument doit être un Prim, par exemple Prim(alpha=0.1).")
        fits = {alpha: clone(prim).set_params(alpha=alpha) for alpha in (prim.alpha, *ALPHAS)}
        self.histories = {alpha: fit.fit(X, y).history_ for alpha, fit in fits.items()}
        self.names = fits[prim.alpha].names_
        if len(self.names) < 2:
            raise VarselError("Il faut au moins deux variables pour dessiner une boîte.")
        self.x, self.y = np.asarray(X, float), np.asarray(y, float).ravel()
        self.notes = list(filter(None, [getattr(X, "attrs", {}).get("label")]))
        self.truth = None if truth is None else _intervals(truth)
        if len(self.y) > MAX_POINTS:
            self.notes.append(f"Le nuage ne montre que {MAX_POINTS} lignes.")
        shares = {f"{100 * alpha:g} %": alpha for alpha in sorted(fits)}
        self.alpha = menu("Tranche α", shares, prim.alpha)
        navigation = self.navigation(1)
        self.end = button("Boîte finale", lambda: self.go(self.position.max), "step-forward")
        self.alpha.observe(lambda _: self._restart(), "value")
        self.assemble([self.alpha, *navigation, self.end])
        self._restart()

    def _restart(self) -> None:
        history = self.histories[self.alpha.value]
        with self.batch():
            self.position.value, self.position.max = 0, len(history[0]) - 1 if history else 0

    def _move(self, before: Stage, stage: Stage) -> str:
        if stage.action == "start":
            return f"La boîte contient toutes les lignes ; la moyenne vaut {stage.mean:.3f}."
        rows = counted(abs(len(stage.rows) - len(before.rows)), "ligne")
        verb = "Épluchage : on retire" if stage.action == "peel" else "Recollage : on reprend"
        side = "petites" if stage.side == LOWER else "grandes"
        return (
            f"{verb} {rows} du côté des {side} valeurs de {self.names[stage.variable]}. "
            f"La moyenne passe de {before.mean:.3f} à {stage.mean:.3f}."
        )

    def _scatter(self, before: Stage, stage: Stage) -> str:
        limits = span(self.x[:, 0], margin=0.03), span(self.x[:, 1], margin=0.03)
        binary = np.isin(self.y, (0, 1)).all()
        heading = f"En orange : {'y = 1' if binary else 'y au-dessus de sa moyenne'}"
        if self.truth is not None:
            heading += " ; en tirets : la vraie bosse"
        chart = Chart(*limits, heading, self.names[0], self.names[1], SIZE)

        def sides(box: Box) -> list[Any]:
            return [np.clip(box.bounds[axis], *limits[axis]) for axis in (0, 1)]

        def outline(box: Box) -> tuple[Any, Any]:
            across, up = sides(box)
            return across[[0, 1, 1, 0, 0]], up[[0, 0, 1, 1, 0]]

        if stage.action != "start" and stage.variable < 2:
            slab, face = sides(stage.box), (stage.variable, stage.side)
            slab[stage.variable] = [sides(s.box)[face[0]][face[1]] for s in (before, stage)]
            chart.box(slab[0], slab[1], COLOURS[stage.action], 0.35)
        shown = np.unique(np.linspace(0, len(self.y) - 1, MAX_POINTS).astype(int))
        inside, high = np.isin(shown, stage.rows), self.y[shown] > self.y.mean()
        for kind, colour in ((~high, GREY), (high, ORANGE)):
            for place, opacity in ((~inside, 0.3), (inside, 1)):
                points = self.x[shown[kind & place]]
                chart.points(points[:, 0], points[:, 1], colour, 2.6, opacity=opacity)
        if self.truth is not None:
            chart.line(*outline(self.truth), BLUE, dashed=True)
        return chart.line(*outline(stage.box), INK).html()

    def _trajectory(self, stages: list[Stage], position: int) -> str:
        supports = [len(stage.rows) / len(self.y) for stage in stages]
        means = [stage.mean for stage in stages]
        labels = "La trajectoire", "Support (part des lignes)", "Moyenne dans la boîte"
        chart = Chart((0, 1.04), span(means), *labels, SIZE)
        chart.line(supports[: position + 1], means[: position + 1], GREY, 1.3)
        for rank, stage in enumerate(stages[: position + 1]):
            radius = 6 if rank == position else 3.5
            chart.points(supports[rank], stage.mean, COLOURS[stage.action], radius)
        return chart.legend([("épluchage", PURPLE), ("recollage", GREEN)]).html()

    def view(self) -> str:
        if not (history := self.histories[self.alpha.value]):
            raise VarselError("Aucune boîte n'a une moyenne supérieure à celle de l'ensemble.")
        stages, position = history[0], self.position.value
        before, stage = stages[max(position - 1, 0)], stages[position]
        last = position == len(stages) - 1
        heading = f"Étape {position + 1} sur {len(stages)} · {counted(len(stage.rows), 'ligne')}"
        comment = self._move(before, stage) + " C'est la boîte finale." * last
        return (
            title(f"{heading} · {stage.box.rule(self.names, self.x)}").html()
            + Paragraph(comment, "box right" if last else "box").html()
            + row(self._scatter(before, stage), self._trajectory(stages, position))
        )

    def presets(self) -> dict[str, dict[Any, Any]]:
        # Each frame holds the whole scatter plot, so only a few are kept.
        last = self.position.max
        shown = sorted({0, min(1, last), last // 2, max(last - 1, 0), last})
        return {f"Étape {position + 1}": {self.position: position} for position in shown}
