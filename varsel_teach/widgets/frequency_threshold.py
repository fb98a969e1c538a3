"""A threshold slider over selection frequencies."""

from typing import Any

from varsel_teach.display.document import Paragraph, title
from varsel_teach.display.frequency import heading
from varsel_teach.display.palette import BLUE, GREY, ORANGE
from varsel_teach.display.svg import Chart
from varsel_teach.errors import VarselError, counted, quoted
from varsel_teach.selection.resampling import DEFAULT_THRESHOLD, SelectionFrequency
from varsel_teach.widgets.base import Explorer, row, scale

# Listed, because a float slider's 0.6000000000000001 would drop a frequency of exactly 0.6.
THRESHOLDS = {f"{percent / 100:.2f}": percent / 100 for percent in range(5, 101, 5)}
MAX_NAME_LENGTH = 22
MAX_BARS = 12  # more would not be legible on a slide


def _shortened(term: str) -> str:
    half = MAX_NAME_LENGTH // 2
    return term if len(term) <= MAX_NAME_LENGTH else f"{term[: half - 1]}…{term[-half:]}"


def frequency_bars(result: SelectionFrequency, threshold: float) -> str:
    shown, stable = result.frequencies.head(MAX_BARS), set(result.stable(threshold))
    count, total = len(shown), len(result.frequencies)
    chart = Chart(
        (0, 1.12),
        (0.4 - count, 0.6),
        f"Les {count} termes les plus fréquents sur {total}"
        if total > count
        else "Tous les termes",
        "Fréquence de sélection",
        "",
        (440, max(200, 80 + 14 * count)),
        y_ticks={-rank: _shortened(term) for rank, term in enumerate(shown.index)},
    )
    for rank, (term, share) in enumerate(shown.items()):
        chart.box((0, share), (-rank - 0.38, -rank + 0.38), BLUE if term in stable else GREY)
        chart.text(1.12, -rank, f"{share:.3f}", anchor="end", size=11)
    return chart.line(threshold, chart.y_limits, ORANGE, dashed=True).html()


def bound_curve(result: SelectionFrequency, threshold: float) -> str:
    levels = [percent / 100 for percent in range(55, 101)]
    bounds = [result.false_positive_bound(level) for level in levels]
    chart = Chart(
        (0.5, 1.02),
        (0, 1.1 * bounds[0] or 1),
        "La borne selon le seuil",
        "Seuil",
        "Faux positifs en moyenne",
        (290, 240),
    )
    chart.line(levels, bounds)
    if threshold in levels:
        chart.points(threshold, result.false_positive_bound(threshold), ORANGE, 5)
    return chart.html()


def guarantee(result: SelectionFrequency, threshold: float) -> str:
    if result.method != "stability":
        return "Une fréquence bootstrap décrit la stabilité : elle ne borne pas les faux positifs."
    if threshold <= 0.5:
        return "Aucune borne sur les faux positifs : il faut un seuil supérieur à 0.5."
    return (
        "Nombre moyen de faux positifs, sous les hypothèses de Meinshausen et Bühlmann : "
        f"au plus {result.false_positive_bound(threshold):.2f}."
    )


class FrequencyThreshold(Explorer):
    """Les fréquences de sélection : déplacez le seuil, et voyez quels termes restent."""

    title = "Les fréquences de sélection et leur seuil"

    def __init__(self, result: SelectionFrequency) -> None:
        super().__init__()
        if not isinstance(result, SelectionFrequency):
            raise VarselError("FrequencyThreshold attend un résultat de selection_frequency.")
        if result.frequencies.empty:
            raise VarselError("La formule ne contient aucun terme : il n'y a rien à afficher.")
        self.result, self.notes = result, result.notes
        self.threshold = scale("Seuil", THRESHOLDS, DEFAULT_THRESHOLD)
        self.assemble([self.threshold])

    def view(self) -> str:
        result, threshold = self.result, self.threshold.value
        stable = result.stable(threshold)
        kept = f"{counted(len(stable), 'terme retenu')} : {quoted(stable)}"
        panels = [frequency_bars(result, threshold)]
        if result.method == "stability":
            panels.append(bound_curve(result, threshold))
        # The sentences come last: their length varies, and the bars must not jump.
        return (
            title(heading(result)).html()
            + row(*panels)
            + Paragraph(
                f"Au seuil {threshold:.2f}, {kept if stable else 'aucun terme retenu'}. "
                + guarantee(result, threshold),
                "box",
            ).html()
        )

    def presets(self) -> dict[str, dict[Any, Any]]:
        return {f"Seuil {level}": {self.threshold: level} for level in (0.6, 0.9, 0.3)}
