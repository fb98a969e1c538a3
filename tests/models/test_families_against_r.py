"""Weights, groups, bases and the other families, against R's committed answers."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import varsel_teach as vt
from tests.reference.results import case_name, data_of, results
from tests.selection.test_against_r import unordered

R = results("families")


def each_model(having):
    cases = [case for case in R["models"] if having in case]
    return pytest.mark.parametrize("case", cases, ids=case_name)


def options_of(case):
    return {name: case[name] for name in ("family", "weights", "groups") if name in case}


def fit_of(case):
    return vt.glm(case["formula"], data_of(case), **options_of(case))


@each_model("coef")
def test_fit_intervals_and_predictions(case):
    fit = fit_of(case)
    assert_allclose(fit.params, case["coef"], rtol=1e-5, atol=1e-8)
    assert_allclose(fit.bse, case["std_error"], rtol=1e-5)
    assert_allclose(fit.pvalues, case["p"], rtol=1e-3, atol=1e-12)
    # R interpolates its profiles between a few points.
    gaps = (vt.confint(fit) - np.array(case["confint"])).abs().max(axis=1) / fit.bse
    assert gaps.max() < (1e-4 if "groups" in case or case["family"] == "gaussian" else 0.02)
    new = fit.design.data.head(4)
    options = {"interval": "confidence"} if case["family"] == "gaussian" else {"type": "link"}
    ours, theirs = np.asarray(fit.predict(new, **options)), np.array(case["predicted"])
    if "groups" in case and theirs.ndim == 2:  # R's intervals ignore the groups
        ours, theirs = ours[:, 0], theirs[:, 0]
    assert_allclose(ours, theirs, rtol=1e-6)
    assert_allclose(vt.drop1(fit)["p_value"].iloc[1:], case["drop1_p"], rtol=1e-3, atol=1e-12)
    if "aic" in case:
        assert_allclose([vt.aic(fit), vt.bic(fit)], case["aic"], rtol=1e-8)
    if "theta" in case:
        assert fit.theta == pytest.approx(case["theta"], rel=1e-5)
    if "r2" in case:
        assert fit.rsquared == pytest.approx(case["r2"])


@each_model("anova_p")
def test_nested_tests(case):
    fit = fit_of(case)
    smaller = f"{case['formula']} - {fit.terms[-1]}"
    small = vt.glm(smaller, fit.design.data, **options_of(case))
    assert_allclose(
        vt.add1(small, case["formula"])["p_value"].iloc[1:], case["add1_p"], 1e-4, 1e-12
    )
    assert_allclose(vt.anova(small, fit)["p_value"].iloc[1], case["anova_p"], 1e-4, 1e-12)
    if "sequential_p" in case:
        assert_allclose(vt.anova(fit)["p_value"].iloc[1:], case["sequential_p"], rtol=1e-3)


@each_model("backward")
def test_step_makes_the_moves_of_stepaic(case):
    from_null = vt.step(case["formula"], data_of(case), **options_of(case))
    for path, moves in ((vt.step(fit_of(case)), case["backward"]), (from_null, case["both"])):
        assert list(map(unordered, path.moves)) == list(map(unordered, moves))


@each_model("subsets")
def test_regsubsets_finds_what_a_loop_over_all_models_does(case):
    table = vt.regsubsets(case["formula"], data_of(case), **options_of(case)).table
    assert_allclose(table.iloc[:, 2], case["subsets"], rtol=1e-7)


@pytest.mark.parametrize("case", R["lassos"], ids=case_name)
def test_weighted_lasso_is_glmnets(case):
    data = data_of(case)
    cv = vt.cv_lasso(case["formula"], data, folds=np.arange(len(data)) % 5, **options_of(case))
    assert_allclose(cv.lambdas[:30], case["lambdas"], rtol=1e-6)
    assert_allclose(cv.coef(cv.lambdas[29]), case["coef"], rtol=1e-3, atol=1e-6)
    assert_allclose([cv.cv_mean[:30], cv.cv_se[:30]], [case["mean"], case["se"]], rtol=1e-3)
