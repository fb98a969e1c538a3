"""The step-through of a double cross-validation: four stages per held-out level, then the total."""

from typing import Any

import numpy as np
import pandas as pd

from varsel_teach.display.cv_lasso import RULE_COLOURS
from varsel_teach.display.document import Paragraph, title
from varsel_teach.display.lolo import METHOD_NAMES
from varsel_teach.display.palette import BLUE, GREY, ORANGE
from varsel_teach.display.svg import Chart, span, ticks
from varsel_teach.display.tables import Table, number
from varsel_teach.errors import counted
from varsel_teach.experiments.double_cv import require_lolo
from varsel_teach.selection.folds import Curve
from varsel_teach.selection.lasso import RULES
from varsel_teach.selection.lolo import LoloDcv
from varsel_teach.widgets.base import Stepper, chips, menu, row

STAGES = ("Écarter", "Choisir λ", "Réajuster", "Prédire")
MAX_LEVELS_NAMED = 10
MAX_COLUMNS_SHOWN = 16
MAX_LEVELS_LISTED = 20
PANEL = (410, 290)


def rule_menu() -> Any:
    return menu("Règle", {f"λ.{rule}": rule for rule in RULES}, "1se")


def level_ticks(levels: pd.Index) -> dict[float, str]:
    """Labels at the centres of unit cells, thinned and cut so that they do not overlap."""
    stride = -(-len(levels) // MAX_LEVELS_NAMED)
    return {index + 0.5: str(levels[index])[:5] for index in range(0, len(levels), stride)}


def plan(result: LoloDcv, current: int | None) -> str:
    """One line per round; `current` is None once they are all done."""
    count = len(result.levels)
    rounds = {count - place: str(int(place) + 1) for place in level_ticks(result.levels)}
    chart = Chart(
        (0, count),
        (0, count),
        "Apprentissage (bleu), test (orange)",
        result.group_name,
        "Tour",
        (350, PANEL[1]),
        level_ticks(result.levels),
        rounds,
    )
    for index in range(count):
        opacity = 1 if current in (None, index) else 0.22
        height = count - index - 0.92, count - index - 0.08
        chart.box((0, index), height, BLUE, opacity).box((index + 1, count), height, BLUE, opacity)
        chart.box((index, index + 1), height, ORANGE, opacity)
    return chart.html()


def inner_curve(curve: Curve, rule: str) -> str:
    x, best = np.log10(curve.lambdas), curve.index("min")
    low, high = curve.mean - curve.se, curve.mean + curve.se
    # Small λ can overfit so badly that the minimum would vanish from the picture.
    heights = span(low[best], min(high.max(), 1.5 * high[0]))
    low, mean, high = np.clip([low, curve.mean, high], heights[0] - 1, 2 * heights[1])
    chart = Chart(
        span(x), heights, "Boucle interne (± une erreur type)", "log₁₀ λ", "Déviance moyenne", PANEL
    )
    chart.polygon([*x, *x[::-1]], [*low, *high[::-1]], BLUE, 0.18).line(x, mean)
    chart.horizontal(high[best])
    for name, colour in RULE_COLOURS.items():
        chart.vertical(x[curve.index(name)], colour)
    chosen = curve.index(rule)
    chart.points(x[chosen], mean[chosen], RULE_COLOURS[rule], 6)
    entries = [(f"λ.{name}", colour) for name, colour in RULE_COLOURS.items()]
    return chart.legend(entries, "left").html()


class DoubleCvStepper(Stepper):
    """La double validation croisée, tour par tour."""

    title = "La double validation croisée, tour par tour"

    def __init__(self, result: LoloDcv) -> None:
        super().__init__()
        self.result = require_lolo(result)
        self.notes = result.notes
        self.deviances = result.deviance_by_level
        rounds = {f"sans {level}": index for index, level in enumerate(result.levels)}
        self.round = menu("Tour", rounds | {"bilan": len(result.folds)}, 0)
        self.rule = rule_menu()
        navigation = self.navigation(len(STAGES) * len(result.folds) + 1)
        self.round.observe(lambda _: self._follow_menu(), "value")
        self.position.observe(lambda _: self._follow_position(), "value")
        self.assemble([*navigation, self.round, self.rule])

    def _follow_menu(self) -> None:
        """Keep the stage, so that one stage can be compared from round to round."""
        index, stage = divmod(self.position.value, len(STAGES))
        if index != self.round.value:
            self.position.value = self.round.value * len(STAGES) + stage

    def _follow_position(self) -> None:
        self.round.value = self.position.value // len(STAGES)

    def _hold_out(self, index: int) -> tuple[str, str]:
        held_out, level = self.result.folds[index].held_out, self.result.levels[index]
        sizes = pd.DataFrame(
            {
                "Niveaux": [len(self.result.levels) - 1, 1],
                "Lignes": [(~held_out).sum(), held_out.sum()],
            },
            index=["Apprentissage", f"Test ({level})"],
        )
        message = (
            f"On met de côté {level} ({counted(int(held_out.sum()), 'ligne')}), qui ne servira "
            f"ni à choisir λ, ni à choisir les colonnes, ni à estimer les coefficients."
        )
        return message, Table(sizes).html()

    def _choose(self, index: int) -> tuple[str, str]:
        curve, rule = self.result.folds[index].curve, self.rule.value
        message = (
            f"Une validation croisée sur les {len(self.result.levels) - 1} autres niveaux donne "
            f"λ.{rule} = {number(curve.lambdas[curve.index(rule)], 3)}."
        )
        return message, inner_curve(curve, rule)

    def _refit(self, index: int) -> tuple[str, str]:
        columns = self.result.folds[index].columns[self.rule.value]
        names = self.result.design.encoding.column_names
        if not len(columns):
            return "Le Lasso ne garde aucune colonne : on ajuste la constante seule.", ""
        shown = [names[column] for column in columns[:MAX_COLUMNS_SHOWN]]
        if rest := len(columns) - len(shown):
            shown.append(f"et {counted(rest, 'autre')}")
        message = (
            f"Le Lasso garde {counted(len(columns), 'colonne')} sur {len(names)}. Le modèle est "
            f"réajusté sans pénalité, toujours sans {self.result.levels[index]}."
        )
        return message, f'<p style="max-width:{PANEL[0] + 60}px">{chips(shown, shown)}</p>'

    def _predict(self, index: int) -> tuple[str, str]:
        fold, level, rule = self.result.folds[index], self.result.levels[index], self.rule.value
        observed, predicted = self.result.design.y[fold.held_out], fold.predictions[rule]
        # The same axes for both rules, so that switching shows what moves.
        limits = span(observed, *fold.predictions.values())
        marks = ticks(limits)
        chart = Chart(limits, limits, f"Test : {level}", "Prédit", "Observé", PANEL, marks, marks)
        chart.line(limits, limits, GREY, 1.3, dashed=True)
        chart.points(predicted, observed, ORANGE, 3.5, opacity=0.6)
        scores = self._scores().iloc[index]
        rivals = " ; ".join(f"{name.lower()} : {value:.1f}" for name, value in scores[1:].items())
        return f"On prédit enfin {level}. Déviance : {scores.iloc[0]:.1f} ({rivals}).", chart.html()

    def _scores(self) -> pd.DataFrame:
        methods = [f"lolo_{self.rule.value}", "expert", "null"]
        return self.deviances.filter(methods).rename(columns=METHOD_NAMES)

    def _total(self) -> tuple[str, str]:
        scores = self._scores()
        listed = scores.head(MAX_LEVELS_LISTED)
        table = pd.concat([listed, scores.sum().to_frame("Total").T])
        message = "Chaque ligne a été prédite une fois, sans son niveau. On somme les déviances."
        if len(listed) < len(scores):
            message += f" Seuls les {len(listed)} premiers niveaux sont détaillés."
        return message, Table(table, marks={len(listed): "current"}).html()

    def view(self) -> str:
        index, stage = divmod(self.position.value, len(STAGES))
        count = len(self.result.folds)
        if finished := index == count:
            heading, (message, panel) = "Bilan", self._total()
        else:
            heading = f"Tour {index + 1} sur {count} · {stage + 1}. {STAGES[stage]}"
            message, panel = (self._hold_out, self._choose, self._refit, self._predict)[stage](
                index
            )
        return (
            title(f"{heading} · règle λ.{self.rule.value}").html()
            + Paragraph(message, "box right" if finished else "box").html()
            + row(plan(self.result, None if finished else index), panel)
        )

    def presets(self) -> dict[str, dict[Any, Any]]:
        first = {name: {self.position: stage} for stage, name in enumerate(STAGES)}
        return first | {"Bilan": {self.position: self.position.max}}
