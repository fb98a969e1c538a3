"""Figures of a stepwise search: its criterion, its p-values, its residuals."""

from collections import defaultdict
from itertools import pairwise

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from varsel_teach.display.figures import figure, literal
from varsel_teach.display.palette import BLUE, GREY, ORANGE
from varsel_teach.display.trace import heading
from varsel_teach.errors import VarselError
from varsel_teach.selection.path import StepPath

MAX_PANELS = 9


def _label_moves(axes: Axes, path: StepPath, *last: str) -> None:
    labels = ["départ", *map(literal, path.moves), *last]
    slanted = sum(map(len, labels)) > 55
    axes.set_xticks(range(len(labels)), labels, rotation=50 * slanted)
    if slanted:
        for label in axes.get_xticklabels():
            label.set(horizontalalignment="right", rotation_mode="anchor")


def criterion_plot(path: StepPath) -> Figure:
    canvas, axes = figure(notes=path.notes)
    for rank, step in enumerate(path.steps, 1):
        label = "candidats examinés" if rank == 1 else None
        axes.plot([rank] * len(step.values), step.values, "o", color=GREY, mfc="none", label=label)
    axes.plot([step.value for step in path.steps], "o-", color=BLUE, label="modèle courant")
    _label_moves(axes, path, *["refusés"] * (len(path.steps[-1].candidates) > 0))
    axes.set_ylabel(path.rules.criterion.label)
    axes.set_title(heading(path), fontsize=11)
    axes.legend()
    return canvas


def p_value_plot(path: StepPath) -> Figure:
    canvas, axes = figure(size=(7.4, 4), notes=path.notes)
    series: dict[str, dict[int, float]] = defaultdict(dict)
    for rank, step in enumerate(path.steps):
        for term, value in zip(step.candidates, step.tests[1], strict=True):
            series[path.design.formula.labels[term]][rank] = max(value, 1e-16)
    kept: list[tuple[Line2D, str]] = []
    others: list[tuple[Line2D, str]] = []
    for term, values in series.items():
        style = {"linewidth": 2.2} if term in path.terms else {"linewidth": 1, "color": GREY}
        (line,) = axes.plot(list(values), list(values.values()), "o-", markersize=4, **style)
        (kept if term in path.terms else others).append((line, literal(term)))
    threshold = axes.axhline(path.rules.alpha_in, linestyle=":", color="black")
    entries = [*kept[:12], *((line, "non retenues") for line, _ in others[:1])]
    entries.append((threshold, f"seuil {path.rules.alpha_in:g}"))
    canvas.legend(*zip(*entries, strict=True), loc="outside right center", frameon=False)
    _label_moves(axes, path)
    axes.set(yscale="log", ylabel="p-valeur", title="Évolution des p-valeurs")
    return canvas


def residual_plot(path: StepPath) -> Figure:
    from varsel_teach.models.fitting import fit_design

    design = path.design
    entries = [
        (before, after, design.columns_of(after.positions[-1:]))
        for before, after in pairwise(path.steps)
        if len(after.positions) > len(before.positions)
    ]
    entries = [entry for entry in entries if len(entry[2]) == 1][:MAX_PANELS]
    if not entries:
        raise VarselError(
            "Ce graphique montre l'entrée des variables numériques : il n'y en a pas."
        )
    width = 2 if len(entries) == 4 else min(len(entries), 3)
    canvas, grid = figure(
        -(-len(entries) // width), width, notes=path.notes, squeeze=False, sharey=True
    )
    for axes, (before, after, columns) in zip(grid.flat, entries, strict=False):
        x = design.matrix[:, columns[0]]
        for step, colour, label in ((before, ORANGE, "avant son entrée"), (after, BLUE, "après")):
            residuals = design.y - fit_design(design.with_terms(step.positions)).fittedvalues
            axes.plot(x, residuals, ".", color=colour, alpha=0.7, label=label)
            line = np.polynomial.Polynomial.fit(x, residuals, 1)
            axes.plot(*line.linspace(2), color=colour)
        axes.set_xlabel(literal(after.terms[-1]))
    for axes in grid.flat[len(entries) :]:
        axes.set_visible(False)
    for axes in grid[:, 0]:
        axes.set_ylabel("Résidus")
    grid[0, 0].legend(fontsize=9)
    return canvas


PLOTS = {"criterion": criterion_plot, "p_values": p_value_plot, "residuals": residual_plot}
