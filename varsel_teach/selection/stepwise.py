"""Forward, backward and mixed searches, with the same moves as R's `step`."""

from collections.abc import Iterable, Mapping
from itertools import count
from typing import Any

import numpy as np
import pandas as pd

from varsel_teach.errors import VarselError, quoted, require_between, require_choice
from varsel_teach.habits import in_french
from varsel_teach.models.criteria import make_criterion
from varsel_teach.models.design import Design, build_design
from varsel_teach.progress_bar import with_progress
from varsel_teach.selection.path import Rules, Step, StepPath, Stop
from varsel_teach.selection.scope import Scope, bounds
from varsel_teach.selection.scoring import (
    MAY_ENTER,
    MAY_LEAVE,
    TIE,
    exact_deviance,
    kernels,
    make_scorer,
)

MAX_RANK = 2000
DIRECTIONS = {"both": MAY_ENTER | MAY_LEAVE, "forward": MAY_ENTER, "backward": MAY_LEAVE}


class Neighbourhood:
    """Scores the moves that the direction, the forced terms and the hierarchy allow."""

    def __init__(self, design: Design, rules: Rules) -> None:
        self._design, self._rules = design, rules
        freedom = [DIRECTIONS[rules.direction]] * len(design.formula.terms)
        for term in rules.keep:
            freedom[term] = 0
        self._scorer = make_scorer(design, np.array(freedom, np.int64))

    def around(self, positions: tuple[int, ...]) -> Step:
        step = Step(self._design, self._rules, positions, *self._scorer.score(positions))
        if step.size >= self._design.n:
            raise VarselError(
                "Le modèle de départ a au moins autant de coefficients que de lignes "
                f'({self._design.n}) : il passe par tous les points. Utilisez direction="forward" '
                "depuis le modèle nul, ou le Lasso (cv_lasso)."
            )
        return step


def _best_by_criterion(step: Step) -> int | None:
    best: int = kernels().best_move(
        step.changes,
        step.deviances,
        step.size,
        step.deviance,
        step.design.n,
        *step.rules.criterion.loss,
    )
    return None if best < 0 else best


def _best_by_tests(step: Step) -> int | None:
    statistics, p_values = step.tests
    changes = np.where(np.isnan(p_values), 0, step.changes)  # too few groups to test the term
    leaving = np.where(changes < 0, p_values, -1)
    if leaving.max() > step.rules.alpha_out:
        return int((leaving >= leaving.max() * (1 - TIE)).argmax())
    entering = np.where(changes > 0, p_values, 2)
    if not entering.min() < step.rules.alpha_in:
        return None
    # Tiny p-values all underflow to zero; their statistics still differ.
    strength = np.where(entering <= entering.min() * (1 + 1e-6), statistics, -1)
    return int((strength >= strength.max() * (1 - TIE)).argmax())


def choose(step: Step) -> int | None:
    """The candidate that the search takes from this step, if any."""
    if not len(step.candidates):
        return None
    # As in R, a redundant term leaves first, the last one written.
    if np.count_nonzero(step.changes) < len(step.changes):
        return int(np.flatnonzero(step.changes == 0)[-1])
    return _best_by_tests(step) if step.rules.by_tests else _best_by_criterion(step)


def search(design: Design, rules: Rules, start: Iterable[int] = ()) -> StepPath:
    if min(design.matrix.shape) > MAX_RANK:
        raise VarselError(
            f"La sélection pas à pas est limitée à {MAX_RANK} colonnes quand il y a plus de "
            f"{MAX_RANK} lignes ; la formule en a {design.matrix.shape[1]}. Utilisez le "
            f"Lasso (cv_lasso)."
        )
    neighbourhood = Neighbourhood(design, rules)
    positions = tuple(start)
    steps: list[Step] = []
    visited = {frozenset(positions)}
    stop: Stop = "optimum"
    for _ in with_progress(count(), "Étapes"):
        step = neighbourhood.around(positions)
        steps.append(step)
        if (chosen := choose(step)) is None:
            break
        positions = step.after(chosen)
        if (model := frozenset(positions)) in visited:
            stop = "cycle"
            break
        visited.add(model)
        step.chosen = chosen
    if step.deviance <= exact_deviance(design):
        stop = "exact"
    elif step.saturated and not (step.changes > 0).any():
        stop = "saturated"
    elif not len(step.candidates):
        stop = "exhausted"
    return StepPath(design, rules, steps, stop)


