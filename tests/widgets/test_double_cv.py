import numpy as np
import pytest

import varsel_teach as vt
from tests.widgets.driving import button_named, drive, press
from varsel_teach.widgets.double_cv import STAGES, DoubleCvStepper


@pytest.fixture(scope="module")
def result():
    data = vt.load_data("anopheles")
    formula = "anopheles ~ season + rainfall + watercourse"
    return vt.lolo_dcv(formula, data, "village", expert="anopheles ~ season")


def test_explore_opens_it_and_every_control_acts(result):
    stepper = vt.explore(result)
    assert isinstance(stepper, DoubleCvStepper)
    drive(stepper)
    assert "Données simulées." in stepper.panel.value


@pytest.mark.parametrize("rule", ["min", "1se"])
def test_a_round_shows_what_the_same_steps_by_hand_give(result, rule):
    data = vt.load_data("anopheles")
    formula = "anopheles ~ (season + rainfall + watercourse)^2"
    cv = vt.cv_lasso(formula, data[data["village"] != "V3"], "poisson", folds="village")
    stepper = DoubleCvStepper(result)
    stepper.rule.value, stepper.round.value = rule, 2
    views = []
    for _ in STAGES:
        views.append(stepper.panel.value)
        press(button_named(stepper, "Suivant"))
    assert "V3 (68 lignes)" in views[0]
    assert f"λ.{rule} = {getattr(cv, f'lambda_{rule}'):.3g}" in views[1]
    for name, value in cv.coef(rule).drop("Intercept").items():
        assert (f">{name}<" in views[2]) == (value != 0)
    assert views[3].count("<circle") == 68
    assert stepper.round.label == "sans V4"


def test_changing_round_keeps_the_stage_and_the_total_is_the_results(result):
    stepper = DoubleCvStepper(result)
    stepper.go(1)
    stepper.round.value = 4
    assert "Tour 5 sur 9 · 2. Choisir λ" in stepper.panel.value
    stepper.round.label = "bilan"
    for method in ("lolo_1se", "expert", "null"):
        assert f">{result.table.loc[method, 'deviance']:.1f}<" in stepper.panel.value


def test_static_frames_leave_the_widget_where_it_was(result):
    stepper = DoubleCvStepper(result)
    stepper.go(6)
    assert [label for label, _ in stepper.frames()] == [*STAGES, "Bilan"]
    assert (stepper.position.value, stepper.round.value) == (6, 1)


def test_noise_many_levels_and_markup_in_names():
    data = vt.simulate(100, 2, coef=[], seed=1)
    groups = [f"<b>{level}" for level in np.arange(100) % 25]
    stepper = DoubleCvStepper(vt.lolo_dcv("y ~ .", data, groups, "gaussian", inner_folds=3))
    views = "".join(view for _, view in stepper.frames())
    assert "constante seule" in views
    assert "20 premiers niveaux" in views
    assert "<b>" not in views
    assert "experts" not in views


def test_another_kind_of_result_is_refused():
    with pytest.raises(vt.VarselError, match="lolo_dcv"):
        DoubleCvStepper(vt.load_data("cement"))
