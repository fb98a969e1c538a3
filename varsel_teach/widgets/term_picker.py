"""Tick terms on and off, and watch the model being refitted on the same rows."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd

from varsel_teach.display.document import Paragraph, title
from varsel_teach.display.fit import coefficients_table
from varsel_teach.display.palette import BLUE, GREY, ORANGE
from varsel_teach.display.tables import HEADERS, Table, format_column
from varsel_teach.errors import VarselError, quoted, require_choice
from varsel_teach.models.comparison import aic, bic
from varsel_teach.models.fitting import Fit, LinearFit, fit_design
from varsel_teach.models.foreign import require_fit
from varsel_teach.widgets.base import Explorer, button, checkbox, row
from varsel_teach.widgets.p_value_axis import abscissa, p_value_rows

LEVEL = 0.05
MAX_PLOTTED = 20
MAX_HISTORY = 6
# Rounded, because the model with no term has an R² of ±1e-16.
_SHARES = {
    "r2": lambda fit: round(fit.rsquared, 12) + 0.0,
    "adj_r2": lambda fit: round(fit.rsquared_adj, 12) + 0.0,
}
_CRITERIA = _SHARES | {"aic": aic, "bic": bic}

Positions = tuple[int, ...]
Names = str | Iterable[str]


def _p_values(fit: Fit) -> pd.Series:
    with np.errstate(all="ignore"):  # an exact fit has zero standard errors
        return fit.pvalues.iloc[int(fit.design.formula.intercept) :].dropna()


def p_value_chart(fit: Fit, full: Fit) -> str:
    """Each coefficient's p-value, joined to the one it has in the full model."""
    now, before = _p_values(fit), _p_values(full)
    names = list(dict.fromkeys([*before.index, *now.index]))
    if not 0 < len(names) <= MAX_PLOTTED:
        return ""
    chart = p_value_rows(
        [name if len(name) < 19 else f"…{name[-17:]}" for name in names],
        "● ce modèle, ○ le modèle complet",
        (380, 84 + 24 * len(names)),
        {0.001: "0.001", LEVEL: "0.05"},
    )
    chart.vertical(abscissa(LEVEL))
    for rank, name in enumerate(names):
        values = [before.get(name, np.nan), now.get(name, np.nan)]
        old, new = abscissa(values)
        chart.line([old, new], rank, GREY).points(old, rank, GREY, 6.5, hollow=True)
        chart.points(new, rank, BLUE if values[1] < LEVEL else ORANGE, 4.5)
    return chart.html()


def changed_verdicts(fit: Fit, full: Fit) -> str:
    now, before = _p_values(fit).align(_p_values(full), join="inner")
    changes = {
        "Passe sous le seuil de 5 %": (now < LEVEL) & (before >= LEVEL),
        "Passe au-dessus du seuil de 5 %": (now >= LEVEL) & (before < LEVEL),
        "Change de signe": fit.params[now.index] * full.params[now.index] < 0,
    }
    found = [f"{text} : {quoted(now.index[hit])}." for text, hit in changes.items() if hit.any()]
    if not found:
        return ""
    return Paragraph(" ".join(["Par rapport au modèle complet…", *found]), "box").html()


