"""`add1` and `drop1`: one step of the search, from a fitted model."""

from collections.abc import Iterable

from varsel_teach.errors import VarselError
from varsel_teach.habits import in_french
from varsel_teach.models.criteria import make_criterion, require_test
from varsel_teach.models.design import Design
from varsel_teach.models.fitting import Fit
from varsel_teach.models.foreign import require_fit
from varsel_teach.models.table import ResultTable
from varsel_teach.selection.path import Rules, redundancy_notes, redundant_terms
from varsel_teach.selection.scope import Scope, widened
from varsel_teach.selection.stepwise import Neighbourhood


def _one_step(fit: Fit, design: Design, rules: Rules, test: str | None) -> ResultTable:
    require_test(design, test)
    step = Neighbourhood(design, rules).around(
        tuple(design.formula.locate(fit.design.formula.right, "scope"))
    )
    title = f"{'Ajout' if rules.direction == 'forward' else 'Retrait'} d'un terme : {step.formula}"
    own = [note for note in fit.notes if not note.startswith("Mis de côté")]
    notes = dict.fromkeys([*design.notes, *redundancy_notes(design, redundant_terms(design)), *own])
    headers = {"value": rules.criterion.label, "deviance": design.family.deviance_name}
    return ResultTable.of(step.unsorted_table, title, "value", notes, **headers)


@in_french
def drop1(
    fit: Fit,
    scope: str | Iterable[str] = ".",
    *,
    criterion: str = "AIC",
    k: float | None = None,
    test: str | None = None,
) -> ResultTable:
    """L'effet du retrait de chaque terme, ou de ceux de `scope`, comme `drop1` dans R.

    Une ligne par mouvement ("- IL1"), après "<aucun>". Colonnes : df, gain, rss (ou deviance),
    value (le critère, sur l'échelle de `step`), F (ou chi2) et p_value.
    """
    fit = require_fit(fit)
    design, formula = fit.design, fit.design.formula
    named = formula.updated(scope, formula.columns) if isinstance(scope, str) else scope
    kept = set(range(len(formula.terms))) - set(formula.locate(named, "scope"))
    rules = Rules("backward", make_criterion(design, criterion, k), tuple(kept))
    return _one_step(fit, design, rules, test)


@in_french
def add1(
    fit: Fit,
    scope: Scope = ".",
    *,
    criterion: str = "AIC",
    k: float | None = None,
    test: str | None = None,
) -> ResultTable:
    """L'effet de l'ajout de chaque terme de `scope`, comme `add1` dans R.

    `scope` est une liste de termes, ou une formule où le point désigne le modèle actuel :
    "~ . + IL1:IL6". Seul et sans ~, "." offre toutes les colonnes. Le tableau a les colonnes de
    `drop1`.
    """
    fit = require_fit(fit)
    design = widened(fit.design, scope)
    if len(design.formula.terms) == len(fit.terms):
        raise VarselError(
            'scope n\'ajoute aucun terme à ce modèle : écrivez par exemple "~ . + x", ou "." pour '
            "offrir toutes les colonnes."
        )
    return _one_step(fit, design, Rules("forward", make_criterion(design, criterion, k)), test)