def _start_positions(design: Design, start: str | Iterable[str], keep: list[int]) -> list[int]:
    formula = design.formula
    if isinstance(start, str) and start in ("null", "full"):
        return list(range(len(formula.terms))) if start == "full" else keep
    given = formula.locate(start, 'start ("null", "full" ou une liste de termes)')
    positions = list(dict.fromkeys(given + keep))
    if missing := [t for t in formula.with_marginals(positions) if t not in positions]:
        names = quoted(formula.labels[term] for term in missing)
        raise VarselError(
            f"start contient une interaction sans ses termes marginaux : ajoutez {names}."
        )
    return positions


def step_design(
    design: Design,
    direction: str = "both",
    criterion: str = "AIC",
    *,
    k: float | None = None,
    start: str | Iterable[str] | None = None,
    keep: Iterable[str] = (),
    alpha_in: float = 0.05,
    alpha_out: float | None = None,
) -> StepPath:
    design = design.for_search()
    direction = require_choice("direction", direction, DIRECTIONS)
    alpha_in = require_between("alpha_in", alpha_in, 0, 1)
    alpha_out = alpha_in if alpha_out is None else require_between("alpha_out", alpha_out, 0, 1)
    if direction == "both" and alpha_in > alpha_out:
        raise VarselError(
            "alpha_in doit être inférieur ou égal à alpha_out : sinon un terme pourrait entrer "
            "puis sortir sans fin."
        )
    forced = design.formula.with_marginals(design.formula.locate(keep, "keep"))
    rules = Rules(
        direction, make_criterion(design, criterion, k), tuple(forced), alpha_in, alpha_out
    )
    if start is None:
        start = "full" if direction == "backward" else "null"
    return search(design, rules, _start_positions(design, start, forced))


def _model_of(formula: Any, data: Any, **options: Any) -> Design:
    if isinstance(formula, str):
        if data is None:
            raise VarselError('Il manque les données : step("y ~ .", data), ou step(modèle).')
        given = {name: value for name, value in options.items() if value is not None}
        return build_design(formula, data, **given)

    from varsel_teach.models.foreign import require_fit

    design = require_fit(formula).design
    if extra := [name for name, value in (options | {"data": data}).items() if value is not None]:
        raise VarselError(
            f"Un modèle ajusté a déjà ses données et sa famille : retirez {quoted(extra)}."
        )
    return design


@in_french
def step(
    formula: Any,
    data: pd.DataFrame | None = None,
    direction: str | None = None,
    criterion: str = "AIC",
    *,
    k: float | None = None,
    start: str | Iterable[str] | None = None,
    keep: Iterable[str] = (),
    scope: Scope | Mapping[str, Scope] | None = None,
    family: str | None = None,
    weights: Any = None,
    groups: Any = None,
    alpha_in: float = 0.05,
    alpha_out: float | None = None,
    trace: bool = False,
) -> StepPath:
    """Sélection pas à pas, comme `step` dans R. La formule donne le plus grand modèle.

    direction : "both" (par défaut), "forward" ou "backward".
    criterion : "AIC", "BIC", "aicc", "hq", "bozdogan", "adj_r2", "cp" ou "p_value" ; ou bien
        `k`, la pénalité par coefficient. Pour une famille « quasi », "AIC" est le QAIC.
    start : "null", "full" ou une liste de termes. Par défaut "null", sauf en descendant.
    keep : termes imposés, avec leurs termes marginaux.
    family, weights, groups : comme dans `glm`.
    alpha_in, alpha_out : seuils d'entrée et de sortie avec "p_value" (égaux par défaut).

    Comme dans R, `step(modèle)` descend depuis ce modèle ajusté. Avec `scope`, la recherche part
    du modèle ou de la formule, dans les deux sens : "~ .^2" donne le plus grand modèle (le point
    désigne celui de départ), et {"lower": "~ a", "upper": "~ . + b"} aussi le plus petit.

    Le résultat donne `terms`, `moves`, `value`, `model` et `steps`. `print`, ou trace=True, en
    affiche la trace.
    """
    is_fit = not isinstance(formula, str)
    if is_fit and scope is None and isinstance(data, str | Mapping):  # R's second argument
        scope, data = data, None
    design = _model_of(formula, data, family=family, weights=weights, groups=groups)
    if is_fit or scope is not None:
        start = [design.formula.right] if start is None else start
        design, lower = bounds(design, scope)
        keep = [*lower, *([keep] if isinstance(keep, str) else keep)]
    path = step_design(
        design,
        ("backward" if is_fit and scope is None else "both") if direction is None else direction,
        criterion,
        k=k,
        start=start,
        keep=keep,
        alpha_in=alpha_in,
        alpha_out=alpha_out,
    )
    if trace:
        print(path)
    return path
