import numpy as np
import pytest

import varsel_teach as vt
from tests.widgets.driving import button_named, drive, press
from varsel_teach.display.tables import number
from varsel_teach.selection.penalised import PenalisedFit
from varsel_teach.widgets.lambda_slider import MAX_CHIPS, LambdaSlider, log_axis


@pytest.fixture(scope="module")
def cv():
    return vt.cv_lasso("lpsa ~ . - train", vt.load_data("prostate"))


@pytest.mark.parametrize("rule", ["min", "1se"])
def test_a_jump_shows_the_model_of_that_rule(cv, rule):
    widget = vt.explore(cv)
    widget.position.value = 0
    press(button_named(widget, f"Aller à λ.{rule}"))
    view = widget.view()
    assert f"λ.{rule} = {number(getattr(cv, f'lambda_{rule}'))}" in view
    assert f"{len(cv.terms(rule))} coefficients non nuls" in view
    for name, value in cv.coef(rule).drop("Intercept").items():
        assert (f"{name} : {number(value, 3)}<" if value else f'vt-off">{name}<') in view


def test_a_path_alone_has_no_error_curve_and_starts_empty(cv):
    widget = vt.explore(cv.path)
    widget.position.index = len(cv.lambdas) - 1  # the right end
    assert "0 coefficient non nul " in widget.view()
    assert "Validation croisée" not in widget.view()
    drive(widget)


def test_moving_leaves_no_trace(cv):
    widget = LambdaSlider(cv)
    before = widget.view()
    drive(widget)
    widget.jump("1se")
    assert widget.view() == before


@pytest.mark.parametrize("alpha", [0, 1])
def test_2000_columns_need_no_refit_and_a_small_panel(alpha, monkeypatch):
    path = vt.lasso_path("y ~ .", vt.simulate(60, 2000), alpha=alpha)
    monkeypatch.delattr(PenalisedFit, "solve")
    widget = LambdaSlider(path)
    widget.position.index = 0
    assert len(widget.panel.value) < 80_000
    assert f"et {path.table['active'].iloc[-1] - MAX_CHIPS} autres" in widget.panel.value
    assert "Données simulées" in widget.panel.value


@pytest.mark.parametrize("lambdas", [[0], [0.1], [1e6], [1, 0.1, 0], [0.1, 0.1000001]])
@pytest.mark.parametrize("family", ["gaussian", "poisson"])
def test_any_grid_can_be_explored(lambdas, family):
    data = vt.simulate(60, 4, coef=[0.5], family=family)
    widget = LambdaSlider(vt.cv_lasso("y ~ .", data, family, lambdas=lambdas, folds=3))
    assert len(widget.position.options) == len(lambdas)
    drive(widget)


def test_zero_sits_left_of_the_logarithmic_axis():
    positions, marks = log_axis(np.array([10, 0.1, 0]))
    assert positions == pytest.approx([1, -1, -2])
    assert marks == {-2: "0", -1: "0.1", 0: "1", 1: "10"}


def test_names_are_escaped():
    data = vt.simulate(40, 3).rename(columns={"x1": "<b>"})
    view = LambdaSlider(vt.lasso_path("y ~ .", data)).view()
    assert "&lt;b&gt;" in view
    assert "<b>" not in view


def test_other_results_are_refused():
    with pytest.raises(vt.VarselError, match="lasso_path ou de cv_lasso"):
        LambdaSlider(vt.simulate())
