"""Five selection methods on the same rows, each redone inside every cross-validation fold."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from varsel_teach.errors import VarselError
from varsel_teach.models.criteria import make_criterion
from varsel_teach.models.design import Design
from varsel_teach.selection.folds import Curve, blocks
from varsel_teach.selection.methods import Selection, Task, select
from varsel_teach.selection.parallel import run_all

CONTENDERS = ("forward", "backward", "both", "exhaustive", "lasso")
# An exhaustive search is repeated in each fold, so a comparison allows fewer terms than regsubsets.
MAX_COMPARED_TERMS = 30
MAX_COMPARED_GLM_TERMS = 10


def _fold_losses(
    task: Task, methods: list[str], criterion: str, held_out: np.ndarray
) -> dict[str, Any]:
    rows = np.flatnonzero(~held_out)
    design = task.design.learnt_on(rows)
    training = Task(design.with_rows(rows), task.units[rows], task.seed)
    losses: dict[str, Any] = {}
    for method in methods:
        try:
            predicted = select(method, training, criterion=criterion).predict(design, held_out)
            losses[method] = design.family.unit_deviance(design.y[held_out], predicted)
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
    task = Task(design, units, seed)
    limit = MAX_COMPARED_TERMS if design.family.is_least_squares else MAX_COMPARED_GLM_TERMS
    for method in CONTENDERS:
        try:
            if method == "exhaustive" and len(design.formula.terms) > limit:
                raise VarselError(
                    f"Refaite dans chaque bloc, elle serait trop longue au-delà de {limit} termes."
                )
            selections[method] = select(method, task, criterion=criterion)
        except VarselError as error:
            excuses[method] = str(error)
    methods = [*selections, "null", *["full"] * ("backward" in selections)]
    folds = blocks(units, seed, design.y)
    masks = [folds == fold for fold in np.unique(folds)]
    score = partial(_fold_losses, task, methods, criterion)
    by_fold = run_all(score, masks, "Validation croisée", n_jobs)
    errors = {}
    for method in methods:
        losses = [fold[method] for fold in by_fold]
        if failures := [loss for loss in losses if isinstance(loss, VarselError)]:
            excuses[method] = f"Dans un bloc de la validation croisée : {failures[0]}"
        else:
            curve = Curve.of(
                np.zeros(1),
                [loss[:, None] for loss in losses],
                [design.weights[mask] for mask in masks],
            )
            errors[method] = float(curve.mean[0]), float(curve.se[0])
    return Contest(selections, errors, excuses, folds)
