"""Ridge and elastic net against glmnet."""

from functools import partial
from itertools import product
from math import isclose

from benchmarks.lasso import FAMILIES, SHAPES, best_error
from benchmarks.timing import SEEDS, problem, race


def run() -> None:
    for (job, alpha), family, (n, p) in product(
        {"ridge": 0.0, "elastic_net": 0.5}.items(), FAMILIES, SHAPES
    ):
        race(
            f"cv_lasso alpha={alpha:g} {family} {n}×{p}",
            job,
            partial(best_error, family=family, alpha=alpha),
            partial(isclose, rel_tol=1e-2),
            [problem(n, p, SEEDS[0], family)],
            family=family,
        )
