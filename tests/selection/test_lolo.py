import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import varsel_teach as vt
from tests.reference.results import results

R = results("lasso")["lolo"]
FORMULA = f"anopheles ~ {R['terms']}"
EXPERT = "anopheles ~ season * vegetation + rainy_days + rainfall + repellent"


@pytest.fixture(scope="module")
def data():
    return vt.load_data("anopheles")


@pytest.fixture(scope="module")
def result(data):
    return vt.lolo_dcv(FORMULA, data, "village", expert=EXPERT)


def test_agrees_with_the_procedure_on_glmnet(result):
    for fold, expected in zip(result.folds, R["folds"], strict=True):
        for rule, theirs in expected.items():
            assert fold.curve.lambdas[fold.curve.index(rule)] == pytest.approx(theirs["lambda"])
            assert list(fold.columns[rule]) == theirs["columns"]
            assert_allclose(fold.predictions[rule], theirs["predictions"], rtol=1e-4)


def test_a_fold_is_a_grouped_cv_lasso_on_the_other_levels(data, result):
    others = data[data.village != "V3"]
    cv = vt.cv_lasso(f"anopheles ~ ({R['terms']})^2", others, "poisson", folds="village")
    assert_allclose(result.folds[2].curve.mean[:50], cv.cv_mean[:50], rtol=1e-3)
    assert set(result.presence("min").query("V3").index) == set(cv.terms("min"))


def test_held_out_responses_change_none_of_their_fair_predictions(data, result):
    rows = data.village == "V4"
    changed = data.assign(anopheles=data.anopheles.mask(rows, 30 * (data.repellent == "oui")))
    other = vt.lolo_dcv(FORMULA, changed, "village", expert=EXPERT).predictions
    fair = [name for name in other if not name.startswith("frequent")]
    pd.testing.assert_frame_equal(
        other.loc[rows, fair], result.predictions.loc[rows, fair], check_exact=True
    )
    assert not np.allclose(other.loc[~rows, "lolo_min"], result.predictions.loc[~rows, "lolo_min"])


def test_same_result_for_any_number_of_jobs(data, result):
    parallel = vt.lolo_dcv(FORMULA, data, "village", expert=EXPERT, n_jobs=2)
    pd.testing.assert_frame_equal(parallel.predictions, result.predictions, check_exact=True)


def test_scores(data):
    data = data.drop(index=range(30))
    result = vt.lolo_dcv("anopheles ~ season + soil", data, "village")
    mean = data.village.map(lambda village: data.anopheles[data.village != village].mean())
    deviance = 2 * (data.anopheles * np.log(data.anopheles.clip(1) / mean) - data.anopheles + mean)
    expected = [
        deviance.sum(),
        len(data) * deviance.groupby(data.village).mean().mean(),
        (abs(data.anopheles - mean) <= 0.5).mean(),
    ]
    assert_allclose(result.table.loc["null"], expected)


def test_threshold_and_views(result):
    frequencies = result.frequencies("min")
    assert result.with_threshold(0.3).frequent("min") == list(frequencies[frequencies >= 0.3].index)
    assert not result.with_threshold(0.1).table.equals(result.table)
    assert all(text in str(result) for text in ("experts", "Toujours prédire 0", "simulées"))
    assert "simulées" in result.plot("min").get_supxlabel()


@pytest.mark.parametrize("family", ["poisson", "binomial", "gaussian"])
def test_unseen_level_separation_and_outlier_give_finite_predictions(family):
    data = vt.simulate(120, 3, coef=[1], family=family).assign(site=np.arange(120) % 12, kind="a")
    data.loc[data.site == 0, "kind"] = "only here"
    data.loc[data.x2 > 0.5, ["kind", "y"]] = "never", 0
    data.loc[5, "x1"] = 1e4
    result = vt.lolo_dcv("y ~ .", data, "site", family, inner_folds=3, expert="y ~ kind + x1")
    assert "site" not in result.presence().index
    assert np.isfinite(result.table.to_numpy()).all()
    assert family == "gaussian" or result.predictions.max().max() < 10 * data.y.max()


def test_expert_is_scored_on_the_same_rows(data):
    data = data.assign(repellent=data.repellent.mask(data.index < 12))
    result = vt.lolo_dcv("anopheles ~ season + soil", data, "village", expert=EXPERT)
    assert len(result.predictions) == 600
    assert "repellent (12)" in str(result)
