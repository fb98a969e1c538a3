"""The step-through of a stepwise search, with its "À vous de jouer" mode."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from varsel_teach.display.document import Paragraph, title
from varsel_teach.display.palette import BLUE, GREEN, GREY
from varsel_teach.display.svg import Chart, span, ticks
from varsel_teach.display.tables import model_name, p_value
from varsel_teach.display.trace import (
    DIRECTION_NAMES,
    action,
    candidates_table,
    criterion_phrase,
    criterion_value,
    explain,
)
from varsel_teach.errors import VarselError
from varsel_teach.models.criteria import GAUSSIAN_ONLY, LABELS, make_criterion
from varsel_teach.selection.path import Step, StepPath
from varsel_teach.selection.stepwise import Neighbourhood, choose, search
from varsel_teach.widgets.base import Stepper, button, checkbox, chips, menu, row, toolbar

MAX_CANDIDATES_SHOWN = 12
MAX_CHIPS = 30
MAX_BUTTONS = 40


def criterion_curve(steps: list[Step], position: int, reveal: bool = True) -> str:
    """The criterion so far, and this step's candidates."""
    step = steps[position]
    values = [past.value for past in steps]
    limits = -0.3, max(len(steps), 3) + 0.3
    heights = span(values, *(past.values for past in (steps if reveal else [])))
    label = step.rules.criterion.label
    chart = Chart(
        limits,
        heights,
        f"{label} au fil des mouvements",
        "Mouvements effectués",
        label,
        (390, 260),
        ticks(limits, integer=True),
    )
    chart.horizontal(step.value)
    if reveal:
        chart.points(position + 1, step.values, GREY, 3.5, hollow=True)
        if step.chosen is not None:
            best = step.values[step.chosen]
            chart.line([position, position + 1], [step.value, best], GREEN, dashed=True)
            chart.points(position + 1, best, GREEN, 5)
    chart.line(range(position + 1), values[: position + 1], BLUE)
    return chart.points(range(position + 1), values[: position + 1], BLUE, 4.5).html()


def compare_move(step: Step, picked: int | None) -> Paragraph:
    """How the student's move (None: stopping) compares with the algorithm's."""
    best = choose(step)
    if picked == best:
        reason = explain(replace(step, chosen=best))
        return Paragraph(f"Bien joué, l'algorithme fait de même. {reason}", "box right")
    name, now = criterion_phrase(step), criterion_value(step, step.value)

    def score(candidate: int) -> str:
        if step.rules.by_tests:
            return f"p-valeur : {p_value(step.tests[1][candidate])}"
        return criterion_value(step, step.values[candidate])

    if step.rules.by_tests:
        outcome = "Vous vous arrêtez."
        if picked is not None:
            outcome = f"Vous jouez « {step.label(picked)} » ({score(picked)})."
    elif picked is None:
        outcome = f"Vous vous arrêtez avec {name} à {now}."
    else:
        outcome = f"{action(step, picked)} fait passer {name} de {now} à {score(picked)}."
    alternative = "L'algorithme, lui, se serait arrêté."
    if best is not None:
        alternative = f"L'algorithme aurait joué « {step.label(best)} » ({score(best)})."
    return Paragraph(f"{outcome} {alternative}", "box wrong")


