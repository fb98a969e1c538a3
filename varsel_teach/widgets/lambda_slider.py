"""One slider on λ, linking the coefficient path, the error curve and the active columns."""

from copy import copy
from functools import partial
from html import escape
from typing import Any

import numpy as np

from varsel_teach.display.cv_lasso import RULE_COLOURS
from varsel_teach.display.document import Paragraph, title
from varsel_teach.display.lasso import heading
from varsel_teach.display.palette import BLUE, GREY, SERIES
from varsel_teach.display.svg import INK, Chart, span, ticks
from varsel_teach.display.tables import number
from varsel_teach.errors import VarselError, counted
from varsel_teach.selection.lasso import RULES, CvLasso, LassoPath
from varsel_teach.widgets.base import Explorer, button, chips, row, scale

# Every move sends the whole panel to the browser, so its size must not grow with the data's.
MAX_CURVES = 40
MAX_CHIPS = 16
SIZE = (390, 280)


def log_axis(lambdas: np.ndarray) -> tuple[np.ndarray, dict[float, str]]:
    """Positions and ticks. λ = 0 has no logarithm: it sits one decade left of the others."""
    positive = lambdas[lambdas > 0]
    zero = float(np.log10(positive.min(initial=np.inf if len(positive) else 1))) - 1
    logs = np.log10(positive)
    marks = {}
    if len(logs):
        powers = ticks((logs.min(), logs.max()), integer=True) if np.ptp(logs) >= 2 else {}
        marks = {power: f"{10**power:.3g}" for power in powers or (logs.min(), logs.max())}
    if len(positive) < len(lambdas):
        return np.append(logs, zero), marks | {zero: "0"}
    return logs, marks


def distinct_labels(lambdas: np.ndarray) -> list[str]:
    attempts = ([number(value, digits) for value in lambdas] for digits in range(4, 20))
    return next(labels for labels in attempts if len(set(labels)) == len(labels))


def with_cursor(background: Chart, x: float) -> Chart:
    chart = copy(background)
    chart.shapes = list(background.shapes)
    chart.line(x, chart.y_limits, INK, 1.5)
    return chart


