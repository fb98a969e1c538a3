"""The selection methods, by name. Each goes from a design to a selection that can predict."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from varsel_teach.errors import VarselError, require_choice, require_integer
from varsel_teach.models.criteria import make_criterion
from varsel_teach.models.design import Design
from varsel_teach.selection.folds import blocks, bounded_mean
from varsel_teach.selection.lasso import RULES, CvLasso, cross_validate, path_design
from varsel_teach.selection.path import StepPath
from varsel_teach.selection.penalised import PenalisedFit, make_penalty
from varsel_teach.selection.refit import refit_and_predict
from varsel_teach.selection.stepwise import step_design
from varsel_teach.selection.subsets import Subsets, subsets_design


@dataclass(frozen=True)
class Selection:
    positions: tuple[int, ...]
    result: StepPath | Subsets | CvLasso | None = None

    def predict(self, design: Design, held_out: np.ndarray) -> np.ndarray:
        """For the rows of this mask; the selection was made on the design's other rows."""
        model = design.with_terms(self.positions)
        return refit_and_predict(model, np.arange(model.matrix.shape[1]), held_out)


@dataclass(frozen=True)
class ShrunkSelection(Selection):
    result: CvLasso
    rule: str = "1se"

    def predict(self, design: Design, held_out: np.ndarray) -> np.ndarray:
        rows, cv = np.flatnonzero(held_out), self.result
        predictor = cv.path.solution.predictor(design.matrix, rows)
        return bounded_mean(design, rows, predictor)[:, cv.curve.index(self.rule)]


@dataclass(frozen=True)
class Task:
    design: Design
    units: np.ndarray  # rows of one unit share a fold
    seed: int = 0


def _stepwise(task: Task, **options: Any) -> Selection:
    path = step_design(task.design, **options)
    return Selection(path.steps[-1].positions, path)


def _exhaustive(task: Task, criterion: str = "AIC") -> Selection:
    scale = make_criterion(task.design, criterion)
    if scale.name == "p_value":
        raise VarselError("La recherche exhaustive compare des critères, pas des p-valeurs.")
    subsets = subsets_design(task.design)
    table = subsets.contenders
    deviances = table[task.design.family.deviance_column].to_numpy()
    terms = table["terms"].iloc[int(scale.loss(deviances, subsets.contender_sizes).argmin())]
    return Selection(tuple(task.design.formula.locate(terms, "formula")), subsets)


def _lasso(task: Task, rule: str = "1se", alpha: float = 1, keep: Any = ()) -> Selection:
    design, rule = task.design, require_choice("rule", rule, RULES)
    path = path_design(design, make_penalty(design, alpha, keep))
    cv = cross_validate(path, blocks(task.units, task.seed, design.y))
    return ShrunkSelection(cv.positions(rule), cv, rule)


def _first_entries(task: Task, q: int | None = None, alpha: float = 1, keep: Any = ()) -> Selection:
    design = task.design
    count = len(design.formula.terms)
    q = max(1, int(np.sqrt(0.8 * count))) if q is None else require_integer("q", q)
    penalty = make_penalty(design, alpha, keep)
    widest = np.sort(np.diff(design.encoding.bounds))[-q:].sum()
    free = np.flatnonzero(penalty.factors[1:] == 0)
    solution = PenalisedFit(design, penalty).solve(max_active=int(widest) + len(free))
    entered = solution.columns[solution.entry_order(design.matrix)]
    terms = dict.fromkeys(design.owners[entered[~np.isin(entered, free)]].tolist())
    return Selection((*design.terms_of(free).tolist(), *list(terms)[:q]))


@dataclass(frozen=True)
class Method:
    select: Callable[..., Selection]
    options: tuple[str, ...] = ()


_STEP_OPTIONS = ("direction", "criterion", "k", "start", "keep", "alpha_in", "alpha_out")
METHODS = {
    "step": Method(_stepwise, _STEP_OPTIONS),
    **{
        direction: Method(partial(_stepwise, direction=direction), _STEP_OPTIONS[1:])
        for direction in ("forward", "backward", "both")
    },
    "exhaustive": Method(_exhaustive, ("criterion",)),
    "lasso": Method(_lasso, ("rule", "alpha", "keep")),
    "stability": Method(_first_entries, ("q", "alpha", "keep")),
    "null": Method(lambda task: Selection(())),
    "full": Method(lambda task: Selection(tuple(range(len(task.design.formula.terms))))),
}


def select(method: str, task: Task, **options: Any) -> Selection:
    """The options that this method has no use for are left out."""
    chosen = METHODS[method]
    return chosen.select(
        task, **{name: options[name] for name in chosen.options if name in options}
    )
