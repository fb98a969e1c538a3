"""Fit against penalty: which size wins as the price of a coefficient and the sample size move."""

from typing import Any

import pandas as pd

from varsel_teach.display.document import Paragraph
from varsel_teach.display.palette import BLUE, GREEN, GREY, ORANGE, PURPLE
from varsel_teach.display.svg import INK, Chart, ticks
from varsel_teach.display.tables import Table
from varsel_teach.errors import counted
from varsel_teach.experiments.penalty import (
    COEFFICIENTS,
    N_DRAWS,
    N_VARIABLES,
    SAMPLE_SIZES,
    SIZES,
    TRUE_SIZE,
    NestedFits,
    nested_fits,
)
from varsel_teach.models.criteria import LABELS
from varsel_teach.widgets.base import Explorer, menu, row, scale, slider

LARGEST_K = 12.0
K_STEP = 0.1
DRAWS_OFFERED = 20
RULES = ("AIC", "hq", "BIC", "bozdogan")  # by increasing penalty
FREE = "free"
CHART_SIZE = (390, 270)
SIZE_TICKS: dict[float, str] = {size: str(size) for size in range(0, N_VARIABLES + 1, 3)}


def verdict(size: int, k: float) -> Paragraph:
    outcome = "c'est le vrai modèle"
    if size < TRUE_SIZE:
        outcome = f"il manque {counted(TRUE_SIZE - size, 'variable utile')}"
    elif size > TRUE_SIZE:
        outcome = f"il y a {counted(size - TRUE_SIZE, 'variable inutile')}"
    return Paragraph(
        f"Avec k = {k:.2f}, le minimum est à {counted(size, 'variable')} : {outcome}.",
        "box right" if size == TRUE_SIZE else "box wrong",
    )


def terms_chart(fits: NestedFits, draw: int, k: float) -> str:
    misfit, penalty, total = fits.terms(draw, k)
    size = fits.chosen(k)[draw]
    # The smallest models can be off the scale: at large n they would flatten the minimum.
    top = max(60, 1.45 * total[TRUE_SIZE:].max())
    chart = Chart(
        (-0.5, N_VARIABLES + 0.5),
        (-0.03 * top, top),
        "Ajustement + pénalité = critère",
        "Nombre de variables",
        "Valeur, à une constante près",
        CHART_SIZE,
        SIZE_TICKS,
    )
    chart.legend([("critère", PURPLE), ("pénalité", ORANGE), ("ajustement", BLUE)])
    chart.vertical(TRUE_SIZE, GREEN).text(TRUE_SIZE, top, "vrai modèle", GREEN, "start", (5, 14))
    chart.line(SIZES, misfit, BLUE).line(SIZES, penalty, ORANGE).line(SIZES, total, PURPLE, 3)
    return chart.points(SIZES, total, PURPLE).points(size, total[size], INK, 7, hollow=True).html()


def staircase_chart(fits: NestedFits, draw: int, k: float) -> str:
    limits, top = (-0.3, LARGEST_K + 0.3), N_VARIABLES + 9  # room for the criteria's names
    chart = Chart(
        limits,
        (-0.7, top),
        "Le modèle retenu selon k",
        "Pénalité k par coefficient",
        "Variables retenues",
        CHART_SIZE,
        ticks(limits, integer=True),
        SIZE_TICKS,
    )
    for rank, name in enumerate(RULES):
        position, height = fits.named_penalties[name], top - 2.2 * rank
        chart.line(position, [-0.7, height], GREY, 1)
        chart.text(position, height, LABELS[name], anchor="start", shift=(3, 10), size=12)
    chart.horizontal(TRUE_SIZE, GREEN)
    chart.text(LARGEST_K, TRUE_SIZE, "vrai modèle", GREEN, "end", (0, -7))
    chart.line(*fits.staircase(draw, LARGEST_K), PURPLE, 3)
    return chart.points(k, fits.chosen(k)[draw], INK, 7, hollow=True).html()


def shares_table(fits: NestedFits, rule: str, k: float) -> Table:
    penalties = {name: fits.named_penalties[name] for name in ("AIC", "BIC")} | {rule: k}
    table = pd.DataFrame(
        [(price, *(100 * fits.shares(price))) for price in penalties.values()],
        index=[LABELS.get(name, "Votre k") for name in penalties],
        columns=["k", "Trop petit", "Vrai modèle", "Trop grand"],
    )
    text = table.map("{:.1f} %".format).assign(k=table["k"].map("{:.2f}".format))
    return Table(
        text, index=f"Sur {N_DRAWS} tirages", marks={list(penalties).index(rule): "current"}
    )


class Penalty(Explorer):
    """Le prix d'une variable : ajustement, pénalité et somme, sur des données simulées."""

    title = "Le prix d'une variable"
    notes = (
        f"Données simulées : y = {' + '.join(f'{c:g} x{j}' for j, c in enumerate(COEFFICIENTS, 1))}"
        f" + bruit. Les variables entrent dans l'ordre, de x1 à x{N_VARIABLES}.",
    )

    def __init__(self) -> None:
        super().__init__()
        self.fits = nested_fits()
        self.rule = menu("Critère", {LABELS[r]: r for r in RULES} | {"k libre": FREE}, "AIC")
        self.k = slider("k", 2.0, 0.0, LARGEST_K, K_STEP)
        self.n = scale("n", {str(n): n for n in SAMPLE_SIZES}, 100)
        self.draw = menu("Tirage", {str(draw + 1): draw for draw in range(DRAWS_OFFERED)}, 0)
        for control in (self.rule, self.n):
            control.observe(lambda _: self._follow_rule(), "value")
        self.k.observe(lambda _: self._leave_rule(), "value")
        self.assemble([self.rule, self.k], [self.draw, self.n])

    @property
    def price(self) -> float:
        """La pénalité k : celle du critère choisi, sans l'arrondi du curseur."""
        named = self.fits[self.n.value].named_penalties
        return float(named.get(self.rule.value, self.k.value))

    def _follow_rule(self) -> None:
        self.k.value = round(self.price, 1)

    def _leave_rule(self) -> None:
        if abs(self.k.value - round(self.price, 1)) > K_STEP / 2:
            self.rule.value = FREE

    def view(self) -> str:
        fits, draw, k = self.fits[self.n.value], self.draw.value, self.price
        return (
            verdict(int(fits.chosen(k)[draw]), k).html()
            + row(terms_chart(fits, draw, k), staircase_chart(fits, draw, k))
            + shares_table(fits, self.rule.value, k).html()
        )

    def presets(self) -> dict[str, dict[Any, Any]]:
        stories = [(FREE, 100), ("AIC", 100), ("BIC", 100), ("AIC", 20), ("BIC", 1000)]
        return {
            f"{LABELS.get(rule, 'k = 0')}, n = {n}": {self.k: 0.0, self.n: n, self.rule: rule}
            for rule, n in stories
        }
