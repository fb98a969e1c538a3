"""R's `scope`: the terms that a search may add to a model, and those that it must keep."""

from collections.abc import Iterable, Mapping

from varsel_teach.errors import VarselError
from varsel_teach.models.design import Design
from varsel_teach.models.variables import quote

Scope = str | Iterable[str]


def widened(design: Design, scope: Scope) -> Design:
    """The design of its terms and those of the scope."""
    if not isinstance(scope, Iterable):
        raise VarselError('scope attend une formule, comme "~ . + x", ou une liste de termes.')
    formula, columns = design.formula, list(map(str, design.given.columns))
    if not isinstance(scope, str):
        scope = " + ".join(quote(name) if name in columns else str(name) for name in scope) or "1"
    additions = "." if scope.strip() == "." else formula.updated(scope, columns)
    larger = design.with_formula(f"{formula} + ({additions}){' - 1' * (not formula.intercept)}")
    if len(larger.formula.offsets) != len(formula.offsets):
        raise VarselError(
            "scope ne peut pas ajouter d'offset : mettez-le dans le modèle de départ."
        )
    return larger


def bounds(design: Design, scope: Scope | Mapping[str, Scope] | None) -> tuple[Design, list[str]]:
    """The design of the largest model, and the terms of the smallest."""
    limits = scope if isinstance(scope, Mapping) else {} if scope is None else {"upper": scope}
    if not set(limits) <= {"lower", "upper"}:
        raise VarselError('scope n\'a que deux clés : {"lower": "~ a", "upper": "~ a + b + c"}.')
    lower = limits.get("lower", ())
    if isinstance(lower, str):
        lower = [design.formula.updated(lower, design.formula.columns)]
    return widened(design, limits["upper"]) if "upper" in limits else design, list(lower)
