"""Climbing the likelihood of a simple regression by hand."""

from math import ceil, floor, log10
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.ticker import MaxNLocator

from varsel_teach.display.document import Paragraph
from varsel_teach.display.palette import BLUE, GREEN, GREY, ORANGE
from varsel_teach.display.svg import INK, Canvas, Chart, span, ticks
from varsel_teach.display.tables import number
from varsel_teach.experiments.likelihood import LineLikelihood, Parameters
from varsel_teach.widgets.base import Explorer, button, row, scale

MAX_BELLS = 15
BELL_HEIGHT = 0.11  # at the best σ, as a share of the x axis
CONTOUR_DROPS = (1, 3, 6, 12)
GAUGE_DEPTH = 20  # at least, in units of ln L


def notches(limits: tuple[float, float], best: float) -> dict[str, float]:
    """Round values for a slider; the nearest gives way to `best`, so that it can be reached."""
    grid = np.asarray(MaxNLocator(100, steps=[1, 2, 5, 10]).tick_values(*limits))
    decimals = max(0, 1 - floor(log10(grid[1] - grid[0]) + 1e-9))
    values = grid[(limits[0] <= grid) & (grid <= limits[1])].round(decimals) + 0.0
    values[np.abs(values - best).argmin()] = best
    return {f"{value:.{decimals}f}": value for value in values.tolist()}


def nearest(control: Any, target: float) -> float:
    return min((value for _, value in control.options), key=lambda value: abs(value - target))


