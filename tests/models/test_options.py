"""Weights, groups, offsets, dispersion, intervals and R's arguments: what R's answers leave out."""

import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import varsel_teach as vt
from tests.widgets.driving import drive
from varsel_teach.models import newton
from varsel_teach.models.design import build_design

FAMILIES = ["gaussian", "poisson", "quasipoisson", "negbin", "binomial", "quasibinomial"]


def sample(family="gaussian", n=120):
    law = {"negbin": "poisson"}.get(family, family.removeprefix("quasi"))
    data = vt.simulate(n, 3, coef=[0.6, 0.3], family=law, seed=4)
    if law == "poisson":
        data["y"] *= np.arange(n) % 4
    return data.assign(g=list("abc") * (n // 3), w=1 + np.arange(n) % 3, site=np.arange(n) // 3)


@pytest.mark.parametrize("family", FAMILIES)
def test_every_family_goes_through_every_function(family):
    data, formula = sample(family), "y ~ ns(x1, 2) + x2 + g"
    options = {"family": family, "weights": "w"}
    fit = pickle.loads(pickle.dumps(vt.glm(formula, data, groups="site", **options)))
    assert_allclose(fit.predict(data), fit.fittedvalues)
    path = vt.step(formula, data, criterion="p_value", groups="site", **options)
    subsets = vt.regsubsets(formula, data, **options)
    results = [fit, path, subsets, vt.effects(fit), vt.confint(fit), vt.anova(fit), vt.add1(fit)]
    results.append(vt.selection_frequency(formula, data, n_resamples=3, groups="site", **options))
    for result in results:
        assert "simulées" in str(result)
        assert result.plot().axes
    for result in (fit, path, subsets):
        drive(vt.explore(result))
    assert set(vt.compare("y ~ x1 + x2", data, family).table.index) >= {"exhaustive", "null"}


@pytest.mark.parametrize("family", ["gaussian", "poisson", "negbin", "binomial"])
def test_whole_weights_are_repeated_rows_and_zero_weights_absent_ones(family):
    data = sample(family).assign(w=np.arange(120) % 3)
    repeated = data.loc[data.index.repeat(data["w"])]
    weighted, plain = (
        vt.glm("y ~ x1 + g", data, family, weights="w"),
        vt.glm("y ~ x1 + g", repeated, family),
    )
    assert_allclose(weighted.params, plain.params, rtol=1e-6)
    assert "40 lignes écartées : poids ou effectif nul" in str(weighted)


def test_weights_follow_their_index_and_stay_out_of_the_dot():
    data = sample().drop(columns="site")
    by_name = vt.lm("y ~ .", data, weights="w")
    assert "w" not in by_name.terms
    assert_allclose(vt.lm("y ~ . - w", data, weights=data["w"][::-1]).params, by_name.params)
    with pytest.raises(vt.VarselError, match=r"« -1 » à la ligne d'indice 0"):
        vt.lm("y ~ x1", data, weights=data["w"] - 2)
    with pytest.raises(vt.VarselError, match="mêmes poids"):
        vt.aic(by_name, vt.lm("y ~ x1", data))


def test_an_offset_is_in_every_prediction():
    data = sample("poisson")
    for fit in (
        vt.glm("y ~ x1 + offset(log(site + 1))", data, "poisson"),
        vt.lm("y ~ x1 + offset(site)", data),
    ):
        for predicted in (fit.get_prediction(), fit.get_prediction(data)):
            assert_allclose(predicted.summary_frame()["mean"], fit.fittedvalues)
        assert_allclose(fit.predict(), fit.fittedvalues)
    assert fit.rsquared == pytest.approx(vt.lm("I(y - site) ~ x1", data).rsquared)


def test_prediction_intervals_are_those_of_statsmodels():
    fit = vt.lm("y ~ x1 + g", data := sample())
    theirs = fit.get_prediction(data).summary_frame(0.1)[["mean", "obs_ci_lower", "obs_ci_upper"]]
    assert_allclose(fit.predict(newdata=data, interval="prediction", level=0.9), theirs)


def test_overdispersion_hides_the_stars_and_names_the_remedies():
    data = sample("poisson")
    fit = vt.glm("y ~ x1 + x2", data, "poisson")
    assert "*" not in str(fit)
    for result in (
        fit,
        vt.step(fit),
        vt.drop1(fit),
        vt.regsubsets(fit.formula, data, family="poisson"),
    ):
        assert 'family="quasipoisson" ou "negbin"' in str(result)
    exact = str(vt.glm("y ~ x1", vt.simulate(200, 1, family="poisson"), "poisson"))
    assert ("Dispersion" in exact, "***" in exact, "negbin" in exact) == (True, True, False)
    grouped = data.assign(failures=np.arange(120) % 7)
    assert "quasibinomial" in str(vt.glm("cbind(y, failures) ~ x1", grouped, "binomial"))
    assert "Dispersion" not in str(vt.glm("y ~ x1", sample("binomial"), "binomial"))


def test_a_qaic_needs_the_models_together():
    small, large = (vt.glm(f, sample("poisson"), "quasipoisson") for f in ("y ~ x1", "y ~ x1 + x2"))
    expected = [fit.deviance / large.dispersion + 2 * len(fit.params) for fit in (small, large)]
    assert_allclose(vt.aic(small, large)["aic"], expected)
    assert vt.step(large, criterion="QAIC").steps[0].value == pytest.approx(expected[1])
    with pytest.raises(vt.VarselError, match="ensemble"):
        vt.aic(small)


def test_counts_that_are_not_overdispersed_get_poissons_fit():
    data = vt.simulate(200, 2, family="binomial")
    fit = vt.glm("y ~ x1", data, "negbin")
    assert_allclose(fit.params, vt.glm("y ~ x1", data, "poisson").params, rtol=1e-4)
    assert "Poisson suffit" in str(fit)


def test_effects_are_ratios_and_separation_gives_an_open_interval():
    data = sample("binomial")
    fit = vt.glm("y ~ x1 + g", data, "binomial")
    expected = np.exp(np.column_stack([fit.params, vt.confint(fit)]))[1:]
    assert_allclose(vt.effects(fit)[["effect", "low", "high"]], expected)
    assert "Rapport de cotes" in str(vt.effects(fit))
    data.loc[data["g"] == "c", "y"] = 0
    separated = vt.effects(vt.glm("y ~ x1 + g", data, "binomial"))
    assert separated.loc["g[T.c]", "low"] == 0 < separated.loc["g[T.c]", "high"] < 0.3
    assert separated.plot()._repr_png_()


def test_with_groups_one_coefficient_has_one_p_value_everywhere():
    data = sample("binomial")
    small, large = (vt.glm(f, data, "binomial", groups="site") for f in ("y ~ x1", "y ~ x1 + x2"))
    tables = vt.anova(small, large), vt.anova(large), vt.drop1(large), vt.add1(small, ["x2"])
    assert_allclose([table["p_value"].iloc[-1] for table in tables], large.pvalues["x2"])


def test_a_boolean_keeps_its_name_and_takes_zeros_and_ones():
    data = sample().assign(t=lambda d: d["x3"] > 0)
    fit = vt.lm("y ~ t/x1", data)
    assert list(fit.params.index) == ["Intercept", "t", "t[False]:x1", "t[True]:x1"]
    assert_allclose(fit.predict(data.astype({"t": int})), fit.fittedvalues)


def test_the_dot_of_a_scope_is_the_current_model():
    data = sample().drop(columns=["w", "site"])
    fit = vt.lm("y ~ x1 + x2", data)
    assert list(vt.add1(fit, "~ . + x1:x2").index) == ["<aucun>", "+ x1:x2"]
    assert list(vt.add1(fit).index) == ["<aucun>", "+ x3", "+ g"]
    assert list(vt.drop1(fit, "~ x2", test="F").index) == ["<aucun>", "- x2"]
    first = vt.step(fit, scope={"lower": "~ x2", "upper": "~ .^2 + x3"}).steps[0]
    assert sorted(first.table.index) == ["+ x1:x2", "+ x3", "- x1", "<aucun>"]
    assert vt.step(fit, "~ . + x3").rules.direction == "both"
    assert vt.step(fit).rules.direction == "backward"


def test_a_search_scores_each_model_as_it_would_be_fitted():
    data = sample().assign(h=list("uv") * 60)
    path = vt.step("y ~ x3:g + x3:h + x1", data, "backward", k=30)
    for step in path.steps:
        assert step.value == pytest.approx(vt.extract_aic(vt.lm(step.formula, data), 30))


@pytest.mark.parametrize(
    ("call", "spelling"),
    [
        (lambda d: vt.glm("y ~ x1", d, "poisson", offset=d["w"]), r"offset\(log\(n\)\)"),
        (lambda d: vt.lm("y ~ x1", d, subset=d["w"] > 1), r"data\[data"),
        (lambda d: vt.cv_lasso("y ~ x1 + x2", d, nfolds=5), "folds=10"),
        (lambda d: vt.cv_lasso("y ~ x1 + x2", d).predict(d, type="link"), "rend la moyenne"),
        (lambda d: vt.regsubsets("y ~ x1", d, trace=0), "print"),
        (lambda d: vt.selection_frequency("y ~ x1", d, scope="~ x1"), "plus grand modèle"),
        (lambda d: vt.anova(vt.lm("y ~ x1", d), test="Chisq"), "le test est F"),
        (lambda d: vt.lm("y ~ x1", d).predict(d, type="terms"), "link"),
        (lambda d: vt.lm("y ~ x1", d, weight="w"), "Vouliez-vous dire « weights »"),
        (lambda d: vt.lm("y ~ x1"), "Il manque à lm : « data »"),
        (lambda d: vt.step("y ~ x1"), "Il manque les données"),
        (lambda d: vt.step("y ~ x1 - 1", d), "gardent toujours la constante"),
        (lambda d: vt.cv_lasso("y ~ x1 + x2", d, "negbin"), '"poisson"'),
        (lambda d: vt.lm("y ~ x1", d.groupby("g").agg(["min", "max"])), "MultiIndex"),
    ],
)
def test_what_does_not_work_says_how_to_write_it(call, spelling):
    with pytest.raises(vt.VarselError, match=spelling):
        call(sample("poisson"))


def test_trace_prints_the_steps(capsys):
    path = vt.step(vt.lm("y ~ x1 + x3", sample()), trace=1)
    assert capsys.readouterr().out == f"{path}\n"


def test_a_family_without_its_compiled_case_fits_nothing():
    ones = np.ones(3)
    assert newton.newton(99, 1.0, ones, ones, ones, np.ones((1, 3)), np.zeros(1), np.inf)[2] == 0


def test_a_fold_learns_its_own_knots():
    data = sample()
    rows = np.flatnonzero(data["x1"] < 0.5)
    own = build_design("y ~ ns(x1, 3)", data.iloc[rows]).encoding.encode(data)[0]
    assert_allclose(build_design("y ~ ns(x1, 3)", data).learnt_on(rows).matrix, own)
    folds, lambdas = np.digitize(data["x1"], [-0.5, 0.5]), [0.05]
    errors = pd.concat(
        data["y"][folds == fold]
        - vt.lasso_path("y ~ ns(x1, 3)", data[folds != fold], lambdas=lambdas).predict(
            data[folds == fold], 0.05
        )
        for fold in range(3)
    )
    cv = vt.cv_lasso("y ~ ns(x1, 3)", data, folds=folds, lambdas=lambdas)
    assert cv.cv_mean[0] == pytest.approx(np.mean(errors**2))