class TermPicker(Explorer):
    """Des termes à cocher : le modèle est réajusté à chaque clic, toujours sur les mêmes lignes.

    `criteria` choisit les critères affichés parmi "r2", "adj_r2", "aic" et "bic" (`[]` les cache
    tous) ; l'AIC et le BIC sont ceux de `vt.aic` et `vt.bic`. `start` donne les termes cochés au
    départ (par défaut, tous). `examples` nomme les modèles que montrent les diapositives :
    `{"Sans IL1": ["IL12", "IL6", "IL4", "IL5"]}`.
    """

    title = "Choisir les termes du modèle"

    def __init__(
        self,
        fit: Fit,
        criteria: Names = tuple(_CRITERIA),
        start: Names | None = None,
        examples: Mapping[str, Names] | None = None,
    ) -> None:
        super().__init__()
        self.full = fit = require_fit(fit)
        self.formula = fit.design.formula
        names = [criteria] if isinstance(criteria, str) else criteria
        if not isinstance(names, Iterable):
            raise VarselError('criteria attend une liste, par exemple ["r2", "aic"], ou [].')
        if not isinstance(examples, Mapping | None):
            raise VarselError('examples attend un dictionnaire, par exemple {"Petit": ["x1"]}.')
        asked = [require_choice("criteria", name, _CRITERIA) for name in names]
        is_linear, has_likelihood = isinstance(fit, LinearFit), fit.design.family.has_likelihood
        self.criteria = [c for c in asked if (is_linear if c in _SHARES else has_likelihood)]
        self.examples = {
            label: self._locate(terms, "examples") for label, terms in (examples or {}).items()
        }
        self._refit = lru_cache(64)(lambda chosen: fit_design(fit.design.with_terms(chosen)))
        self.history: list[Positions] = []

        everything = tuple(range(len(fit.terms)))
        ticked = everything if start is None else self._locate(start, "start")
        self.boxes = {name: checkbox(name, rank in ticked) for rank, name in enumerate(fit.terms)}
        for position, box in enumerate(self.boxes.values()):
            box.observe(lambda change, p=position: self._follow_hierarchy(p, change.new), "value")
        shortcuts = [
            button("Tout cocher", lambda: self._tick(everything)),
            button("Tout décocher", lambda: self._tick(())),
        ]
        self.assemble([*self.boxes.values(), *shortcuts])

    @property
    def chosen(self) -> Positions:
        return tuple(position for position, box in enumerate(self.boxes.values()) if box.value)

    @property
    def fit(self) -> Fit:
        """Le modèle dont les termes sont cochés."""
        return self._refit(self.chosen)

    def _locate(self, terms: Names, argument: str) -> Positions:
        return tuple(self.formula.with_marginals(self.formula.locate(terms, argument)))

    def _settings(self, positions: Iterable[int]) -> dict[Any, bool]:
        wanted = set(positions)
        return {box: position in wanted for position, box in enumerate(self.boxes.values())}

    def _tick(self, positions: Iterable[int]) -> None:
        with self.batch():
            for box, value in self._settings(positions).items():
                box.value = value

    def _follow_hierarchy(self, position: int, ticked: bool) -> None:
        """An interaction brings its marginal terms in; a marginal term takes it out."""
        boxes = list(self.boxes.values())
        with self.batch():
            for term, marginal in self.formula.hierarchy:
                if position == (term if ticked else marginal):
                    boxes[marginal if ticked else term].value = ticked

    def _recent(self) -> list[Positions]:
        return [*(past for past in self.history if past != self.chosen), self.chosen][-MAX_HISTORY:]

    def refresh(self) -> None:
        if not self._paused:  # the states that a batch goes through were never shown
            self.history = self._recent()
        super().refresh()

    def _criteria_table(self) -> str:
        if not self.criteria:
            return ""
        fits = [self._refit(positions) for positions in self._recent()]
        columns = {name: [_CRITERIA[name](fit) for fit in fits] for name in self.criteria}
        frame = pd.DataFrame({"terms": [tuple(fit.terms) for fit in fits]} | columns)
        headers = {"terms": "Derniers modèles essayés"}
        return Table(frame, index=None, marks={len(fits) - 1: "current"}, headers=headers).html()

    def _heading(self, fit: Fit) -> str:
        # The criteria are repeated here because their table is a screen away from the boxes.
        scores = [
            f"{HEADERS[name]} = {format_column(name, pd.Series([_CRITERIA[name](fit)]))[0]}"
            for name in self.criteria
        ]
        # No line break inside an item.
        items = [item.replace(" ", "\N{NO-BREAK SPACE}") for item in scores]
        return title(" · ".join([f"{fit.formula} · n = {fit.design.n}", *items])).html()

    def view(self) -> str:
        fit = self.fit
        self.notes = fit.notes
        if fit.design.family.is_least_squares and {"aic", "bic"} & set(self.criteria):
            self.notes = ("AIC et BIC sont sur l'échelle de AIC() et BIC() dans R.", *fit.notes)
        return (
            self._heading(fit)
            + row(coefficients_table(fit).html(), p_value_chart(fit, self.full))
            + changed_verdicts(fit, self.full)
            + self._criteria_table()
        )

    def presets(self) -> dict[str, dict[Any, Any]]:
        named = {label: self._settings(terms) for label, terms in self.examples.items()}
        return named or super().presets()