class LikelihoodExplorer(Explorer):
    """Réglez β, α et σ d'une régression simple : `LikelihoodExplorer("y ~ x1", cement)`."""

    title = "La vraisemblance d'une droite"

    def __init__(self, formula: str, data: pd.DataFrame) -> None:
        super().__init__()
        self.model = model = LineLikelihood(formula, data)
        self.notes = model.notes
        best, flat = model.best, model.flat
        betas, alphas = model.contour(best.sigma, CONTOUR_DROPS[-1])
        self.beta_limits, self.alpha_limits = span(betas, flat.beta), span(alphas, flat.alpha)
        sigma_limits = best.sigma / 4, 1.8 * flat.sigma
        self.beta = scale("Constante β", notches(self.beta_limits, best.beta), best.beta)
        self.alpha = scale("Pente α", notches(self.alpha_limits, best.alpha), best.alpha)
        self.sigma = scale("Écart type σ", notches(sigma_limits, best.sigma), best.sigma)
        self.sliders = self.beta, self.alpha, self.sigma
        for control in self.sliders:
            control.layout.width = "285px"
        self.assemble(
            self.sliders,
            [
                button("Aller au maximum", lambda: self.move_to(best), "arrow-up"),
                button("Recommencer", lambda: self.move_to(flat), "undo"),
            ],
        )
        self.move_to(flat)

    @property
    def current(self) -> Parameters:
        return Parameters(*(control.value for control in self.sliders))

    def _settings(self, target: Parameters) -> dict[Any, float]:
        pairs = zip(self.sliders, target, strict=True)
        return {control: nearest(control, value) for control, value in pairs}

    def move_to(self, target: Parameters) -> None:
        with self.batch():
            for control, value in self._settings(target).items():
                control.value = value

    def _data_chart(self, at: Parameters) -> str:
        model = self.model
        x, y, best = model.x, model.y, model.best
        bell = BELL_HEIGHT * np.ptp(x)
        # One scale for every σ, so that a narrow bell is seen to be taller.
        stretch = bell / best.density(np.zeros(1))[0]
        limits = span(x, x.max() + 1.5 * bell)
        heights = span(y, best.mean(x) - 2.5 * best.sigma, best.mean(x) + 2.5 * best.sigma)
        title = "La droite et ses densités"
        chart = Chart(limits, heights, title, model.x_name, model.y_name, (460, 300))
        ranks = np.linspace(0, len(x) - 1, min(len(x), MAX_BELLS)).round().astype(int)
        shown = np.argsort(x, kind="stable")[ranks]
        errors = np.linspace(-3.2, 3.2, 41) * at.sigma
        for foot in np.unique(x[shown]):
            outline = foot + stretch * at.density(errors), at.mean(foot) + errors
            chart.polygon(*outline, BLUE, 0.14).line(*outline, BLUE, 1, opacity=0.6)
        chart.line(limits, at.mean(np.array(limits)), BLUE, 2.5)
        lengths = stretch * at.density(model.residuals(at))
        for i in shown:
            chart.line([x[i], x[i] + lengths[i]], y[i], ORANGE, 2.5)
        chart.points(x, y, INK, 3.2)
        return chart.legend([("— densité de l'observation", ORANGE)], "left").html()

    def _surface_chart(self, at: Parameters) -> str:
        model = self.model
        title = f"Courbes de niveau de ln L, pour σ = {self.sigma.label}"
        chart = Chart(
            self.beta_limits, self.alpha_limits, title, "Constante β", "Pente α", (390, 300)
        )
        (left, right), (bottom, top) = self.beta_limits, self.alpha_limits
        labelled = model.best.alpha
        for drop in CONTOUR_DROPS:
            betas, alphas = model.contour(at.sigma, drop)
            chart.polygon(betas, alphas, GREEN, 0.1).line(betas, alphas, GREEN, 1)
            beta, alpha = betas[alphas.argmax()], alphas.max()
            # Labels are not clipped, and pile up when the ellipses are small.
            if left < beta < right and labelled + 0.05 * (top - bottom) < alpha < top - 0.05 * (
                top - bottom
            ):
                chart.text(
                    beta, alpha, f"{model.ridge(at.sigma) - drop:.1f}", shift=(0, -3), size=11
                )
                labelled = alpha
        chart.points(model.best.beta, model.best.alpha, GREEN, 8, hollow=True)
        chart.points(at.beta, at.alpha, BLUE, 5.5)
        return chart.legend([("● votre droite", BLUE), ("○ le sommet", GREEN)]).html()

    def _gauge(self, value: float) -> str:
        top = self.model.maximum
        depth = max(GAUGE_DEPTH, ceil(2 * (top - self.model.log_likelihood(self.model.flat))))
        low = top - depth
        limits = low - 0.06 * depth, top + 0.17 * depth
        gauge = Canvas(limits, (-1, 1.4), "ln L comparée à son maximum", (870, 44))
        gauge.box((low, top), (0, 1), GREY, 0.2).box((low, max(low, value)), (0, 1), BLUE)
        gauge.line(top, [-0.3, 1.3], GREEN, 3).text(low, 0.5, "ln L", anchor="end", shift=(-8, 4))
        for position, label in ticks((low, top)).items():
            gauge.text(position, 0, label, shift=(0, 14), size=12)
        return gauge.text(top, 0.5, f"maximum {top:.2f}", GREEN, "start", (8, 4)).html()

    def _verdict(self, at: Parameters, value: float) -> Paragraph:
        model = self.model
        state = f"ln L = {value:.2f} ; somme des carrés = {number(model.sum_of_squares(at), 5)}."
        if at == model.best:
            return Paragraph(f"{state} C'est le maximum de vraisemblance.", "box right")
        gap = model.maximum - value
        distance = f"{gap:.2f}" if gap >= 0.01 else "moins de 0.01"
        advice = " La droite est la bonne : reste σ." if at[:2] == model.best[:2] else ""
        return Paragraph(f"{state} Vous êtes à {distance} du maximum.{advice}", "box")

    def view(self) -> str:
        at = self.current
        value = self.model.log_likelihood(at)
        charts = row(self._data_chart(at), self._surface_chart(at))
        return self._verdict(at, value).html() + charts + self._gauge(value)

    def presets(self) -> dict[str, dict[Any, Any]]:
        best = self.model.best
        return {
            "Droite horizontale": self._settings(self.model.flat),
            "σ trop petit": self._settings(best._replace(sigma=best.sigma / 2)),
            "σ trop grand": self._settings(best._replace(sigma=best.sigma * 2)),
            "Le maximum": self._settings(best),
        }
