"""The compiled tree search behind `regsubsets`.

A node holds fixed terms, already projected out, and an ordered list of free ones. It reports
the fixed terms plus each prefix of the list. Its j-th child fixes the first j free terms and
drops the next. A model's RSS bounds those of its submodels, so most children are never visited.
"""

from typing import NamedTuple

import numpy as np

from varsel_teach.models.kernels import ZERO, dot, inner, kernel, leaf
from varsel_teach.selection.orthogonal import enter, score_addition, score_removals, triangularise

TIE = 1e-12  # relative gap under which two RSS are equal, and formula order decides
SMALL_NODE = 14  # columns; up to here, the overlap bound costs more than it prunes


class Stack(NamedTuple):
    """One row per depth. It lives outside the kernel, so that a search can pause."""

    vectors: np.ndarray  # the free columns, then the response
    free: np.ndarray  # the number of free terms
    terms: np.ndarray
    bounds: np.ndarray
    # Entry j describes the fixed terms plus the first j free ones.
    masks: np.ndarray
    sizes: np.ndarray
    ranks: np.ndarray
    # Lower bounds on the RSS under child j: rss + rises[j], and for a model of t free terms,
    # rss + (rises[j] + the sum of the rises past t) / overlap.
    rises: np.ndarray
    rss: np.ndarray
    overlap: np.ndarray
    next_child: np.ndarray


class Records(NamedTuple):
    """The best subsets found, one row per size (or per rank), best first."""

    rss: np.ndarray
    masks: np.ndarray
    ranks: np.ndarray


def empty_records(rows: int, nbest: int) -> Records:
    return Records(np.full((rows, nbest), np.inf), *np.zeros((2, rows, nbest), dtype=np.int64))


class Goal(NamedTuple):
    marginals: np.ndarray  # per term, the mask of the terms that it needs
    by_rank: bool  # keep records per rank, not per number of terms
    max_size: int
    max_rank: int
    exact_rss: float


@leaf
def _record(records: Records, row: int, rss: float, mask: int, rank: int) -> None:
    place = records.rss.shape[1]
    while place > 0:
        gap = records.rss[row, place - 1] - rss
        difference = mask ^ records.masks[row, place - 1]
        comes_first = (mask & difference & -difference) != 0  # in formula order
        if not (gap > TIE * rss or (gap >= -TIE * rss and comes_first)):
            break
        if place < records.rss.shape[1]:
            records.rss[row, place] = records.rss[row, place - 1]
            records.masks[row, place] = records.masks[row, place - 1]
            records.ranks[row, place] = records.ranks[row, place - 1]
        place -= 1
    if place < records.rss.shape[1]:
        records.rss[row, place], records.masks[row, place] = rss, mask
        records.ranks[row, place] = rank


@leaf
def _required(mask: int, marginals: np.ndarray) -> int:
    needed = 0
    for term in range(len(marginals)):
        if mask >> term & 1:
            needed |= marginals[term]
    return needed


@leaf
def _report(records: Records, goal: Goal, mask: int, size: int, rank: int, rss: float) -> None:
    row, rss = rank if goal.by_rank else size, max(rss, goal.exact_rss)
    if (
        rank <= goal.max_rank
        and rss <= records.rss[row, -1] * (1 + TIE)
        and _required(mask, goal.marginals) & ~mask == 0
    ):
        _record(records, row, rss, mask, rank)


@inner
def _overlap(directions: np.ndarray) -> float:
    """A bound on the largest eigenvalue of their Gram matrix.

    Removing several terms costs at least the sum of their separate rises, divided by this.
    """
    power = directions @ directions.T
    for _ in range(2):
        power = power @ power.T
    return dot(power.ravel(), power.ravel()) ** (1 / 8)


