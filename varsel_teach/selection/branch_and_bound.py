"""The compiled tree search behind `regsubsets`.

A node holds fixed terms, already projected out, and an ordered list of free ones. It reports
the fixed terms plus each prefix of the list. Its j-th child fixes the first j free terms and
drops the next. A model's RSS bounds those of its submodels, so most children are never visited.
"""

from typing import NamedTuple

import numpy as np

from varsel_teach.models.kernels import dot, kernel
from varsel_teach.selection.orthogonal import enter, score_removals, triangularise

TIE = 1e-12  # relative gap under which two RSS are equal, and formula order decides


class Stack(NamedTuple):
    """One row per depth. It lives outside the kernel, so that a search can pause."""

    vectors: np.ndarray  # flat: free columns and response, by coordinates
    dimension: np.ndarray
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


class Goal(NamedTuple):
    marginals: np.ndarray  # per term, the mask of the terms that it needs
    by_rank: bool  # keep records per rank, not per number of terms
    max_size: int
    max_rank: int
    exact_rss: float


@kernel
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


@kernel
def _required(mask: int, marginals: np.ndarray) -> int:
    needed = 0
    for term in range(len(marginals)):
        if mask >> term & 1:
            needed |= marginals[term]
    return needed


@kernel
def _overlap(directions: np.ndarray) -> float:
    """A bound on the largest eigenvalue of their Gram matrix.

    Removing several terms costs at least the sum of their separate rises, divided by this.
    """
    power = directions @ directions.T
    for _ in range(3):
        power = power @ power
    return dot(power.ravel(), power.ravel()) ** (1 / 16)


@kernel
def _node_vectors(stack: Stack, depth: int) -> np.ndarray:
    shape = stack.bounds[depth, stack.free[depth]] + 1, stack.dimension[depth]
    return stack.vectors[depth, : shape[0] * shape[1]].reshape(shape)


@kernel
def _copy_terms(stack: Stack, source: int, order: np.ndarray, skipped: int, target: int) -> None:
    """Write a node that has the source's terms in `order`, less its first coordinates."""
    stack.free[target] = len(order)
    stack.dimension[target] = stack.dimension[source] - skipped
    for position, old in enumerate(order):
        stack.terms[target, position] = stack.terms[source, old]
        width = stack.bounds[source, old + 1] - stack.bounds[source, old]
        stack.bounds[target, position + 1] = stack.bounds[target, position] + width
    old_vectors, vectors = _node_vectors(stack, source), _node_vectors(stack, target)
    for position, old in enumerate(order):
        shift = stack.bounds[source, old] - stack.bounds[target, position]
        for row in range(stack.bounds[target, position], stack.bounds[target, position + 1]):
            for i in range(vectors.shape[1]):
                vectors[row, i] = old_vectors[row + shift, skipped + i]
    for i in range(vectors.shape[1]):
        vectors[-1, i] = old_vectors[-1, skipped + i]


@kernel
def visit(stack: Stack, depth: int, records: Records, goal: Goal) -> None:
    """Move the node waiting at depth + 1 to `depth`, strongest terms first, and report it."""
    marginals, by_rank, max_size, max_rank, exact_rss = goal
    draft, count = depth + 1, stack.free[depth + 1]
    vectors = _node_vectors(stack, draft)
    basis = np.empty(len(vectors), dtype=np.int64)
    positions = np.arange(count)
    rank = triangularise(vectors, stack.bounds[draft], positions, basis, 0)
    rises, _, directions = score_removals(vectors, stack.bounds[draft], positions, basis, rank)
    stack.rss[depth] = dot(vectors[-1, rank:], vectors[-1, rank:])
    stack.overlap[depth] = _overlap(directions) if 0 < rank == len(vectors) - 1 else np.inf
    for j in range(1, count):  # insertion sort: the parent's order is nearly right
        while j > 0 and rises[positions[j]] > rises[positions[j - 1]]:
            positions[j], positions[j - 1] = positions[j - 1], positions[j]
            j -= 1
    _copy_terms(stack, draft, positions, 0, depth)
    for j in range(count):
        stack.rises[depth, j] = rises[positions[j]]

    vectors, rank = _node_vectors(stack, depth), 0
    count = min(count, max_size - stack.sizes[depth, 0])
    for j in range(count):
        for column in range(stack.bounds[depth, j], stack.bounds[depth, j + 1]):
            rank = enter(vectors, basis, rank, column)
        mask = stack.masks[depth, j + 1] = stack.masks[depth, j] | 1 << stack.terms[depth, j]
        size = stack.sizes[depth, j + 1] = stack.sizes[depth, j] + 1
        total_rank = stack.ranks[depth, j + 1] = stack.ranks[depth, 0] + rank
        prefix_rss = max(dot(vectors[-1, rank:], vectors[-1, rank:]), exact_rss)
        row = total_rank if by_rank else size
        if (
            total_rank <= max_rank
            and prefix_rss <= records.rss[row, -1] * (1 + TIE)
            and _required(mask, marginals) & ~mask == 0
        ):
            _record(records, row, prefix_rss, mask, total_rank)
    stack.next_child[depth] = min(count, stack.free[depth] - 1) - 1


