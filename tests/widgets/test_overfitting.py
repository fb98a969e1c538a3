import numpy as np
import pytest

import varsel_teach as vt
from tests.widgets.driving import button_named, drive, press
from varsel_teach.experiments.overfitting import NEW_ROWS, USEFUL, VARIABLES, grow_models
from varsel_teach.widgets.overfitting import Overfitting


def test_errors_are_those_of_lm_fitted_on_the_first_rows_only():
    data = vt.simulate(40 + NEW_ROWS, VARIABLES, coef=[1] * USEFUL, sigma=2, seed=3)
    fit, new = vt.lm("y ~ x1 + x2 + x3 + x4", data.iloc[:40]), data.iloc[40:]
    models = grow_models(40, sigma=2, seed=3)
    assert models.fitted.errors[4] == pytest.approx(fit.ssr / 40)
    assert models.new.errors[4] == pytest.approx(np.mean((new["y"] - fit.predict(new)) ** 2))
    assert models.noise_variance == 4


def test_on_average_useless_variables_help_the_fit_and_hurt_prediction_as_theory_says():
    n, sizes = 50, np.arange(USEFUL, VARIABLES + 1)
    runs = [grow_models(n, seed=seed) for seed in range(60)]
    assert all((np.diff(run.fitted.errors) <= 1e-12).all() for run in runs)
    fitted = np.mean([run.fitted.errors for run in runs], axis=0)
    new = np.mean([run.new.errors for run in runs], axis=0)
    assert new.argmin() == USEFUL
    assert fitted[sizes] == pytest.approx(1 - (sizes + 1) / n, rel=0.1)
    assert new[sizes] == pytest.approx((1 + 1 / n) * (n - 2) / (n - sizes - 2), rel=0.1)


@pytest.mark.parametrize("n", [VARIABLES + 1, -3, "trente"])
def test_a_sample_that_cannot_hold_the_largest_model_is_refused(n):
    with pytest.raises(vt.VarselError, match="n doit"):
        grow_models(n)


def test_every_control_works():
    drive(Overfitting())


@pytest.mark.parametrize(
    ("size", "verdict"),
    [(1, "Il manque 2 variables utiles"), (USEFUL, "le vrai modèle"), (VARIABLES, "moins bien")],
)
def test_view_gives_both_errors_and_a_verdict(size, verdict):
    widget = Overfitting()
    widget.size.value = size
    models = grow_models(widget.n.value, seed=widget.seed)
    assert f"{models.fitted.errors[size]:.2f} sur les lignes" in widget.panel.value
    assert f"{models.new.errors[size]:.2f} sur de nouvelles" in widget.panel.value
    assert verdict in widget.panel.value
    assert "Données simulées" in widget.panel.value


def test_a_large_sample_survives_useless_variables():
    widget = Overfitting()
    widget.size.value, widget.n.value = VARIABLES, 500
    assert "moins bien" not in widget.panel.value


def test_button_draws_another_sample():
    widget = Overfitting()
    before = widget.panel.value
    press(button_named(widget, "Autre échantillon"))
    assert widget.panel.value != before
