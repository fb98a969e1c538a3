import numpy as np
import pytest
from scipy.stats import chi2

import varsel_teach as vt
from tests.widgets.driving import drive
from varsel_teach.experiments.overdispersion import (
    DISPERSIONS,
    N_USELESS,
    draw_counts,
    outcome,
    poisson_shares,
    sample,
    simulated_shares,
)
from varsel_teach.models.dispersion import largest_model_dispersion
from varsel_teach.widgets.overdispersion import TALLEST_BAR, Overdispersion, useless_chart


def test_every_control_changes_the_view():
    drive(Overdispersion())


@pytest.mark.parametrize("dispersion", [1, 1.5, 8])
@pytest.mark.parametrize("mean", [1.0, 10.0])
def test_variance_is_the_dispersion_times_the_mean(dispersion, mean):
    counts = draw_counts(np.full(200_000, mean), dispersion, np.random.default_rng(1))
    assert counts.mean() == pytest.approx(mean, rel=0.02)
    assert counts.var() == pytest.approx(dispersion * mean, rel=0.05)


def test_underdispersion_is_refused():
    with pytest.raises(vt.VarselError, match="dispersion doit"):
        simulated_shares(0.5)


def test_counts_leave_the_poisson_law_by_both_ends_and_fit_the_chart():
    law, wide = poisson_shares(), simulated_shares(DISPERSIONS[-1])
    assert (law.sum(), wide.sum()) == pytest.approx((1, 1))
    assert simulated_shares(1) == pytest.approx(law, abs=0.015)
    assert (wide[[0, -1]] > 10 * law[[0, -1]]).all()
    assert wide.max() < TALLEST_BAR


def test_pearson_dispersion_is_that_of_statsmodels():
    design = sample(3, seed=4)
    fit = vt.glm("y ~ .", design.data, "poisson")
    assert largest_model_dispersion(design) == pytest.approx(fit.pearson_chi2 / fit.df_resid)


@pytest.mark.parametrize("dispersion", DISPERSIONS)
@pytest.mark.parametrize("criterion", ["AIC", "BIC"])
def test_useless_variables_enter_as_often_as_the_theory_says(dispersion, criterion):
    found = outcome(dispersion)
    plain, corrected = found.plain[criterion], found.corrected[criterion]
    assert found.estimated_dispersion == pytest.approx(dispersion, rel=0.1)
    assert plain.useless / N_USELESS == pytest.approx(
        chi2.sf(plain.penalty / dispersion, 1), abs=0.06
    )
    assert corrected.useless / N_USELESS == pytest.approx(chi2.sf(plain.penalty, 1), abs=0.03)


def test_the_curve_gains_one_point_per_notch_of_the_slider():
    points = [useless_chart(value, "AIC", False).count("<circle") for value in DISPERSIONS]
    assert set(np.diff(points)) == {1}


def test_the_correction_stays_hidden_until_asked_for():
    widget = Overdispersion()
    widget.dispersion.value, widget.criterion.value = 5, "BIC"
    assert "QBIC" not in widget.panel.value
    widget.corrected.value = True
    for text in ("QBIC", "variance 20", f"{outcome(5).plain['BIC'].useless:.2f}", "simulées"):
        assert text in widget.panel.value
