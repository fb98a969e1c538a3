import pickle

import numpy as np
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose

import varsel_teach as vt


@pytest.fixture
def data():
    counts = vt.simulate(80, 3, coef=[0.5, 0.3], intercept=1, family="poisson")
    return counts.assign(g=list("abcd") * 20, days=np.arange(1, 81))


def test_lm_is_a_statsmodels_result(data):
    ours, theirs = vt.lm("y ~ g * x1", data), smf.ols("y ~ g * x1", data).fit()
    assert isinstance(ours, type(theirs))
    assert list(ours.params.index) == list(theirs.params.index)
    for name in ("params", "pvalues", "aic", "rsquared_adj", "fvalue", "resid", "HC3_se"):
        assert_allclose(getattr(ours, name), getattr(theirs, name), atol=1e-10)
    assert_allclose(ours.get_influence().cooks_distance, theirs.get_influence().cooks_distance)
    new = data.iloc[[5, 9]]
    assert_allclose(*(fit.get_prediction(new).summary_frame() for fit in (ours, theirs)))
    assert_allclose(pickle.loads(pickle.dumps(ours)).predict(new), theirs.predict(new))
    assert "R-squared" in str(ours.summary())


def test_glm_predicts_with_the_offset_of_the_new_rows(data):
    ours = vt.glm("y ~ g + x1 + offset(log(days))", data, "poisson")
    theirs = smf.glm(
        "y ~ g + x1", data, family=sm.families.Poisson(), offset=np.log(data.days)
    ).fit()
    assert_allclose([ours.llf, ours.null_deviance], [theirs.llf, theirs.null_deviance])
    assert_allclose(ours.predict(data.assign(days=2 * data.days)), 2 * theirs.fittedvalues)
    assert "Deviance" in str(ours.summary())
    assert "Séparation" not in str(ours)
    assert len(ours.plot().axes) == 4


def test_level_with_only_zero_counts_is_reported_as_separation(data):
    data.loc[data.g == "c", "y"] = 0
    assert "Séparation" in str(vt.glm("y ~ g", data, "poisson"))


def test_prediction_on_awkward_rows(data):
    fit = vt.lm("y ~ g + x1", data)
    assert fit.predict(data.head(2).assign(x1=[np.nan, 1])).isna().tolist() == [True, False]
    with pytest.raises(vt.VarselError, match="« z »"):
        fit.predict({"g": "z", "x1": 0})
    with pytest.raises(vt.VarselError, match=r"manque.*x1"):
        fit.predict(data[["g"]])


def test_aliased_column_costs_no_degree_of_freedom(data):
    fit = vt.lm("y ~ x1 + x2 + total", data.assign(total=data.x1 + data.x2))
    assert fit.df_resid == 77
    assert "« total »" in str(fit)
    assert vt.vif(fit)["total"] == np.inf


def test_three_aic_conventions():
    fit = vt.lm("IFNg ~ .", vt.load_data("immuno"))
    assert_allclose(
        [vt.aic(fit), fit.aic, vt.extract_aic(fit)], [333.515, 331.515, 47.727], atol=6e-4
    )


@pytest.mark.parametrize("compare", [vt.aic, vt.bic, vt.anova])
def test_comparisons_refuse_other_rows_or_another_response(data, compare):
    data.loc[:9, "x2"] = np.nan
    with pytest.raises(vt.VarselError, match=r"mêmes lignes.*x2"):
        compare(vt.lm("y ~ x1", data), vt.lm("y ~ x1 + x2", data))
    with pytest.raises(vt.VarselError, match="même réponse"):
        compare(vt.lm("y ~ x1", data), vt.lm("sqrt(y) ~ x1 + x3", data))


def test_anova_refuses_models_that_are_not_nested(data):
    with pytest.raises(vt.VarselError, match="emboîtés"):
        vt.anova(vt.lm("y ~ x1", data), vt.lm("y ~ x2 + x3", data))


def test_add1_agrees_with_anova(data):
    small = vt.lm("y ~ x1", data)
    expected = vt.anova(small, vt.lm("y ~ x1 + g", data))["p_value"].iloc[1]
    for scope in ("~ . + g", ["g", "x2"], "y ~ x1 * g"):
        assert vt.add1(small, scope).loc["+ g", "p_value"] == pytest.approx(expected)


@pytest.mark.parametrize("family", ["gaussian", "poisson"])
def test_anova_of_one_model_adds_its_terms_in_order(family):
    data = vt.simulate(60, 3, coef=[0.5], rho=0.6, family=family).assign(g=list("abc") * 20)
    terms = ["1", "x2", "g", "copy", "x1", "x1:g"]
    data["copy"] = 2 * data["x2"]
    fits = [vt.glm(f"y ~ {' + '.join(terms[: k + 1])}", data, family) for k in range(len(terms))]
    table = vt.anova(fits[-1])
    assert list(table.index) == ["y ~ 1", "+ x2", "+ g", "+ copy", "+ x1", "+ g:x1"]
    assert_allclose(table, vt.anova(*fits), rtol=1e-6, atol=1e-8)
