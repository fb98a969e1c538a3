"""The two loops of LOLO-DCV."""

from collections import defaultdict
from dataclasses import dataclass
from functools import partial

import numpy as np

from varsel_teach.models.design import Design
from varsel_teach.selection.folds import Curve, deal, held_out_deviance
from varsel_teach.selection.lasso import RULES
from varsel_teach.selection.parallel import run_all
from varsel_teach.selection.penalised import PenalisedFit, Penalty, Solution
from varsel_teach.selection.refit import refit_and_predict


@dataclass(frozen=True)
class OuterFold:
    """Un tour de la boucle externe. Les dictionnaires ont pour clés "min" et "1se"."""

    held_out: np.ndarray  # a mask of the rows in use
    curve: Curve
    columns: dict[str, np.ndarray]
    predictions: dict[str, np.ndarray]
    # By term, the share of inner fits that hold it: a frequency that never saw `held_out`.
    inner_frequency: dict[str, np.ndarray]


def _inner_blocks(
    y: np.ndarray, codes: np.ndarray, outer: int, inner_folds: int, seed: int
) -> list[tuple[int, ...]]:
    levels, owners = np.unique(codes[codes != outer], return_inverse=True)
    folds = deal(len(levels), min(inner_folds, len(levels)), seed, owners, y[codes != outer])
    return sorted(tuple(levels[folds == fold].tolist()) for fold in range(folds.max() + 1))


def _solve_without(
    design: Design,
    penalty: Penalty,
    codes: np.ndarray,
    task: tuple[frozenset[int], np.ndarray | None],
) -> Solution:
    excluded, lambdas = task
    rows = np.flatnonzero(~np.isin(codes, list(excluded)))
    return PenalisedFit(design.learnt_on(rows), penalty, rows).solve(lambdas)


def _conclude(
    design: Design, held_out: np.ndarray, path: Solution, inner: list[tuple[np.ndarray, Solution]]
) -> OuterFold:
    places = [np.searchsorted(-fit.lambdas, -path.lambdas) for _, fit in inner]
    losses = []
    for (rows, fit), place in zip(inner, places, strict=True):
        unseen = held_out.copy()
        unseen[rows] = True
        matrix = design.learnt_on(np.flatnonzero(~unseen)).matrix
        losses.append(held_out_deviance(design, rows, fit.predictor(matrix, rows)[:, place]))
    curve = Curve.of(path.lambdas, losses, [design.weights[rows] for rows, _ in inner])
    columns, predictions, frequency = {}, {}, {}
    for rule in RULES:
        index = curve.index(rule)
        columns[rule] = path.active(index)
        predictions[rule] = refit_and_predict(design, columns[rule], held_out)
        counts = np.zeros(len(design.formula.terms))
        for (_, fit), place in zip(inner, places, strict=True):
            counts[design.terms_of(fit.active(place[index]))] += 1
        frequency[rule] = counts / len(inner)
    return OuterFold(held_out, curve, columns, predictions, frequency)


def double_cross_validation(
    design: Design, penalty: Penalty, codes: np.ndarray, inner_folds: int, seed: int, n_jobs: int
) -> list[OuterFold]:
    levels = range(codes.max() + 1)
    solve = partial(_solve_without, design, penalty, codes)
    paths = run_all(solve, [({level}, None) for level in levels], "Boucle externe", n_jobs)
    blocks = [_inner_blocks(design.y, codes, level, inner_folds, seed) for level in levels]

    # Leaving out A then B, or B then A, gives one training set: solve it once, on both grids.
    grids = defaultdict(list)
    for level in levels:
        for block in blocks[level]:
            grids[frozenset([level, *block])].append(paths[level].lambdas)
    tasks = [
        (excluded, np.unique(np.concatenate(parts))[::-1]) for excluded, parts in grids.items()
    ]
    fits = dict(
        zip(grids, run_all(solve, tasks, "Boucles internes", n_jobs, delay=0.2), strict=True)
    )

    folds = []
    for level in levels:
        inner = [
            (np.flatnonzero(np.isin(codes, block)), fits[frozenset([level, *block])])
            for block in blocks[level]
        ]
        folds.append(_conclude(design, codes == level, paths[level], inner))
    return folds
