"""The criterion of every model of a small design, in any family."""

from itertools import combinations

from varsel_teach.models.design import Design
from varsel_teach.selection.path import Rules
from varsel_teach.selection.scoring import make_scorer


def all_models(design: Design, rules: Rules) -> dict[frozenset[int], float]:
    """By increasing size, the unsaturated models that respect the hierarchy and forced terms."""
    count = len(design.formula.terms)
    scorer = make_scorer(design)
    values = {}
    for size in range(count + 1):
        for terms in combinations(range(count), size):
            if set(design.formula.with_marginals(terms + rules.keep)) == set(terms):
                scores = scorer.score(terms)
                if scores.size < design.n:
                    values[frozenset(terms)] = float(
                        rules.criterion.value(scores.deviance, scores.size)
                    )
    return values
