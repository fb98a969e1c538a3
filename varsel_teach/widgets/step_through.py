"""The step-through of a stepwise search, with its "À vous de jouer" mode."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from time import monotonic
from typing import Any

from varsel_teach.display.document import Paragraph, title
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
from varsel_teach.models.criteria import criterion_labels, make_criterion
from varsel_teach.selection.path import Step, StepPath
from varsel_teach.selection.stepwise import Neighbourhood, choose, search
from varsel_teach.widgets.base import Stepper, button, checkbox, chips, menu, row, toolbar
from varsel_teach.widgets.step_charts import criterion_curve, p_value_chart

MAX_CANDIDATES_SHOWN = 12
MAX_CHIPS = 30
MAX_BUTTONS = 40
DOUBLE_CLICK_SECONDS = 0.5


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


def _table(step: Step) -> str:
    """A test takes two columns: without the gain, the chart still fits beside them."""
    return candidates_table(step, MAX_CANDIDATES_SHOWN, with_gain=not step.rules.by_tests).html()


class StepThrough(Stepper):
    """La sélection pas à pas, étape par étape."""

    title = "La sélection pas à pas, étape par étape"

    def __init__(self, path: StepPath, play: bool = False) -> None:
        super().__init__()
        self.original = self.path = path
        self.notes = path.notes
        design, rules = path.design, path.rules
        criteria = {label: name for name, label in criterion_labels(design.family).items()}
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
        self._last_press: tuple[object, float] = (None, 0.0)
        self.commands = [
            button(label, partial(self._once, label, command), icon)
            for label, command, icon in (
                ("S'arrêter", partial(self.pick, None), "stop"),
                ("Annuler", self.undo, "undo"),
                ("Recommencer", self._restart, "refresh"),
            )
        ]
        self.problem: VarselError | None = None
        navigation = self.navigation(len(path.steps))

        self.direction.observe(lambda _: self._follow_direction(), "value")
        for control in (self.direction, self.criterion, self.start, self.playing):
            control.observe(lambda _: self._restart(), "value")
        self._new_game()
        settings = [self.direction, self.criterion, self.start]
        # The moves are above the view, whose changing height would slide them under the pointer.
        self.assemble(settings, [*navigation, self.playing, *self.commands], [self.moves])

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
        self.picks: list[int | None] = []
        for control in (self.previous, self.next, self.position):
            control.layout.display = "none" if self.playing.value else None
        for control in self.commands:
            control.layout.display = None if self.playing.value else "none"
        self._offer_moves()

    @property
    def finished(self) -> bool:
        return None in self.picks

    def _offer_moves(self) -> None:
        step = self.played[-1]
        ranked = (step.rules.criterion.sign * step.values).argsort()
        is_open = self.playing.value and not self.problem and not self.finished
        self._offers = sorted(ranked[:MAX_BUTTONS].tolist()) if is_open else []
        # Buttons are relabelled, not replaced: a new one would not have the keyboard focus.
        # They share one width, so that the second click of a double click meets the same button.
        longest = max(map(len, step.design.formula.labels), default=0)
        for rank in range(len(self._buttons), len(self._offers)):
            self._buttons.append(button("", partial(self._once, rank, partial(self._play, rank))))
            self._buttons[-1].layout.width = f"{min(longest, 30) + 7}ch"
        for control, candidate in zip(self._buttons, self._offers, strict=False):
            control.description = control.tooltip = step.label(candidate)
        self.moves.children = self._buttons[: len(self._offers)]

    def _once(self, pressed: object, command: Callable[[], None]) -> None:
        last, moment = self._last_press
        if pressed != last or monotonic() - moment > DOUBLE_CLICK_SECONDS:
            command()
            self._last_press = pressed, monotonic()

    def _play(self, rank: int) -> None:
        if rank < len(self._offers):
            self.pick(self._offers[rank])
        if rank >= len(self._offers):  # the button has gone, and the focus with it
            (self.moves.children or self.commands[:1])[-1].focus()

    def pick(self, candidate: int | None) -> None:
        if self.finished:
            return
        step = self.played[-1]
        self.picks.append(candidate)
        if candidate is not None:
            self.played.append(Neighbourhood(step.design, step.rules).around(step.after(candidate)))
        self._offer_moves()
        self.refresh()

    def undo(self) -> None:
        if self.picks and self.picks.pop() is not None:
            self.played.pop()
        self._offer_moves()
        self.refresh()

    def _model(self, step: Step, heading: str) -> str:
        labels, rules = step.design.formula.labels, step.rules
        guide = f"{rules.criterion.label} = {criterion_value(step, step.value)}"
        if rules.by_tests:
            guide = f"entrée si p < {rules.alpha_in:g}, sortie si p > {rules.alpha_out:g}"
        shown = chips(labels if len(labels) <= MAX_CHIPS else step.terms, step.terms)
        return f"{title(f'{heading} · {guide}').html()}<p>Modèle courant : {shown}</p>"

    def _question(self) -> str:
        if not len(self.played[0].candidates):
            return "Aucun mouvement n'est permis depuis ce modèle : changez de départ."
        if self.path.rules.by_tests:
            return "Quel terme les tests font-ils entrer ou sortir ?"
        return "Quel mouvement améliore le plus le critère ?"

    def _outcome(self, step: Step) -> str:
        value = f" ({criterion_value(step, step.value)})" * (not step.rules.by_tests)
        return model_name(step.terms) + value

    def _game(self) -> str:
        step, by_tests = self.played[-1], self.path.rules.by_tests
        feedback, panels = Paragraph(self._question(), "box"), []
        if self.picks:  # the table of the move just played: that of the next would give it away
            judged = self.played[len(self.picks) - 1]
            feedback, solved = (
                compare_move(judged, self.picks[-1]),
                replace(judged, chosen=choose(judged)),
            )
            caption = Paragraph("Les candidats du coup que vous venez de jouer :", "note").html()
            panels = [caption + _table(solved)]
            panels += [p_value_chart(solved, MAX_CANDIDATES_SHOWN)] if by_tests else []
        if not by_tests:
            panels.append(criterion_curve(self.played, len(self.played) - 1, reveal=False))
        ending = Paragraph(
            f"Votre modèle : {self._outcome(step)}. "
            f"Celui de l'algorithme : {self._outcome(self.path.steps[-1])}."
        )
        heading = self._model(step, "À vous de jouer")
        return heading + feedback.html() + ending.html() * self.finished + row(*panels)

    def view(self) -> str:
        if self.problem:
            raise self.problem
        if self.playing.value:
            return self._game()
        steps, position = self.path.steps, self.position.value
        step = steps[position]
        chart = (
            p_value_chart(step, MAX_CANDIDATES_SHOWN)
            if step.rules.by_tests
            else criterion_curve(steps, position)
        )
        return (
            self._model(step, f"Étape {position + 1} sur {len(steps)}")
            + Paragraph(explain(step, self.path.stop), "box" if step.move else "box right").html()
            + row(_table(step), chart)
        )

    def presets(self) -> dict[str, dict[object, object]]:
        return {"": {}} if self.playing.value else super().presets()
