"""Which terms each round of LOLO-DCV keeps, and what a frequency threshold makes of them."""

from typing import Any

import pandas as pd

from varsel_teach.display.document import Paragraph
from varsel_teach.display.lolo import METHOD_NAMES
from varsel_teach.display.palette import BLUE, GREEN, GREY, ORANGE, PURPLE
from varsel_teach.display.svg import INK, Canvas, Chart, span
from varsel_teach.display.tables import Table
from varsel_teach.errors import counted
from varsel_teach.experiments.double_cv import by_threshold, require_lolo
from varsel_teach.selection.lasso import RULES
from varsel_teach.selection.lolo import LoloDcv
from varsel_teach.widgets.base import Explorer, row, scale
from varsel_teach.widgets.double_cv import level_ticks, rule_menu

MAX_TERMS_SHOWN = 18
MAX_NAME_LENGTH = 26
ROW_HEIGHT = 19
CURVES = {"frequent": ("optimiste", PURPLE), "honest": ("honnête", GREEN)}


def percent(share: float) -> str:
    return f"{100 * share:.3g} %"


def heat_map(presence: pd.DataFrame, frequencies: pd.Series, frequent: int) -> str:
    """The `frequent` first terms are in colour, above the threshold's line."""
    height, width = presence.shape
    size = 460, ROW_HEIGHT * height + 26
    canvas = Canvas((0, width), (height, 0), "Termes retenus à chaque tour", size)
    canvas.margins = (170, 22, 50, 4)
    for place, label in level_ticks(presence.columns).items():
        canvas.text(place, 0, label, shift=(0, -7), size=11)
    for line, (term, rounds) in enumerate(presence.iterrows()):
        name, kept = str(term), line < frequent
        if len(name) > MAX_NAME_LENGTH:
            name = name[: MAX_NAME_LENGTH - 1] + "…"
        band = line + 0.06, line + 0.94
        canvas.box((0, width), band, GREY, 0.1)
        for column in rounds.to_numpy().nonzero()[0]:
            canvas.box((column + 0.05, column + 0.95), band, BLUE if kept else GREY, 0.5 + kept / 2)
        ink = INK if kept else GREY
        canvas.text(0, line + 0.5, name, ink, "end", (-6, 4), 12)
        canvas.text(
            width, line + 0.5, f"{100 * frequencies.iloc[line]:.0f} %", ink, "end", (44, 4), 12
        )
    return canvas.line((0, width), frequent, ORANGE, 3).html()


class PresenceMap(Explorer):
    """La carte de présence d'un résultat de `lolo_dcv`, avec un curseur sur le seuil."""

    title = "Les termes fréquents, selon le seuil"

    def __init__(self, result: LoloDcv) -> None:
        super().__init__()
        self.result = require_lolo(result)
        self.notes = result.notes
        variants = by_threshold(result)
        self.tables = {value: pd.DataFrame(variant.table) for value, variant in variants.items()}
        self.frequent = {
            (value, rule): variant.frequent(rule)
            for value, variant in variants.items()
            for rule in RULES
        }
        self.frequencies = {rule: result.frequencies(rule).loc[lambda f: f > 0] for rule in RULES}
        self.presence = {rule: result.presence(rule) for rule in RULES}
        self.threshold = scale("Seuil", {percent(v): v for v in variants}, result.threshold)
        self.rule = rule_menu()
        self.assemble([self.threshold, self.rule])

    def _map(self) -> str:
        rule = self.rule.value
        frequencies = self.frequencies[rule]
        if frequencies.empty:
            return Paragraph("Aucun tour ne retient de terme.").html()
        shown = self.presence[rule].head(min(len(frequencies), MAX_TERMS_SHOWN))
        html = heat_map(shown, frequencies, len(self.frequent[self.threshold.value, rule]))
        if len(shown) < len(frequencies):
            rest = f"Les {len(shown)} plus fréquents des {len(frequencies)} termes retenus."
            html += Paragraph(rest, "note").html()
        return html

    def _curves(self) -> str:
        deviances = pd.DataFrame({value: t["deviance"] for value, t in self.tables.items()}).T
        curves = {kind: deviances[f"{kind}_{self.rule.value}"] for kind in CURVES}
        rival = deviances.filter(["expert"])
        low, high = span(*curves.values(), rival)
        x = 100 * deviances.index.to_numpy()
        heights = low, high + 0.45 * (high - low)  # room for the legend
        chart = Chart(span(x), heights, "Selon le seuil", "Seuil (%)", "Déviance", (390, 240))
        chart.vertical(100 * self.threshold.value, ORANGE)
        entries = list(CURVES.values())
        if "expert" in rival:
            chart.horizontal(rival["expert"].iloc[0])
            entries.append(("experts", GREY))
        for kind, (_, colour) in CURVES.items():
            chart.line(x, curves[kind], colour)
            chart.points(100 * self.threshold.value, curves[kind][self.threshold.value], colour, 5)
        # On the side that the threshold's line leaves free.
        return chart.legend(entries, "left" if self.threshold.value > 0.7 else "right").html()

    def view(self) -> str:
        threshold, rule = self.threshold.value, self.rule.value
        methods = [*(f"{kind}_{rule}" for kind in CURVES), "expert", "null"]
        scores = self.tables[threshold].filter(methods, axis=0)[["deviance", "within_half"]]
        count = len(self.frequent[threshold, rule])
        message = (
            f"Avec λ.{rule}, au seuil de {percent(threshold)} des tours : "
            f"{counted(count, 'terme') if count else 'aucun terme'}."
        )
        table = Table(scores.rename(METHOD_NAMES), index="Méthode").html()
        return Paragraph(message, "box").html() + row(self._map(), self._curves() + table)

    def presets(self) -> dict[str, dict[Any, Any]]:
        return {
            f"λ.{rule}, {percent(value)}": {self.rule: rule, self.threshold: value}
            for rule in reversed(RULES)
            for value in dict.fromkeys([self.result.threshold, 0.5, 0.1])
        }
