import numpy as np
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf

import varsel_teach as vt


def test_a_statsmodels_fit_is_taken_like_ours():
    swiss = vt.load_data("swiss")
    swiss.loc[3, "Education"] = np.nan
    theirs = smf.ols(
        "Fertility ~ np.log(Education) + Q('Infant.Mortality') + Catholic", swiss
    ).fit()
    ours = vt.lm("Fertility ~ np.log(Education) + Infant.Mortality + Catholic", swiss)
    for function in (vt.vif, vt.drop1, vt.add1, vt.anova, vt.aic, vt.bic, vt.extract_aic):
        assert str(function(theirs)) == str(function(ours))
    assert vt.aic(theirs) == pytest.approx(theirs.aic + 2)
    assert vt.explore(theirs).panel.value == vt.explore(ours).panel.value


def test_glms_and_factors():
    data = vt.simulate(80, 3, family="binomial").assign(group=[1, 2, 3, 4] * 20)
    formula = "y ~ x1 + C(group) + I(x2**2)"
    for theirs in (
        smf.logit(formula, data).fit(disp=0),
        smf.poisson(formula, data).fit(disp=0),
        smf.glm(formula, data, family=sm.families.Binomial()).fit(),
    ):
        assert vt.aic(theirs) == pytest.approx(theirs.aic)


def test_a_model_that_we_would_change_is_refused():
    data = vt.simulate(60, 2, family="poisson")
    exposure = smf.glm("y ~ x1", data, family=sm.families.Poisson(), offset=data["x2"])
    cases = {
        "ne suffisent pas": exposure.fit(),
        "ne peut pas être repris": smf.wls("y ~ x1", data, weights=data["y"] + 1).fit(),
        r"Manque-t-il \.fit\(\)": smf.ols("y ~ x1", data),
        "Il faut un modèle": sm.OLS(data["y"], data[["x1"]]).fit(),
    }
    for message, model in cases.items():
        with pytest.raises(vt.VarselError, match=message):
            vt.vif(model)
