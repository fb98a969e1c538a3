"""The lattice of all 2^p models, with the greedy path drawn against the optimum."""

from itertools import combinations, groupby, pairwise

import numpy as np

from varsel_teach.display.document import Paragraph
from varsel_teach.display.palette import BLUE, GREEN, GREY, ORANGE
from varsel_teach.display.svg import Canvas
from varsel_teach.display.tables import model_name
from varsel_teach.display.trace import DIRECTION_NAMES, criterion_value
from varsel_teach.errors import VarselError
from varsel_teach.models.criteria import criterion_labels
from varsel_teach.selection.enumeration import all_models
from varsel_teach.selection.path import StepPath
from varsel_teach.selection.stepwise import step_design
from varsel_teach.selection.subsets import Subsets
from varsel_teach.widgets.base import Explorer, menu

MAX_TERMS = 7
Model = frozenset[int]


def _layout(models: list[Model]) -> dict[Model, tuple[float, float]]:
    """One column per size."""
    places = {}
    for size, group in groupby(models, len):
        column = list(group)
        for rank, model in enumerate(column):
            places[model] = (float(size), (len(column) - 1) / 2 - rank)
    return places


class Lattice(Explorer):
    """Tous les modèles, et le chemin qu'y suit la sélection pas à pas."""

    title = "Le treillis des modèles"

    def __init__(self, result: StepPath | Subsets) -> None:
        super().__init__()
        self.design, self.notes = result.design, result.notes
        if (count := len(self.design.formula.terms)) > MAX_TERMS:
            raise VarselError(
                f"Le treillis se lit jusqu'à {MAX_TERMS} termes ; avec {count}, il aurait "
                f"2^{count} modèles."
            )
        labels = criterion_labels(self.design.family)
        names = [name for name in ("AIC", "BIC", "adj_r2", "cp") if name in labels]
        direction, criterion, self.keep = "forward", "AIC", []
        if isinstance(result, StepPath):
            direction = result.rules.direction
            self.keep = [self.design.formula.labels[term] for term in result.rules.keep]
            if result.rules.criterion.name in names:
                criterion = result.rules.criterion.name
        directions = {label: name for name, label in DIRECTION_NAMES.items()}
        self.direction = menu("Sélection", directions, direction)
        self.criterion = menu("Critère", {labels[name]: name for name in names}, criterion)
        self.assemble([self.direction, self.criterion])

    def presets(self) -> dict[str, dict[object, object]]:
        return {DIRECTION_NAMES[name]: {self.direction: name} for name in ("forward", "backward")}

    def view(self) -> str:
        path = step_design(self.design, self.direction.value, self.criterion.value, keep=self.keep)
        values = all_models(self.design, path.rules)
        sign, last = path.rules.criterion.sign, path.steps[-1]
        best = min(values, key=lambda model: sign * values[model])
        visited = [frozenset(step.positions) for step in path.steps]
        examined = {frozenset(s.after(c)) for s in path.steps for c in range(len(s.candidates))}
        examined.update(visited)

        labels = self.design.formula.labels
        places = _layout(list(values))
        reach = max(y for _, y in places.values()) + 0.75
        spacing = 36 if len(values) <= 32 else 29
        size = min(150 * (len(labels) + 1), 840), int(2 * reach * spacing)
        canvas = Canvas((-0.5, len(labels) + 0.5), (-reach, reach), self.title, size)

        def link(one: Model, other: Model, colour: str, width: float, opacity: float) -> None:
            (x, y), (next_x, next_y) = sorted([places[one], places[other]])
            canvas.line([x + 0.33, next_x - 0.33], [y, next_y], colour, width, opacity=opacity)

        for one, other in combinations(values, 2):
            if len(one ^ other) == 1:
                link(one, other, GREY, 1, 0.25)
        for one, other in pairwise(visited):
            link(one, other, ORANGE, 4, 1)
        short = max(map(len, labels)) * len(labels) <= 20
        for model, (x, y) in places.items():
            colour = ORANGE if model in visited else BLUE if model in examined else GREY
            canvas.box(
                (x - 0.33, x + 0.33), (y - 0.45, y + 0.45), colour, 0.3 - 0.18 * (colour == GREY)
            )
            if model == best:
                corners = np.array([[-1, 1, 1, -1, -1], [-1, -1, 1, 1, -1]])
                canvas.line(x + 0.33 * corners[0], y + 0.45 * corners[1], GREEN, 3.5)
            name = (
                " ".join(labels[t] if short else str(t + 1) for t in sorted(model)) or "constante"
            )
            canvas.text(x, y, name, shift=(0, -2), size=min(12, 165 / len(name)))
            canvas.text(x, y, criterion_value(last, values[model]), shift=(0, 11), size=11)

        verdict = f"La recherche examine {len(examined)} modèles sur {len(values)} et "
        reached = sign * (last.value - values[best]) < 1e-9
        optimum = (
            f"{model_name([labels[t] for t in sorted(best)])} "
            f"({criterion_value(last, values[best])})"
        )
        if reached:
            verdict += f"atteint l'optimum : {optimum}."
        else:
            found = f"{model_name(path.terms)} ({criterion_value(last, last.value)})"
            verdict += f"s'arrête sur {found}. Elle manque l'optimum : {optimum}."
        moves = ", ".join(path.moves) or "aucun mouvement"
        key = f"Orange : le chemin ({moves}). Bleu : aussi examinés. Cadre vert : l'optimum."
        if not short:
            key += (
                " " + ", ".join(f"{rank} = {label}" for rank, label in enumerate(labels, 1)) + "."
            )
        box = Paragraph(verdict, "box right" if reached else "box wrong")
        return box.html() + canvas.html() + Paragraph(key).html()
