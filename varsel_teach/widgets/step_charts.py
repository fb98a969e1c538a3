"""The chart beside a step's candidates: the criterion's course, or the tests' p-values."""

import numpy as np

from varsel_teach.display.palette import BLUE, GREEN, GREY
from varsel_teach.display.svg import Chart, span, ticks
from varsel_teach.selection.path import Step
from varsel_teach.widgets.p_value_axis import abscissa, p_value_rows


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


def p_value_chart(step: Step, limit: int) -> str:
    """The candidates' p-values against the thresholds that they have to cross."""
    p_values, rules = step.tests[1], step.rules
    tested = np.flatnonzero(np.isfinite(p_values))
    # Those nearest to moving: the smallest among entries, the largest among exits.
    urgency = np.where(step.changes > 0, p_values, 1 - p_values)[tested]
    shown = sorted(tested[urgency.argsort()[:limit]].tolist(), key=p_values.__getitem__)
    if not shown:
        return ""
    thresholds = {rules.alpha_in if step.changes[c] > 0 else rules.alpha_out for c in shown}
    names = [step.label(candidate) for candidate in shown]
    chart = p_value_rows(
        [name if len(name) < 17 else f"{name[:15]}…" for name in names],
        "Entrer à gauche du seuil, sortir à droite",
        (390, max(160, 84 + 20 * len(shown))),
        {min(thresholds): f"{min(thresholds):g}"},
    )
    for threshold in thresholds:
        chart.vertical(abscissa(threshold))
    for rank, candidate in enumerate(shown):
        power = abscissa(p_values[candidate])
        is_chosen = candidate == step.chosen
        chart.points(power, rank, GREEN if is_chosen else GREY, 5, hollow=not is_chosen)
    return chart.html()
