"""Rare events, sparse designs, interruptions and a short memory."""

import os
import signal
from threading import Timer
from types import SimpleNamespace

import numpy as np
import psutil
import pytest
from numpy.testing import assert_allclose

import varsel_teach as vt
from varsel_teach.models import design
from varsel_teach.models.criteria import make_criterion
from varsel_teach.selection import lasso_solver, penalised
from varsel_teach.selection.enumeration import all_models
from varsel_teach.selection.folds import deal
from varsel_teach.selection.path import Rules


def test_two_events_are_dealt_apart_and_working_deals_are_unchanged():
    data = vt.simulate(66, 3).assign(y=[1, 1] + [0] * 64)
    redealt = 0
    for seed in range(40):
        folds, first = vt.cv_lasso("y ~ .", data, "binomial", seed=seed).folds, deal(66, 10, seed)
        assert folds[0] != folds[1]
        assert (folds == first).all() == (first[0] != first[1])
        redealt += first[0] == first[1]
    assert redealt > 0
    frequency = vt.selection_frequency("y ~ .", data, "lasso", family="binomial", n_resamples=5)
    assert len(frequency.selections) == 5


@pytest.mark.parametrize(("family", "alpha"), [("gaussian", 1), ("poisson", 1), ("binomial", 0.5)])
def test_sparse_indicators_give_the_dense_path(family, alpha, monkeypatch):
    generator = np.random.default_rng(0)
    data = vt.simulate(1200, 2, coef=[0.4], family=family)
    data = data.assign(a=generator.integers(12, size=1200), b=generator.integers(9, size=1200))
    options = {
        "alpha": alpha,
        "keep": ["x2"],
        "weights": generator.integers(1, 4, 1200),
        "folds": 3,
    }
    sparse = vt.cv_lasso("y ~ factor(a) + x1 + factor(b) + x2", data, family, **options)
    assert sparse.path.design.sparse_part
    monkeypatch.setattr(design, "SPARSE_FROM_ROWS", 10**9)
    dense = vt.cv_lasso("y ~ factor(a) + x1 + factor(b) + x2", data, family, **options)
    assert_allclose(sparse.path.coefs, dense.path.coefs, atol=2e-4)
    assert_allclose(sparse.cv_mean, dense.cv_mean, rtol=1e-5)


def test_a_path_that_pauses_is_the_same_path():
    data = vt.simulate(3000, 150, family="poisson", coef=[0.3] * 5)
    whole = vt.lasso_path("y ~ .", data, "poisson")
    calls, advance = [], lasso_solver._advance

    def one_at_a_time(problem, state, lambdas, tolerances, limits, first):
        calls.append(first)
        done, status = advance(problem, state, lambdas[: first + 1], tolerances, limits, first)
        return done, lasso_solver.UNFINISHED if done < min(
            len(lambdas), len(whole.lambdas)
        ) else status

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(lasso_solver, "_advance", one_at_a_time)
        assert_allclose(vt.lasso_path("y ~ .", data, "poisson").coefs, whole.coefs)
    assert len(calls) > 20


@pytest.mark.skipif(os.name != "posix", reason="signals")
@pytest.mark.parametrize("search", [vt.cv_lasso, vt.step])
def test_ctrl_c_is_an_interruption(search):
    data = vt.simulate(4000, 60, family="poisson", coef=[0.1] * 40)
    search("y ~ .", data[:200], family="poisson")
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        for delay in (0.05, 0.08, 0.11):
            with pytest.raises(KeyboardInterrupt):
                Timer(delay, os.kill, (os.getpid(), signal.SIGINT)).start()
                for _ in range(200):
                    search("y ~ .", data, family="poisson")
    finally:
        signal.signal(signal.SIGINT, previous)


def test_a_lasso_that_memory_cannot_hold_is_refused_in_french(monkeypatch):
    data = vt.simulate(50, 5)
    with monkeypatch.context() as patch:
        patch.setattr(penalised, "LARGE_BYTES", 0)
        patch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=10))
        with pytest.raises(vt.VarselError, match="Go de mémoire"):
            vt.cv_lasso("y ~ .", data)
    monkeypatch.setattr(lasso_solver, "face_capacity", lambda *_: 10**8)
    with pytest.raises(vt.VarselError, match="mémoire ne suffit pas"):
        vt.lasso_path("y ~ .", data)


@pytest.mark.parametrize("seed", range(12))
def test_glm_subsets_are_those_of_a_full_enumeration(seed):
    family = ["binomial", "poisson", "negbin"][seed % 3]
    generator = np.random.default_rng(seed)
    law = family.replace("negbin", "poisson")
    data = vt.simulate(70, 5, coef=generator.normal(0, 0.4, 5), rho=0.7, family=law, seed=seed)
    data = data.assign(g=generator.choice(list("abcd"), 70), total=data["x1"] + data["x2"])
    formula = "y ~ x1 * g + x2 * x3 + x4 + x5" + " + total" * (seed % 2)
    found = vt.regsubsets(formula, data, nbest=2, family=family)
    rules = Rules("both", make_criterion(found.design, "AIC", k=0))
    models = all_models(found.design, rules)
    shift = models[frozenset()] - found.table_with_null["deviance"].iloc[0]
    for size, rows in found.table.groupby("size"):
        lowest = sorted(value for terms, value in models.items() if len(terms) == size)[:2]
        assert_allclose(rows["deviance"] + shift, lowest, atol=1e-4)
    by_bic = all_models(found.design, Rules("both", make_criterion(found.design, "BIC")))
    assert vt.extract_aic(found.model("bic"), np.log(70)) == pytest.approx(min(by_bic.values()))