class StepThrough(Stepper):
    """La sélection pas à pas, étape par étape."""

    title = "La sélection pas à pas, étape par étape"

    def __init__(self, path: StepPath, play: bool = False) -> None:
        super().__init__()
        self.original = self.path = path
        self.notes = path.notes
        design, rules = path.design, path.rules
        criteria = {
            label: name
            for name, label in LABELS.items()
            if design.family.is_gaussian or name not in GAUSSIAN_ONLY
        }
        if rules.criterion.name == "k":
            criteria[rules.criterion.label] = "k"
        self.null, self.full = rules.keep, tuple(range(len(design.formula.terms)))
        starts = {"modèle nul": self.null, "modèle complet": self.full}
        if (start := path.steps[0].positions) not in starts.values():
            starts["votre modèle"] = start
        directions = {label: name for name, label in DIRECTION_NAMES.items()}
        self.direction = menu("Sélection", directions, rules.direction)
        self.criterion = menu("Critère", criteria, rules.criterion.name)
        self.start = menu("Départ", starts, start)
        self.playing = checkbox("À vous de jouer", play)
        self.moves = toolbar()
        self._buttons: list[Any] = []
        self.problem: VarselError | None = None
        navigation = self.navigation(len(path.steps))

        self.direction.observe(lambda _: self._follow_direction(), "value")
        for control in (self.direction, self.criterion, self.start, self.playing):
            control.observe(lambda _: self._restart(), "value")
        self._new_game()
        settings = [self.direction, self.criterion, self.start]
        self.assemble(settings, [*navigation, self.playing], below=[self.moves])

    def _follow_direction(self) -> None:
        natural = {"forward": self.null, "backward": self.full}
        self.start.value = natural.get(self.direction.value, self.start.value)

    def _restart(self) -> None:
        design, rules = self.original.design, self.original.rules
        with self.batch():
            try:
                if self.criterion.value != rules.criterion.name:
                    rules = replace(rules, criterion=make_criterion(design, self.criterion.value))
                rules = replace(rules, direction=self.direction.value)
                self.path, self.problem = search(design, rules, self.start.value), None
            except VarselError as error:
                self.problem = error
            self.notes = self.path.notes
            self.position.value, self.position.max = 0, len(self.path.steps) - 1
            self._new_game()

    def _new_game(self) -> None:
        self.played = [self.path.steps[0]]
        question = "Quel mouvement améliore le plus le critère ?"
        if self.path.rules.by_tests:
            question = "Quel terme les tests font-ils entrer ou sortir ?"
        if not len(self.played[0].candidates):
            question = "Aucun mouvement n'est permis depuis ce modèle : changez de départ."
        self.feedback = Paragraph(question, "box")
        self.finished = False
        for control in (self.previous, self.next, self.position):
            control.layout.display = "none" if self.playing.value else None
        self._offer_moves()

    def _offer_moves(self) -> None:
        self._offers: list[tuple[str, str, Callable[[], None]]] = []
        if self.playing.value and not self.problem:
            step = self.played[-1]
            if not self.finished:
                ranked = (step.rules.criterion.sign * step.values).argsort()
                for candidate in sorted(ranked[:MAX_BUTTONS].tolist()):
                    self._offers.append((step.label(candidate), "", partial(self.pick, candidate)))
                self._offers.append(("S'arrêter", "stop", partial(self.pick, None)))
            self._offers.append(("Recommencer", "undo", self._restart))
        # Buttons are relabelled, not replaced: a new one would not have the keyboard focus.
        for rank in range(len(self._buttons), len(self._offers)):
            self._buttons.append(button("", partial(self._press, rank)))
        for control, (label, icon, _) in zip(self._buttons, self._offers, strict=False):
            control.description, control.icon = label, icon
        self.moves.children = self._buttons[: len(self._offers)]

    def _press(self, rank: int) -> None:
        if rank < len(self._offers):  # the second click of a double click may come too late
            self._offers[rank][2]()
        if rank >= len(self._offers) > 0:
            self._buttons[len(self._offers) - 1].focus()

    def pick(self, candidate: int | None) -> None:
        step = self.played[-1]
        self.feedback = compare_move(step, candidate)
        if candidate is None:
            self.finished = True
        else:
            self.played.append(Neighbourhood(step.design, step.rules).around(step.after(candidate)))
        self._offer_moves()
        self.refresh()

    def _model(self, step: Step, heading: str) -> str:
        labels = step.design.formula.labels
        value = f"{step.rules.criterion.label} = {criterion_value(step, step.value)}"
        shown = chips(labels if len(labels) <= MAX_CHIPS else step.terms, step.terms)
        return f"{title(f'{heading} · {value}').html()}<p>Modèle courant : {shown}</p>"

    def _game(self) -> str:
        step = self.played[-1]
        panels = [criterion_curve(self.played, len(self.played) - 1, reveal=False)]
        # The table of the move just played: that of the next one would give it away.
        if judged := self.played[-1:] if self.finished else self.played[-2:-1]:
            solved = replace(judged[0], chosen=choose(judged[0]))
            caption = Paragraph("Les candidats du coup que vous venez de jouer :", "note").html()
            panels.insert(0, caption + candidates_table(solved, MAX_CANDIDATES_SHOWN).html())
        ending = ""
        if self.finished:
            ending = Paragraph(
                f"Votre modèle : {model_name(step.terms)} ({criterion_value(step, step.value)}). "
                f"Celui de l'algorithme : {model_name(self.path.terms)} "
                f"({criterion_value(step, self.path.value)})."
            ).html()
        return self._model(step, "À vous de jouer") + self.feedback.html() + row(*panels) + ending

    def view(self) -> str:
        if self.problem:
            raise self.problem
        if self.playing.value:
            return self._game()
        steps, position = self.path.steps, self.position.value
        step = steps[position]
        table = candidates_table(step, MAX_CANDIDATES_SHOWN).html()
        return (
            self._model(step, f"Étape {position + 1} sur {len(steps)}")
            + Paragraph(explain(step, self.path.stop), "box" if step.move else "box right").html()
            + row(table, criterion_curve(steps, position))
        )

    def presets(self) -> dict[str, dict[object, object]]:
        return {"": {}} if self.playing.value else super().presets()
