import numpy as np
import pytest

import varsel_teach as vt
from tests.widgets.driving import drive
from varsel_teach.experiments.collinearity import SLOPES, repeat
from varsel_teach.widgets.collinearity import Collinearity


@pytest.mark.parametrize("rho", [-0.9, 0, 0.99])
def test_each_repetition_is_the_fit_that_lm_gives(rho):
    runs = repeat(rho, 20)
    fit = runs.fit(7)
    assert np.corrcoef(runs.x.T)[0, 1] == pytest.approx(rho)
    assert runs.estimates[7] == pytest.approx(fit.params.to_numpy()[1:])
    assert runs.p_values[7] == pytest.approx(fit.pvalues.to_numpy()[1:])
    assert runs.global_p_values[7] == pytest.approx(fit.f_pvalue)
    assert runs.vif == pytest.approx(vt.vif(fit)["x1"])
    assert runs.estimates.std(axis=0) == pytest.approx(runs.true_std_error, rel=0.1)


def test_collinearity_hides_each_effect_but_not_their_sum():
    apart, close = repeat(0), repeat(0.98)
    assert apart.undetected.mean() < 0.05
    assert close.undetected.mean() > 0.7
    assert close.global_power == 1
    assert close.sum_spread < apart.sum_spread
    assert close.estimates.mean(axis=0) == pytest.approx(SLOPES, abs=0.1)
    assert np.corrcoef(close.estimates.T)[0, 1] < -0.95
    assert repeat(0.98, 1000).undetected.mean() < 0.05


def test_the_widget_shows_the_vif_and_the_chosen_sample():
    widget = Collinearity()
    widget.rho.value, widget.sample.value = 0.9, 3
    assert f"VIF = {1 / (1 - 0.9**2):.2f}" in widget.panel.value
    assert f"{repeat(0.9).fit(2).bse['x1']:.4f}" in widget.panel.value
    assert "Données simulées" in widget.panel.value
    drive(widget)


@pytest.mark.parametrize(("rho", "n"), [(1, 50), ("fort", 50), (0, 3)])
def test_impossible_settings_are_refused(rho, n):
    with pytest.raises(vt.VarselError):
        repeat(rho, n)
