"""Five selection methods on the same rows, each redone inside every cross-validation fold."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from varsel_teach.errors import VarselError, require_choice
from varsel_teach.models.criteria import make_criterion
from varsel_teach.models.design import Design
from varsel_teach.selection.enumeration import all_models
from varsel_teach.selection.folds import Curve, blocks, bounded_mean
from varsel_teach.selection.lasso import CvLasso, cross_validate, path_design
from varsel_teach.selection.parallel import run_all
from varsel_teach.selection.path import Rules, StepPath
from varsel_teach.selection.penalised import make_penalty
from varsel_teach.selection.refit import refit_and_predict
from varsel_teach.selection.stepwise import step_design
from varsel_teach.selection.subsets import Subsets, subsets_design

METHODS = ("forward", "backward", "both", "exhaustive", "lasso")
# An exhaustive search is repeated in each fold, so a comparison allows fewer terms than regsubsets.
MAX_COMPARED_TERMS = 30
MAX_ENUMERATED_TERMS = 10  # outside the linear model, where each subset is a Newton fit


@dataclass(frozen=True)
class Selection:
    positions: tuple[int, ...]
    result: StepPath | Subsets | CvLasso | None


def _exhaustive(design: Design, criterion: str) -> Selection:
    rules = Rules("both", make_criterion(design, criterion))
    if rules.by_tests:
        raise VarselError("La recherche exhaustive compare des critères, pas des p-valeurs.")
    if design.family.is_gaussian:
        subsets = subsets_design(design)
        table = subsets.contenders
        models = [tuple(design.formula.locate(terms, "formula")) for terms in table["terms"]]
        values = rules.criterion.value(table["rss"].to_numpy(), subsets.contender_sizes)
        return Selection(models[int((rules.criterion.sign * values).argmin())], subsets)
    if len(design.formula.terms) > MAX_ENUMERATED_TERMS:
        raise VarselError(
            f"Hors du modèle linéaire, la recherche exhaustive est limitée à "
            f"{MAX_ENUMERATED_TERMS} termes."
        )
    scores = all_models(design, rules)
    return Selection(tuple(sorted(min(scores, key=scores.__getitem__))), None)


def select(design: Design, method: str, criterion: str, units: np.ndarray, seed: int) -> Selection:
    method = require_choice("method", method, METHODS)
    if method == "exhaustive":
        return _exhaustive(design, criterion)
    if method == "lasso":
        cv = cross_validate(path_design(design, make_penalty(design)), blocks(units, seed))
        return Selection(cv.positions("1se"), cv)
    path = step_design(design, method, criterion)
    return Selection(path.steps[-1].positions, path)


def _predict(design: Design, selection: Selection, held_out: np.ndarray) -> np.ndarray:
    if isinstance(cv := selection.result, CvLasso):
        predictor = cv.path.solution.predictor(design.matrix, np.flatnonzero(held_out))
        return bounded_mean(design, np.flatnonzero(held_out), predictor)[:, cv.curve.index("1se")]
    return refit_and_predict(design, design.columns_of(selection.positions), held_out)


def _fold_losses(
    design: Design,
    methods: list[str],
    criterion: str,
    units: np.ndarray,
    seed: int,
    held_out: np.ndarray,
) -> dict[str, Any]:
    training = design.with_rows(np.flatnonzero(~held_out))
    fixed = {"null": (), "full": tuple(range(len(design.formula.terms)))}
    losses: dict[str, Any] = {}
    for method in methods:
        try:
            chosen = (
                Selection(fixed[method], None)
                if method in fixed
                else select(training, method, criterion, units[~held_out], seed)
            )
            losses[method] = design.family.unit_deviance(
                design.y[held_out], _predict(design, chosen, held_out)
            )
        except VarselError as error:
            losses[method] = error
    return losses


@dataclass(frozen=True)
class Contest:
    selections: dict[str, Selection]
    errors: dict[str, tuple[float, float]]  # mean and standard error; also for "null" and "full"
    excuses: dict[str, str]  # why a method, or its error, is missing
    folds: np.ndarray


def run_contest(
    design: Design, criterion: str, units: np.ndarray, seed: int, n_jobs: int
) -> Contest:
    make_criterion(design, criterion)  # a bad criterion is the user's mistake, not each method's
    selections, excuses = {}, {}
    for method in METHODS:
        try:
            if method == "exhaustive" and len(design.formula.terms) > MAX_COMPARED_TERMS:
                raise VarselError(
                    f"Refaite dans chaque bloc, elle serait trop longue au-delà de "
                    f"{MAX_COMPARED_TERMS} termes."
                )
            selections[method] = select(design, method, criterion, units, seed)
        except VarselError as error:
            excuses[method] = str(error)
    methods = [*selections, "null", *["full"] * ("backward" in selections)]
    folds = blocks(units, seed)
    score = partial(_fold_losses, design, methods, criterion, units, seed)
    by_fold = run_all(
        score, [folds == fold for fold in np.unique(folds)], "Validation croisée", n_jobs
    )
    errors = {}
    for method in methods:
        losses = [fold[method] for fold in by_fold]
        if failures := [loss for loss in losses if isinstance(loss, VarselError)]:
            excuses[method] = f"Dans un bloc de la validation croisée : {failures[0]}"
        else:
            curve = Curve.of(np.zeros(1), [loss[:, None] for loss in losses])
            errors[method] = float(curve.mean[0]), float(curve.se[0])
    return Contest(selections, errors, excuses, folds)
