"""Stepwise Poisson regression on simulated counts whose variance is φ times their mean."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy import stats

from varsel_teach.data.simulation import simulate
from varsel_teach.errors import require_between
from varsel_teach.models.criteria import PENALTIES
from varsel_teach.models.design import Design, build_design
from varsel_teach.models.dispersion import largest_model_dispersion
from varsel_teach.models.families import POISSON
from varsel_teach.selection.stepwise import step_design

DISPERSIONS = (1.0, 1.5, 2.0, 3.0, 5.0, 8.0)
CRITERIA = ("AIC", "BIC")
MEAN = 4  # where every variable is zero
COEFFICIENTS = (0.4, 0.2)  # the second is weak enough to drown in a large dispersion
N_ROWS = 200
N_USELESS = 10
N_DRAWS = 50
N_COUNTS = 5000
LAST_BIN = 16


def draw_counts(means: np.ndarray, dispersion: float, generator: np.random.Generator) -> np.ndarray:
    """Poisson counts around gamma-distributed means: the variance is `dispersion` × the mean."""
    excess = require_between("dispersion", dispersion, 1, np.inf) - 1
    return np.asarray(
        generator.poisson(generator.gamma(means / excess, excess) if excess else means)
    )


def poisson_shares() -> np.ndarray:
    """The probability of each count; the last bin takes the whole tail."""
    law = stats.poisson(MEAN)
    return np.append(law.pmf(np.arange(LAST_BIN)), law.sf(LAST_BIN - 1))


def simulated_shares(dispersion: float) -> np.ndarray:
    """The share of each count in a large sample of mean MEAN, in the bins of `poisson_shares`."""
    counts = draw_counts(np.full(N_COUNTS, MEAN), dispersion, np.random.default_rng(0))
    return np.bincount(np.minimum(counts, LAST_BIN), minlength=LAST_BIN + 1) / N_COUNTS


def sample(dispersion: float, seed: int) -> Design:
    """The useful variables come first. A seed gives the same variables at every dispersion."""
    data = simulate(N_ROWS, len(COEFFICIENTS) + N_USELESS, coef=COEFFICIENTS, sigma=0, seed=seed)
    means = MEAN * POISSON.mean(data["y"].to_numpy())
    data["y"] = draw_counts(means, dispersion, np.random.default_rng([seed, 1]))
    return build_design("y ~ .", data, POISSON.name)


@dataclass(frozen=True)
class Selection:
    """Averages over the draws, for one way of setting the penalty."""

    penalty: float
    useful: float
    useless: float


@dataclass(frozen=True)
class Outcome:
    estimated_dispersion: float
    plain: dict[str, Selection]  # by criterion
    corrected: dict[str, Selection]


def _select(designs: list[Design], penalties: np.ndarray) -> Selection:
    useful = set(designs[0].formula.labels[: len(COEFFICIENTS)])
    kept = [set(step_design(d, k=k).terms) for d, k in zip(designs, penalties, strict=True)]
    return Selection(
        float(penalties.mean()),
        float(np.mean([len(terms & useful) for terms in kept])),
        float(np.mean([len(terms - useful) for terms in kept])),
    )


@cache
def outcome(dispersion: float) -> Outcome:
    designs = [sample(dispersion, seed) for seed in range(N_DRAWS)]
    estimates = np.array([largest_model_dispersion(design) for design in designs])
    plain, corrected = (
        {name: _select(designs, PENALTIES[name](N_ROWS) * factors) for name in CRITERIA}
        for factors in (np.ones(N_DRAWS), estimates)
    )
    return Outcome(float(estimates.mean()), plain, corrected)
