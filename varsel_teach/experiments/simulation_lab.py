"""Five selection methods on the same simulated samples, scored against the known truth."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from varsel_teach.data.simulation import simulate
from varsel_teach.errors import require_between, require_choice, require_integer
from varsel_teach.models.design import Design, build_design
from varsel_teach.selection.folds import deal
from varsel_teach.selection.lasso import RULES, cross_validate, path_design
from varsel_teach.selection.penalised import make_penalty
from varsel_teach.selection.stepwise import step_design

USEFUL = 3
FOLDS = 10
CRITERIA = ("AIC", "BIC", "p_value")
METHODS = (*CRITERIA, *RULES)


@dataclass(frozen=True)
class Scenario:
    """The first USEFUL of p variables have the coefficient `signal`; the noise has variance 1."""

    n: int
    p: int
    rho: float
    signal: float

    def __post_init__(self) -> None:
        require_integer("n", self.n, FOLDS)
        require_integer("p", self.p, USEFUL)
        require_between("rho", self.rho, -1, 1)
        require_between("signal", self.signal, 0, np.inf)

    @property
    def slopes(self) -> np.ndarray:
        return self.signal * (np.arange(self.p) < USEFUL)

    def prediction_errors(self, coefficients: np.ndarray) -> np.ndarray:
        """Each row's mean squared error on new data: exact, since their law is known."""
        lags = np.subtract.outer(np.arange(self.p), np.arange(self.p))
        gaps = coefficients[:, 1:] - self.slopes
        excess = (gaps @ self.rho ** np.abs(lags) * gaps).sum(axis=1)
        return np.asarray(1 + coefficients[:, 0] ** 2 + excess)


@dataclass(frozen=True)
class Estimate:
    """A mean over replicates, and its simulation (Monte Carlo) standard error."""

    mean: float
    error: float

    @classmethod
    def of(cls, values: np.ndarray) -> "Estimate":
        return cls(float(values.mean()), float(values.std(ddof=1) / np.sqrt(len(values))))

    @classmethod
    def of_share(cls, successes: np.ndarray) -> "Estimate":
        # Agresti and Coull's two successes and two failures: 0 out of 50 is not a certainty.
        padded = np.append(successes, [0, 0, 1, 1])
        return cls(float(successes.mean()), float(padded.std() / np.sqrt(len(padded))))


@dataclass(frozen=True)
class Scores:
    exact: Estimate
    false_positives: Estimate
    missed: Estimate
    prediction_error: Estimate
    inclusion: np.ndarray  # by variable


def _fits(design: Design) -> Iterator[tuple[np.ndarray, float, np.ndarray]]:
    """Each method's columns, intercept and slopes, in the order of METHODS."""
    for criterion in CRITERIA:
        columns = design.columns_of(step_design(design, criterion=criterion).steps[-1].positions)
        matrix = np.column_stack([np.ones(design.n), design.matrix[:, columns]])
        fitted = np.linalg.lstsq(matrix, design.y, rcond=None)[0]
        yield columns, fitted[0], fitted[1:]
    path = path_design(design, make_penalty(design))
    curve, solution = cross_validate(path, deal(design.n, FOLDS, seed=0)).curve, path.solution
    for index in map(curve.index, RULES):
        yield solution.columns, solution.intercepts[index], solution.slopes[index]


@lru_cache(maxsize=20_000)
def _replicate(scenario: Scenario, seed: int) -> np.ndarray:
    """Methods × coefficients, the intercept first."""
    n, p, slopes = scenario.n, scenario.p, scenario.slopes.tolist()
    design = build_design("y ~ .", simulate(n, p, coef=slopes, rho=scenario.rho, seed=seed))
    coefficients = np.zeros((len(METHODS), p + 1))
    for row, (columns, intercept, values) in zip(coefficients, _fits(design), strict=True):
        row[0], row[columns + 1] = intercept, values
    return coefficients


def score(scenario: Scenario, method: str, replicates: int) -> Scores:
    """Over the seeds 0, 1…: asking for more replicates only computes the new ones."""
    rank = METHODS.index(require_choice("method", method, METHODS))
    seeds = range(require_integer("replicates", replicates, 2))
    coefficients = np.array([_replicate(scenario, seed)[rank] for seed in seeds])
    selected, useful = coefficients[:, 1:] != 0, scenario.slopes != 0
    return Scores(
        Estimate.of_share((selected == useful).all(axis=1)),
        Estimate.of((selected & ~useful).sum(axis=1)),
        Estimate.of((~selected & useful).sum(axis=1)),
        Estimate.of(scenario.prediction_errors(coefficients)),
        selected.mean(axis=0),
    )
