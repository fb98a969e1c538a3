from decimal import Decimal
from functools import cache

import numpy as np
import pandas as pd
import pytest

import varsel_teach as vt
from varsel_teach.data.bundled import dataset_names
from varsel_teach.resources import DATASETS


@cache
def immuno_fit(model):
    return vt.lm(f"IFNg ~ {model}", vt.load_data("immuno"))


def immuno_figure(statistic, model, term):
    fit = immuno_fit(model)

    def nested():
        return vt.anova(immuno_fit(f"{model} - ({term})"), fit).iloc[1]

    return {
        "coef": lambda: fit.params[term],
        "std_error": lambda: fit.bse[term],
        "t_value": lambda: fit.tvalues[term],
        "p_value": lambda: fit.pvalues[term],
        "r2": lambda: fit.rsquared,
        "adj_r2": lambda: fit.rsquared_adj,
        "AIC": lambda: vt.aic(fit),
        "BIC": lambda: vt.bic(fit),
        "sigma": lambda: np.sqrt(fit.scale),
        "global_F": lambda: fit.fvalue,
        "global_F_p": lambda: fit.f_pvalue,
        "rss": lambda: fit.ssr,
        "step_AIC": lambda: vt.extract_aic(fit),
        "step_BIC": lambda: vt.extract_aic(fit, np.log(100)),
        "drop_sum_of_squares": lambda: nested()["gain"],
        "nested_F": lambda: nested()["F"],
        "nested_F_p": lambda: nested()["p_value"],
        "residual_quantile": lambda: fit.resid.quantile(float(term)),
    }[statistic]()


def test_immuno_gives_every_figure_of_the_lecture():
    figures = pd.read_csv(DATASETS / "rebuild" / "immuno_figures.csv", dtype=str)
    assert len(figures) == 210
    for statistic, model, term, printed in figures.itertuples(index=False):
        unit = 10.0 ** Decimal(printed).as_tuple().exponent
        assert abs(immuno_figure(statistic, model, term) - float(printed)) <= unit, (
            statistic,
            model,
            term,
        )


@pytest.mark.parametrize("name", dataset_names())
def test_card_states_nature_origin_licence_and_columns(name):
    card, data = vt.data_card(name), vt.load_data(name)
    assert all(field in card for field in ("**Origine", "**Licence", "**Script"))
    assert ("**Données réelles.**" in card) != ("label" in data.attrs)
    if data.shape[1] < 30:
        assert [column for column in data if f"`{column}`" not in card] == []


def test_published_results_on_hitters_and_prostate():
    subsets = vt.regsubsets("Salary ~ .", vt.load_data("hitters"))
    assert [len(subsets.best(name)) for name in ("bic", "cp", "adj_r2")] == [6, 10, 11]
    prostate = vt.load_data("prostate")
    fit, test = vt.lm("lpsa ~ . - train", prostate[prostate.train]), prostate[~prostate.train]
    assert fit.params[["Intercept", "lcavol"]].round(3).tolist() == [2.465, 0.680]
    assert round(((test.lpsa - fit.predict(test)) ** 2).mean(), 3) == 0.521


def test_unknown_name_lists_the_data_sets():
    with pytest.raises(vt.VarselError, match="immuno"):
        vt.load_data("../immuno")


def test_simulate_follows_its_model_and_its_seed():
    data = vt.simulate(20_000, 4, coef=[2, 0, -1], rho=0.6, sigma=3, seed=5)
    fit = vt.lm("y ~ .", data)
    np.testing.assert_allclose(fit.params, [0, 2, 0, -1, 0], atol=0.1)
    np.testing.assert_allclose(data.corr().loc["x1", "x2":], [0.6, 0.36, 0.216], atol=0.02)
    assert np.sqrt(fit.scale) == pytest.approx(3, abs=0.05)
    assert data.attrs["true_terms"] == ["x1", "x3"]
    assert "simulées" in str(fit)
    assert vt.simulate(seed=1).equals(vt.simulate(seed=1))
    assert not vt.simulate(seed=1).equals(vt.simulate(seed=2))