@leaf
def _copy_terms(stack: Stack, source: int, order: np.ndarray, skipped: int, target: int) -> None:
    """Write a node that has the source's terms in `order`, less its first coordinates."""
    stack.free[target], row = len(order), 0
    for position in range(len(order) + 1):
        if position < len(order):
            old = order[position]
            stack.terms[target, position] = stack.terms[source, old]
            first, end = stack.bounds[source, old], stack.bounds[source, old + 1]
        else:  # the response
            first = stack.bounds[source, stack.free[source]]
            end = first + 1
        stack.bounds[target, position] = row
        for old_row in range(first, end):
            kept, vector = stack.vectors[source, old_row, skipped:], stack.vectors[target, row]
            for i in range(len(kept)):
                vector[i] = kept[i]
            for i in range(len(kept), len(vector)):
                vector[i] = 0
            row += 1


@leaf
def _largest_promising(stack: Stack, depth: int, j: int, records: Records, goal: Goal) -> int:
    """The most free terms that a model under the j-th child can have and still set a record."""
    if stack.ranks[depth, j] > goal.max_rank:
        return 0
    rise = summed = stack.rises[depth, j]
    for kept in range(stack.free[depth] - 1, j, -1):
        size = stack.sizes[depth, 0] + kept
        if size <= goal.max_size:
            if goal.by_rank:  # a model counts only if it beats every model of lower rank
                to_beat = np.inf
                for rank in range(stack.ranks[depth, j] + kept - j + 1):
                    to_beat = min(to_beat, records.rss[rank, 0])
            else:
                to_beat = records.rss[size, -1]
            floor = stack.rss[depth] + max(rise, summed / stack.overlap[depth])
            if to_beat > goal.exact_rss and floor <= to_beat * (1 + TIE):
                return kept
        summed += stack.rises[depth, kept]
    return 0


@leaf
def _report_prefixes(
    stack: Stack, depth: int, count: int, basis: np.ndarray, records: Records, goal: Goal
) -> None:
    vectors, rank = stack.vectors[depth, : stack.bounds[depth, stack.free[depth]] + 1], ZERO
    for j in range(count):
        for column in range(stack.bounds[depth, j], stack.bounds[depth, j + 1]):
            rank = enter(vectors, basis, rank, column)
        mask = stack.masks[depth, j + 1] = stack.masks[depth, j] | 1 << stack.terms[depth, j]
        size = stack.sizes[depth, j + 1] = stack.sizes[depth, j] + 1
        total_rank = stack.ranks[depth, j + 1] = stack.ranks[depth, 0] + rank
        _report(records, goal, mask, size, total_rank, dot(vectors[-1, rank:], vectors[-1, rank:]))


@leaf
def _report_additions(stack: Stack, depth: int, records: Records, goal: Goal) -> None:
    """Report the fixed terms plus each free one alone, from the node's draft."""
    draft = depth + 1
    bounds, size = stack.bounds[draft], stack.sizes[depth, 0] + 1
    vectors = stack.vectors[draft, : bounds[stack.free[draft]] + 1]
    for j in range(stack.free[draft]):
        scratch = stack.vectors[depth, : bounds[j + 1] - bounds[j] + 1]
        rss, gain = score_addition(vectors, bounds[j], ZERO, scratch)
        mask = stack.masks[depth, 0] | 1 << stack.terms[draft, j]
        _report(records, goal, mask, size, stack.ranks[depth, 0] + gain, rss)


