import numpy as np
import pytest

import varsel_teach as vt
from tests.widgets.driving import button_named, drive, press
from varsel_teach.display.typography import with_french_spacing as spaced
from varsel_teach.widgets.term_picker import TermPicker


@pytest.fixture
def immuno():
    return vt.load_data("immuno")


@pytest.fixture
def grouped():
    data = vt.simulate(90, 3, coef=[0.5, 0.3], family="poisson")
    return data.assign(group=np.tile(["a", "b", "c"], 30))


def test_unticking_refits_and_names_the_verdict_that_changed(immuno):
    picker = vt.explore(vt.lm("IFNg ~ .", immuno))
    assert isinstance(picker, TermPicker)
    assert spaced("seuil de 5 %") not in picker.panel.value
    picker.boxes["IL1"].value = False
    smaller, view = vt.lm("IFNg ~ . - IL1", immuno), picker.panel.value
    assert spaced("Passe sous le seuil de 5 % : « IL6 »") in view
    for text in (f"{smaller.rsquared_adj:.4f}", f"{vt.aic(smaller):.3f}", f"{vt.bic(smaller):.3f}"):
        assert text in view
    assert "reconstruites" in view
    drive(picker)


def test_the_current_criteria_are_above_the_coefficients(immuno):
    picker = TermPicker(vt.lm("IFNg ~ .", immuno), criteria=["r2", "aic"], start=["IL12"])
    heading = picker.panel.value.partition("<table")[0].replace("\N{NO-BREAK SPACE}", " ")
    fit = vt.lm("IFNg ~ IL12", immuno)
    assert f"R² = {fit.rsquared:.4f} · AIC = {vt.aic(fit):.3f}" in heading


def test_a_change_of_sign_is_reported():
    picker = TermPicker(vt.lm("y ~ .", vt.load_data("cement")), start=["x3"])
    assert spaced("Change de signe : « x3 »") in picker.panel.value


def test_rows_stay_the_same_when_an_incomplete_column_leaves(immuno):
    immuno.loc[:9, "IL1"] = np.nan
    picker = TermPicker(vt.lm("IFNg ~ .", immuno))
    picker.boxes["IL1"].value = False
    assert picker.fit.ssr == pytest.approx(vt.lm("IFNg ~ . - IL1", immuno.dropna()).ssr)
    assert "10 lignes écartées" in picker.panel.value


def test_factors_are_blocks_and_interactions_keep_their_marginal_terms(grouped):
    picker = TermPicker(vt.glm("y ~ x1 * group + x2", grouped, "poisson"))
    picker.boxes["group"].value = False
    assert list(picker.fit.params.index) == ["Intercept", "x1", "x2"]
    press(button_named(picker, "Tout décocher"))
    picker.boxes["x1:group"].value = True
    assert picker.fit.terms == ["x1", "group", "x1:group"]
    assert picker.history == [(0, 1, 2, 3), (0, 2), (), (0, 1, 3)]
    assert "R²" not in picker.panel.value
    drive(picker)


@pytest.mark.parametrize(
    ("criteria", "shown"), [([], []), ("r2", ["R²"]), (["AIC", "adj_r2"], ["R² ajusté", "AIC"])]
)
def test_criteria_can_be_hidden(immuno, criteria, shown):
    view = vt.explore(vt.lm("IFNg ~ .", immuno), criteria=criteria).panel.value
    assert [name for name in ("R²", "R² ajusté", "AIC", "BIC") if f">{name}<" in view] == shown


def test_examples_make_the_static_frames_and_leave_the_widget_as_it_was(immuno):
    examples = {"Un": "IL12", "Deux": ["IL12", "IL4"]}
    picker = TermPicker(vt.lm("IFNg ~ .", immuno), start=[], examples=examples)
    before = picker.panel.value
    frames = dict(picker.frames())
    assert "IFNg ~ IL12 ·" in frames["Un"]
    assert "IFNg ~ IL12 + IL4 ·" in frames["Deux"]
    assert picker.panel.value == before
    assert "IFNg ~ 1 ·" in before


@pytest.mark.parametrize("formula", ["y ~ 1", "y ~ .", "y ~ x1 + offset(x2)"])
def test_degenerate_models_and_odd_names(formula):
    data = vt.simulate(30, 3).assign(flat=1.0, copy=lambda d: d.x1).rename(columns={"x3": "<b>"})
    picker = TermPicker(vt.lm(formula, data))
    assert "<b>" not in picker.panel.value
    drive(picker)


@pytest.mark.parametrize(
    "options",
    [{"criteria": ["cp"]}, {"criteria": False}, {"start": ["IL9"]}, {"examples": ["IL1"]}],
)
def test_bad_options_are_named(immuno, options):
    with pytest.raises(vt.VarselError, match=next(iter(options))):
        TermPicker(vt.lm("IFNg ~ .", immuno), **options)
