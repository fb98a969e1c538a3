"""`add1` and `drop1`: one step of the search, from a fitted model."""

from collections.abc import Iterable
from dataclasses import replace

from varsel_teach.models.criteria import make_criterion
from varsel_teach.models.design import Design, build_design
from varsel_teach.models.fitting import Fit
from varsel_teach.models.foreign import require_fit
from varsel_teach.models.table import ResultTable
from varsel_teach.models.variables import quote
from varsel_teach.selection.path import Rules, redundancy_notes, redundant_terms
from varsel_teach.selection.stepwise import Neighbourhood


def _one_step(
    design: Design, terms: list[str], direction: str, criterion: str, k: float | None
) -> ResultTable:
    rules = Rules(direction, make_criterion(design, criterion, k))
    step = Neighbourhood(design, rules).around(tuple(design.formula.locate(terms, "scope")))
    title = f"{'Ajout' if direction == 'forward' else 'Retrait'} d'un terme : {step.formula}"
    notes = [*design.notes, *redundancy_notes(design, redundant_terms(design))]
    return ResultTable.of(step.unsorted_table, title, "value", notes, value=rules.criterion.label)


def drop1(fit: Fit, *, criterion: str = "AIC", k: float | None = None) -> ResultTable:
    """L'effet du retrait de chaque terme, comme `drop1` dans R.

    Une ligne par mouvement ("- IL1"), après "<aucun>". Colonnes : df, gain, rss (ou deviance),
    value (le critère, sur l'échelle de `step`), F (ou chi2) et p_value.
    """
    fit = require_fit(fit)
    return _one_step(fit.design, fit.terms, "backward", criterion, k)


def add1(
    fit: Fit, scope: str | Iterable[str] = ".", *, criterion: str = "AIC", k: float | None = None
) -> ResultTable:
    """L'effet de l'ajout de chaque terme de `scope`, comme `add1` dans R.

    `scope` est une formule ("~ IL1 + IL6", ou "." pour toutes les colonnes) ou une liste de
    termes. Le tableau a les colonnes de `drop1`.
    """
    current = require_fit(fit).design
    if isinstance(scope, str):
        additions = scope.rpartition("~")[2]
    else:
        additions = " + ".join(quote(name) if name in current.data else name for name in scope)
    formula = f"{current.formula} + ({additions})"
    design = build_design(formula, current.data, current.family.name)
    dropped = [note for note in current.notes if note not in design.notes]
    design = replace(design, notes=(*dropped, *design.notes))
    return _one_step(design, [str(current.formula)], "forward", criterion, k)