@kernel
def _is_promising(stack: Stack, depth: int, j: int, records: Records, goal: Goal) -> bool:
    """Whether some model under the j-th child could still enter the records."""
    if stack.ranks[depth, j] > goal.max_rank:
        return False
    rise = summed = stack.rises[depth, j]
    for kept in range(stack.free[depth] - 1, j, -1):
        size = stack.sizes[depth, 0] + kept
        if size <= goal.max_size:
            if goal.by_rank:  # a model counts only if it beats every model of lower rank
                to_beat = records.rss[: stack.ranks[depth, j] + kept - j + 1, 0].min()
            else:
                to_beat = records.rss[size, -1]
            floor = stack.rss[depth] + max(rise, summed / stack.overlap[depth])
            if to_beat > goal.exact_rss and floor <= to_beat * (1 + TIE):
                return True
        summed += stack.rises[depth, kept]
    return False


@kernel
def advance(stack: Stack, depth: int, records: Records, goal: Goal, budget: int) -> int:
    """Visit up to `budget` nodes; return the depth to resume from, or -1 at the end."""
    marginals = goal.marginals
    while depth >= 0 and budget > 0:
        j, count = stack.next_child[depth], stack.free[depth]
        if j < 0:
            depth -= 1
            continue
        stack.next_child[depth] -= 1
        if not _is_promising(stack, depth, j, records, goal):
            continue
        fixed = available = stack.masks[depth, j]
        for later in range(j + 1, count):
            available |= 1 << stack.terms[depth, later]
        if _required(fixed, marginals) & ~available:
            continue
        later_terms = np.arange(j + 1, count)
        kept = 0
        for later in later_terms:  # an interaction goes with its marginal terms
            if marginals[stack.terms[depth, later]] & ~available == 0:
                later_terms[kept] = later
                kept += 1
        skipped = stack.ranks[depth, j] - stack.ranks[depth, 0]
        _copy_terms(stack, depth, later_terms[:kept], skipped, depth + 2)
        stack.masks[depth + 1, 0], stack.sizes[depth + 1, 0] = fixed, stack.sizes[depth, j]
        stack.ranks[depth + 1, 0] = stack.ranks[depth, j]
        depth += 1
        budget -= 1
        visit(stack, depth, records, goal)
    return depth


def start(vectors: np.ndarray, bounds: np.ndarray, records: Records, goal: Goal) -> Stack:
    """A stack whose root, with every term free, has been visited."""
    count = len(bounds) - 1
    depths = count + 3
    per_depth = np.zeros(depths, dtype=np.int64)
    per_term = np.zeros((depths, count + 1), dtype=np.int64)
    stack = Stack(
        vectors=np.empty((depths, vectors.size)),
        dimension=per_depth.copy(),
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
    stack.vectors[1], stack.dimension[1] = vectors.ravel(), vectors.shape[1]
    stack.free[1], stack.terms[1, :count], stack.bounds[1] = count, np.arange(count), bounds
    visit(stack, 0, records, goal)
    return stack
