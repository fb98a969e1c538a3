import asyncio
import re

import numpy as np
import pytest

import varsel_teach as vt
from tests.widgets.driving import button_named, drive, press
from varsel_teach.experiments import simulation_lab as experiment
from varsel_teach.experiments.simulation_lab import METHODS, Estimate, Scenario, score
from varsel_teach.widgets import simulation_lab
from varsel_teach.widgets.simulation_lab import SimulationLab


@pytest.fixture
def lab(monkeypatch):
    monkeypatch.setattr(simulation_lab, "REPLICATES", (4, 8))
    return SimulationLab()


def test_every_control_changes_the_view(lab):
    drive(lab)


@pytest.mark.parametrize("method", METHODS)
def test_scores_match_the_public_functions_and_a_large_test_sample(method):
    options = {"p": 8, "coef": [0.4] * 3, "rho": 0.6}
    new, truth = vt.simulate(100_000, **options, seed=99), {"x1", "x2", "x3"}
    rows = []
    for seed in range(5):
        data = vt.simulate(60, **options, seed=seed)
        if method in ("min", "1se"):
            cv = vt.cv_lasso("y ~ .", data)
            terms, predicted = set(cv.terms(method)), cv.predict(new, method)
        else:
            path = vt.step("y ~ .", data, criterion=method)
            terms, predicted = set(path.terms), path.model.predict(new)
        error = np.mean((new["y"] - predicted) ** 2)
        rows.append((terms == truth, len(terms - truth), len(truth - terms), error))
    *counts, error = np.mean(rows, axis=0)
    scores = score(Scenario(60, 8, 0.6, 0.4), method, 5)
    assert [scores.exact.mean, scores.false_positives.mean, scores.missed.mean] == counts
    assert scores.prediction_error.mean == pytest.approx(error, rel=0.015)


def test_bic_finds_the_true_model_where_aic_keeps_a_sixth_of_the_noise():
    aic, bic = (score(Scenario(1000, 20, 0, 0.5), name, 50) for name in ("AIC", "BIC"))
    assert aic.exact.mean < 0.2 < 0.7 < bic.exact.mean
    assert aic.false_positives.mean == pytest.approx(17 * 0.157, abs=3 * aic.false_positives.error)


def test_lasso_predicts_better_than_steps_on_few_correlated_rows():
    errors = {m: score(Scenario(50, 20, 0.9, 0.5), m, 500).prediction_error for m in METHODS}
    lasso = errors.pop("min")
    assert lasso.mean + 2 * lasso.error < min(e.mean - 2 * e.error for e in errors.values())


def test_without_signal_the_true_model_is_empty():
    scores = score(Scenario(100, 20, 0, 0), "1se", 50)
    assert scores.missed.mean == 0
    assert scores.exact.mean > 0.8


def test_simulation_error_is_that_of_a_mean_and_never_zero_for_a_share():
    assert Estimate.of(np.array([1.0, 3.0])) == Estimate(2, 1)
    assert Estimate.of_share(np.arange(10_000) % 2).error == pytest.approx(0.005, rel=1e-3)
    assert Estimate.of_share(np.zeros(50)).error > 0.02


def test_more_simulations_are_kept_by_scenario_and_nothing_is_computed_twice(lab):
    for _ in range(2):
        press(button_named(lab, "Plus de simulations"))
    assert "8 simulations (le maximum)" in lab.panel.value
    lab.n.value = 30
    assert "4 simulations" in lab.panel.value
    computed = experiment._replicate.cache_info().misses
    lab.n.value, lab.method.value = 100, "1se"
    assert "8 simulations" in lab.panel.value
    assert experiment._replicate.cache_info().misses == computed


def test_more_variables_than_rows(lab):
    lab.n.value, lab.p.value = 30, 40
    assert "n = 30, p = 40" in lab.panel.value
    assert "nan ±" not in lab.panel.value


def test_bad_settings_are_refused():
    with pytest.raises(vt.VarselError, match="p doit"):
        Scenario(100, 2, 0, 1)
    with pytest.raises(vt.VarselError, match="method"):
        score(Scenario(100, 5, 0, 1), "ridge", 10)


def test_a_new_setting_shows_partial_results_first_and_a_known_one_does_not():
    lab, shown = SimulationLab(), []
    lab.panel.observe(lambda change: shown.append(change.new), "value")
    lab.p.value = 5
    lab.p.value = 20
    headings = [re.search(r"p = (\d+).*· (\d+ simulation[^<]*)", html).groups() for html in shown]
    assert headings == [
        ("5", "0 simulation sur 50, calcul en cours…"),
        ("5", "5 simulations sur 50, calcul en cours…"),
        ("5", "20 simulations sur 50, calcul en cours…"),
        ("5", "50 simulations"),
        ("20", "50 simulations"),
    ]
    assert all("simulées" in html for html in shown)


def test_an_abandoned_setting_is_dropped_and_never_shown_as_final():
    lab, shown = SimulationLab(), []
    lab.panel.observe(lambda change: shown.append(change.new), "value")

    async def slide():
        for rows in (200, 500, 30):
            lab.n.value = rows
        while "calcul en cours" in lab.panel.value:
            await asyncio.sleep(0.01)

    asyncio.run(slide())
    assert ["n = 30," in html for html in shown if 'class="vt-draft"' not in html] == [True]
    assert Scenario(500, 20, 0, 0.5) not in lab._computed