class LambdaSlider(Explorer):
    """Un curseur sur λ, pour un résultat de `lasso_path` ou de `cv_lasso`."""

    title = "Le chemin des coefficients selon λ"

    def __init__(self, result: LassoPath | CvLasso) -> None:
        if not isinstance(result, LassoPath | CvLasso):
            raise VarselError(
                "LambdaSlider attend un résultat de lasso_path ou de cv_lasso, "
                f"et non un {type(result).__name__}."
            )
        super().__init__()
        self.cv = result if isinstance(result, CvLasso) else None
        self.path = path = result.path if isinstance(result, CvLasso) else result
        self.rules = {rule: self.cv.curve.index(rule) for rule in RULES} if self.cv else {}
        self.x, self.x_ticks = log_axis(path.lambdas)
        self.names = list(path.standardised_coefs.columns)
        self.effects = path.standardised_coefs.to_numpy()

        # Ridge has no order of entry: all its columns are active from the start.
        order = np.argsort(-np.abs(self.effects[-1]), kind="stable")
        if path.penalty.alpha > 0:
            order = path.solution.entry_order(path.design.matrix)
        self.drawn = order[:MAX_CURVES].tolist()
        self.colours = dict(zip(self.drawn, SERIES, strict=False))
        self.notes = list(path.notes)
        if len(order) > MAX_CURVES:
            which = "les premières entrées" if path.penalty.alpha > 0 else "les plus fortes"
            self.notes.append(f"{MAX_CURVES} courbes sur {len(order)} sont tracées : {which}.")
        self.path_chart = self._path_chart()
        self.score_chart = self._cv_chart(self.cv) if self.cv else self._explained_chart()

        # λ grows to the right, as on the charts; a value is an index into `path.lambdas`.
        options = {label: index for index, label in enumerate(distinct_labels(path.lambdas))}
        start = self.rules.get("1se", len(options) // 4)
        self.position = scale("λ", dict(reversed(options.items())), start)
        self.position.layout.width = "440px"
        jumps = [button(f"Aller à λ.{rule}", partial(self.jump, rule)) for rule in self.rules]
        self.assemble([self.position, *jumps])

    def jump(self, rule: str) -> None:
        self.position.value = self.rules[rule]

    def _chart(self, heights: tuple[float, float], name: str, y_label: str) -> Chart:
        limits = span(self.x, margin=0.03)
        return Chart(limits, heights, name, "λ (échelle log)", y_label, SIZE, self.x_ticks)

    def _path_chart(self) -> Chart:
        heights = span(self.effects[:, self.drawn], 0)
        chart = self._chart(heights, "Chemin des coefficients", "Coefficient (variable réduite)")
        chart.horizontal(0)
        for column in reversed(self.drawn):
            if column in self.colours:
                chart.line(self.x, self.effects[:, column], self.colours[column])
            else:
                chart.line(self.x, self.effects[:, column], GREY, 1, opacity=0.5)
        return chart

    def _explained_chart(self) -> Chart:
        chart = self._chart((-0.03, 1.03), "Ajustement à l'apprentissage", "Déviance expliquée")
        chart.line(self.x, self.path.solution.explained)
        return chart

    def _cv_chart(self, cv: CvLasso) -> Chart:
        low, high = cv.cv_mean - cv.cv_se, cv.cv_mean + cv.cv_se
        # Small λ can overfit so badly that the minimum would vanish from the picture.
        heights = span(np.clip([low, high], 0, 2 * high[0]))
        chart = self._chart(
            heights, "Validation croisée (± une erreur type)", cv.path.design.family.error_name
        )
        band = np.append(low, high[::-1]).clip(max=2 * heights[1])
        chart.polygon(np.append(self.x, self.x[::-1]), band, BLUE, 0.18)
        chart.horizontal(high[self.rules["min"]])
        chart.line(self.x, cv.cv_mean.clip(max=2 * heights[1]))
        for row_number, (rule, index) in enumerate(self.rules.items()):
            colour = RULE_COLOURS[rule]
            chart.vertical(self.x[index], colour)
            on_left = self.x[index] < np.mean(chart.x_limits)
            anchor, shift = "start" if on_left else "end", 4 if on_left else -4
            place = (shift, 14 + 15 * row_number)
            chart.text(self.x[index], heights[1], f"λ.{rule}", colour, anchor, place, 12)
        return chart

    def _chip(self, column: int, index: int) -> str:
        colour = self.colours.get(column)
        dot = f'<span style="color:{colour}">●</span> ' if colour else ""
        value = number(self.path.solution.slopes[index, column], 3)
        return f'<span class="vt-chip">{dot}{escape(self.names[column])} : {value}</span>'

    def _columns(self, index: int) -> str:
        sizes = np.abs(self.effects[index])
        active = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)].tolist()
        shown = " ".join(self._chip(column, index) for column in active[:MAX_CHIPS])
        if len(active) > MAX_CHIPS:
            shown += f" et {counted(len(active) - MAX_CHIPS, 'autre')}"
        everything = self.path.design.encoding.column_names
        if len(everything) <= MAX_CHIPS:
            present = {self.names[column] for column in active}
            shown += " " + chips([name for name in everything if name not in present], ())
        return f"<p>Coefficients, dans les unités d'origine : {shown.strip() or 'tous nuls'}</p>"

    def view(self) -> str:
        index = self.position.value
        x, effects = self.x[index], self.effects[index]
        coefficients = with_cursor(self.path_chart, x)
        for column, colour in self.colours.items():
            coefficients.points(x, effects[column], colour, 3.5, hollow=effects[column] == 0)

        score = self.path.solution.explained[index]
        verdict = f"déviance expliquée : {100 * max(score, 0):.1f} %"
        if self.cv:
            score = self.cv.cv_mean[index]
            verdict = f"erreur : {number(score)} ± {number(self.cv.cv_se[index], 3)}"
        rules = "".join(f"λ.{rule} = " for rule, at in self.rules.items() if at == index)
        active = int(np.count_nonzero(effects))
        count = f"{counted(active, 'coefficient')} non nul{'s' * (active > 1)}"
        return (
            title(f"{rules or 'λ = '}{self.position.label} · {count} · {verdict}").html()
            + row(
                coefficients.html(),
                with_cursor(self.score_chart, x).points(x, score, INK, 4).html(),
            )
            + self._columns(index)
            + Paragraph(heading(self.path), "note").html()
        )

    def presets(self) -> dict[str, dict[Any, Any]]:
        last = len(self.x) - 1
        stops = {"Grand λ": last // 10, "λ intermédiaire": last // 3}
        if self.cv:
            stops = {f"λ.{rule}": self.rules[rule] for rule in ("1se", "min")}
        return {label: {self.position: at} for label, at in (stops | {"Petit λ": last}).items()}