@leaf
def _draft_next_child(
    stack: Stack, depth: int, order: np.ndarray, records: Records, goal: Goal
) -> tuple[int, int]:
    """Write the next node worth a visit one row past its depth.

    Return that depth (0 at the end), and how many free terms its useful models can have.
    """
    while depth >= 0:
        j, count = stack.next_child[depth], stack.free[depth]
        if j < 0:
            depth -= 1
            continue
        stack.next_child[depth] -= 1
        largest = _largest_promising(stack, depth, j, records, goal)
        if not largest:
            continue
        fixed = available = stack.masks[depth, j]
        for later in range(j + 1, count):
            available |= 1 << stack.terms[depth, later]
        if _required(fixed, goal.marginals) & ~available:
            continue
        kept = 0
        for later in range(j + 1, count):  # an interaction goes with its marginal terms
            if goal.marginals[stack.terms[depth, later]] & ~available == 0:
                order[kept] = later
                kept += 1
        _copy_terms(
            stack, depth, order[:kept], stack.ranks[depth, j] - stack.ranks[depth, 0], depth + 2
        )
        stack.masks[depth + 1, 0], stack.sizes[depth + 1, 0] = fixed, stack.sizes[depth, j]
        stack.ranks[depth + 1, 0] = stack.ranks[depth, j]
        return depth + 1, largest - j
    return 0, 0


@inner
def _rank_free_terms(stack: Stack, depth: int, basis: np.ndarray, order: np.ndarray) -> None:
    """Turn the draft into the node: its bounds, and its terms from strongest to weakest."""
    draft, count = depth + 1, stack.free[depth + 1]
    vectors, bounds = stack.vectors[draft, : stack.bounds[draft, count] + 1], stack.bounds[draft]
    positions = order[:count]
    for j in range(count):
        positions[j] = j
    rank = triangularise(vectors, bounds, positions, basis, ZERO)
    rises, _, directions = score_removals(vectors, bounds, positions, basis, rank)
    stack.rss[depth] = dot(vectors[-1, rank:], vectors[-1, rank:])
    worth_bounding = SMALL_NODE < rank == len(vectors) - 1
    stack.overlap[depth] = _overlap(directions) if worth_bounding else np.inf
    for j in range(1, count):  # the parent's order is nearly right
        while j > 0 and rises[positions[j]] > rises[positions[j - 1]]:
            positions[j], positions[j - 1] = positions[j - 1], positions[j]
            j -= 1
    for j in range(count):
        stack.rises[depth, j] = rises[positions[j]]
    _copy_terms(stack, draft, positions, ZERO, depth)


@kernel
def advance(
    stack: Stack, depth: int, useful: int, records: Records, goal: Goal, budget: int
) -> tuple[int, int]:
    """Visit up to `budget` nodes, from the one drafted for `depth`; return where to resume."""
    basis = np.empty(stack.vectors.shape[1], dtype=np.int64)
    order = np.empty(stack.terms.shape[1], dtype=np.int64)
    for _ in range(budget):
        count = stack.free[depth + 1]
        useful = min(useful, count)
        if useful == 1:  # most nodes: trying each term costs less than bounding them
            _report_additions(stack, depth, records, goal)
            stack.next_child[depth] = -1
        else:
            _rank_free_terms(stack, depth, basis, order)
            _report_prefixes(stack, depth, useful, basis, records, goal)
            stack.next_child[depth] = min(useful, count - 1) - 1
        depth, useful = _draft_next_child(stack, depth, order, records, goal)
        if not depth:
            break
    return depth, useful


def start(vectors: np.ndarray, bounds: np.ndarray) -> Stack:
    """A stack whose root, with every term free, is drafted."""
    count = len(bounds) - 1
    depths = count + 3
    per_depth = np.zeros(depths, dtype=np.int64)
    per_term = np.zeros((depths, count + 1), dtype=np.int64)
    stack = Stack(
        vectors=np.empty((depths, *vectors.shape)),
        free=per_depth.copy(),
        terms=per_term.copy(),
        bounds=per_term.copy(),
        masks=per_term.copy(),
        sizes=per_term.copy(),
        ranks=per_term.copy(),
        rises=np.zeros((depths, count)),
        rss=np.zeros(depths),
        overlap=np.zeros(depths),
        next_child=per_depth.copy(),
    )
    stack.vectors[1] = vectors
    stack.free[1], stack.terms[1, :count], stack.bounds[1] = count, np.arange(count), bounds
    return stack
