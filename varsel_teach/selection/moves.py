"""The compiled part of one step: which moves are open, their RSS, and the best of them."""

import numpy as np

from varsel_teach.models.criteria import loss_of
from varsel_teach.models.kernels import dot, kernel, leaf
from varsel_teach.selection.orthogonal import score_addition, score_removals, triangularise
from varsel_teach.selection.scoring import MAY_ENTER, MAY_LEAVE, TIE

_loss_of = leaf(loss_of)


@leaf
def _open_moves(
    freedom: np.ndarray, hierarchy: np.ndarray, places: np.ndarray, movable: np.ndarray
) -> None:
    for term in range(len(freedom)):
        movable[term] = freedom[term] & (MAY_LEAVE if places[term] else MAY_ENTER)
    for pair in range(len(hierarchy)):
        interaction, marginal = hierarchy[pair, 0], hierarchy[pair, 1]
        if places[interaction] and places[marginal]:
            movable[marginal] = 0
        elif not places[interaction] and not places[marginal]:
            movable[interaction] = 0


@kernel
def score_moves(
    vectors: np.ndarray,
    bounds: np.ndarray,
    basis: np.ndarray,
    freedom: np.ndarray,
    hierarchy: np.ndarray,
    n_rows: int,
    exact_rss: float,
    terms: np.ndarray,
    rank: int,
) -> tuple[int, float, np.ndarray, np.ndarray, np.ndarray, bool]:
    """Make `terms` the model, and return the fields of `Scores`.

    A term that would add no rank, or leave no residual degree of freedom, is no candidate.
    """
    rank = triangularise(vectors, bounds, terms, basis, rank)
    rss = dot(vectors[-1, rank:], vectors[-1, rank:])
    places = np.zeros(len(freedom), dtype=np.int64)
    for index in range(len(terms)):
        places[terms[index]] = index + 1
    candidates = np.empty(len(freedom), dtype=np.int64)
    _open_moves(freedom, hierarchy, places, candidates)
    moved_rss, changes = np.empty(len(freedom)), np.empty(len(freedom), dtype=np.int64)
    rises, lost, scratch = np.empty(0), changes, np.zeros((0, 0))
    count, saturated = 0, False
    for term in range(len(freedom)):
        if not candidates[term]:
            continue
        if places[term]:
            if not len(rises):
                rises, lost, _ = score_removals(vectors, bounds, terms, basis, rank)
            moved, change = rss + rises[places[term] - 1], -lost[places[term] - 1]
        else:
            rows = bounds[term + 1] - bounds[term] + 1
            if len(scratch) != rows:
                scratch = np.zeros((rows, vectors.shape[1] - rank))
            moved, change = score_addition(vectors, bounds[term], rank, scratch)
        if 1 + rank + change >= n_rows:
            saturated = True
        elif change or places[term]:
            candidates[count], changes[count] = term, change
            moved_rss[count] = max(moved, exact_rss)
            count += 1
    found = candidates[:count], changes[:count], moved_rss[:count]
    return 1 + rank, max(rss, exact_rss), *found, saturated


@kernel
def best_move(
    changes: np.ndarray,
    deviances: np.ndarray,
    size: int,
    deviance: float,
    n_rows: int,
    penalties: np.ndarray,
    weight: float,
    logarithmic: bool,
) -> int:
    """The first candidate of lowest loss, or -1 if none beats the current model."""
    losses, lowest = np.empty(len(changes)), np.inf
    for index in range(len(changes)):
        penalty = penalties[size + changes[index]]
        losses[index] = _loss_of(deviances[index], penalty, weight, logarithmic)
        lowest = min(lowest, losses[index])
    ceiling = lowest + TIE * (abs(lowest) + n_rows)
    if ceiling < _loss_of(deviance, penalties[size], weight, logarithmic):
        for index in range(len(losses)):
            if losses[index] <= ceiling:
                return index
    return -1
