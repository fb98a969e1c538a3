"""Seeded random problems, against brute force and under changes that must not matter."""

from itertools import combinations

import numpy as np
import pytest
from numpy.testing import assert_allclose

import varsel_teach as vt
from varsel_teach.models.design import build_design

MIXED = "y ~ x1 * g + x2 * x3 + h + x4"


def problem(seed, n=60, p=7, family="gaussian"):
    generator = np.random.default_rng(seed)
    coef = generator.normal(size=p) * generator.integers(0, 2, p) * 0.4
    return vt.simulate(n, p, coef=coef, rho=generator.uniform(-0.9, 0.95), family=family, seed=seed)


def with_factors(data, seed):
    generator = np.random.default_rng(seed + 100)
    return data.assign(
        g=generator.choice(list("abc"), len(data)), h=generator.choice(list("uvwxyz"), len(data))
    )


def brute_force(formula, data):
    """{terms: (rss, number of coefficients)}, by one independent least-squares fit per model."""
    design = build_design(formula, data)
    labels, fits = design.formula.labels, {}
    for size in range(len(labels) + 1):
        for subset in combinations(range(len(labels)), size):
            terms = tuple(labels[i] for i in subset)
            if all(part in terms for term in terms for part in term.split(":")):
                matrix = np.c_[np.ones(design.n), design.matrix[:, design.columns_of(subset)]]
                solution, _, rank, _ = np.linalg.lstsq(matrix, design.y)
                fits[terms] = np.sum((design.y - matrix @ solution) ** 2), rank
    return fits


@pytest.mark.parametrize("seed", range(24))
def test_regsubsets_is_exact(seed):
    n = (60, 60, 25, 8)[seed % 4]
    formula, data = (
        ("y ~ .", problem(seed, n, 9))
        if seed % 2
        else (MIXED, with_factors(problem(seed, n), seed))
    )
    if seed % 8 == 2:
        data.loc[data.g == "a", "h"] = "only with a"  # the two factors share one direction
    nbest, nvmax = 1 + seed % 3, (None, 4)[seed % 5 == 0]
    found = vt.regsubsets(formula, data, nbest=nbest, nvmax=nvmax)
    fits = {
        t: f for t, f in brute_force(formula, data).items() if len(t) <= (nvmax or 99) and f[1] < n
    }
    for size in range(1, max(map(len, fits)) + 1):
        best = sorted(rss for terms, (rss, _) in fits.items() if len(terms) == size)[:nbest]
        assert_allclose(found.table.query("size == @size")["rss"], best, rtol=1e-7)
    assert_allclose(
        found.table["rss"], [fits[terms][0] for terms in found.table["terms"]], rtol=1e-7
    )
    for name, k in (("aic", 2), ("bic", np.log(n))):
        assert tuple(found.best(name)) == min(
            fits, key=lambda t: n * np.log(fits[t][0]) + k * fits[t][1]
        )


@pytest.mark.parametrize("seed", range(6))
def test_every_candidate_of_every_step_equals_a_refit(seed):
    data = with_factors(problem(seed), seed)
    fits = {frozenset(terms): fit for terms, fit in brute_force(MIXED, data).items()}
    labels = build_design(MIXED, data).formula.labels
    for step in vt.step(MIXED, data, start=("null", "full")[seed % 2]).steps:
        current = frozenset(step.terms)
        neighbours = [current ^ {label} for label in labels if current ^ {label} in fits]
        assert_allclose(step.deviances, [fits[model][0] for model in neighbours])
        assert list(step.size + step.changes) == [fits[model][1] for model in neighbours]


@pytest.mark.parametrize("family", ["gaussian", "poisson", "binomial"])
@pytest.mark.parametrize("seed", range(4))
def test_invariance_to_scale_shift_and_column_order(seed, family):
    data = problem(seed, 120, family=family)
    changed = data.copy()
    changed.iloc[:, 1:] = (data.iloc[:, 1:] + [0, 1e8, 0, -1e5, 3, 0, 1e8]) * np.logspace(-8, 8, 7)
    changed = changed[np.random.default_rng(seed).permutation(data.columns)]
    for direction in ("forward", "backward", "both"):
        plain, other = (vt.step("y ~ .", d, direction, family=family) for d in (data, changed))
        assert plain.moves == other.moves
        assert other.value == pytest.approx(plain.value, abs=1e-5)
        assert_allclose(
            other.model.pvalues[plain.terms], plain.model.pvalues[plain.terms], rtol=1e-4
        )
        assert_allclose(other.model.fittedvalues, plain.model.fittedvalues, atol=1e-5)
    if family == "gaussian":
        plain, other = (vt.regsubsets("y ~ .", d).table for d in (data, changed))
        assert list(map(set, plain["terms"])) == list(map(set, other["terms"]))


@pytest.mark.parametrize("seed", range(8))
def test_search_by_p_values_ends_where_no_term_passes_its_threshold(seed):
    data = problem(seed, 30)
    path = vt.step("y ~ .", data, criterion="p_value", alpha_in=0.15)
    assert (path.model.pvalues.drop("Intercept") <= 0.15).all()
    assert (vt.add1(path.model)["p_value"].dropna() >= 0.15).all()
