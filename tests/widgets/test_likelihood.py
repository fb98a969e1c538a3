import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy.stats import norm

import varsel_teach as vt
from tests.widgets.driving import button_named, drive, press
from varsel_teach.experiments.likelihood import LineLikelihood, Parameters
from varsel_teach.widgets.likelihood import LikelihoodExplorer

CASES = [("y ~ x1", "cement"), ("y ~ x4", "cement"), ("IFNg ~ IL6", "immuno")]


@pytest.fixture
def cement():
    return vt.load_data("cement")


def test_log_likelihood_and_densities_are_scipy_s(cement):
    model, at = LineLikelihood("y ~ x1", cement), Parameters(70, 2.5, 6)
    densities = norm.pdf(cement["y"], 70 + 2.5 * cement["x1"], 6)
    assert at.density(model.residuals(at)) == pytest.approx(densities)
    assert model.log_likelihood(at) == pytest.approx(np.log(densities).sum())


@pytest.mark.parametrize("sigma", [3, 20])
def test_contours_are_level_sets(cement, sigma):
    model = LineLikelihood("y ~ x1", cement)
    points = zip(*model.contour(sigma, 4), strict=True)
    levels = np.array([model.log_likelihood(Parameters(*point, sigma)) for point in points])
    assert levels == pytest.approx(model.ridge(sigma) - 4)


@pytest.mark.parametrize(("formula", "name"), CASES)
def test_the_button_jumps_to_least_squares_and_no_slider_does_better(formula, name):
    data = vt.load_data(name)
    explorer, fit = LikelihoodExplorer(formula, data), smf.ols(formula, data).fit()
    drive(explorer)
    assert explorer.current.alpha == 0
    assert "du maximum" in explorer.panel.value
    press(button_named(explorer, "Aller au maximum"))
    best = explorer.current
    assert best == pytest.approx((*fit.params, np.sqrt(fit.ssr / len(data))))
    assert f"ln L = {fit.llf:.2f}" in explorer.panel.value
    assert "est le maximum de vraisemblance" in explorer.panel.value
    for field, control in zip(best._fields, explorer.sliders, strict=True):
        others = [best._replace(**{field: v}) for _, v in control.options if v != control.value]
        assert max(map(explorer.model.log_likelihood, others)) < fit.llf


def test_the_right_line_with_the_wrong_sigma_is_not_the_maximum(cement):
    explorer = LikelihoodExplorer("y ~ x1", cement)
    explorer.move_to(explorer.model.best._replace(sigma=5))
    assert "reste σ" in explorer.panel.value


def test_static_view_ends_on_the_maximum_and_labels_reconstructed_data():
    frames = LikelihoodExplorer("IFNg ~ IL12", vt.load_data("immuno")).frames()
    assert ["est le maximum de" in html for _, html in frames] == [False, False, False, True]
    assert all("reconstruites" in html for _, html in frames)


def test_a_nearly_perfect_line_can_be_explored():
    explorer = LikelihoodExplorer("y ~ x1", vt.simulate(30, 1, coef=[5], sigma=0.01))
    drive(explorer)
    assert min(value for _, value in explorer.sigma.options) > 0


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("y ~ 1", "une seule variable"),
        ("y ~ x + twice", "une seule variable"),
        ("y ~ x + offset(twice)", "sans offset"),
        ("y ~ same", "constante"),
        ("twice ~ x", "alignés"),
    ],
)
def test_models_without_a_surface_to_show_are_refused(formula, message):
    data = pd.DataFrame({"y": [1, 3, 2, 5], "x": [1, 2, 3, 4], "twice": [2, 4, 6, 8], "same": 1})
    with pytest.raises(vt.VarselError, match=message):
        LikelihoodExplorer(formula, data)
