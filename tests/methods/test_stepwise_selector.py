import pytest
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

import varsel_teach as vt


def test_scikit_learn_contract():
    results = check_estimator(vt.StepwiseSelector(), on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 30


def test_selects_as_step_does_and_works_in_a_pipeline():
    data = vt.load_data("immuno").rename(columns={"IL6": "y"})
    x, y = data.drop(columns="IFNg"), data["IFNg"]
    selector = vt.StepwiseSelector(criterion="BIC").fit(x, y)
    assert list(selector.get_feature_names_out()) == ["IL12", "y", "IL4"]
    simulated = vt.simulate(100, 10)
    pipeline = make_pipeline(vt.StepwiseSelector(), LinearRegression())
    assert cross_val_score(pipeline, simulated.iloc[:, 1:], simulated["y"]).mean() > 0.6


def test_selecting_nothing_gives_the_null_model():
    noise = vt.simulate(100, 3, coef=[], intercept=5)
    x, y = noise.drop(columns="y"), noise["y"]
    selector = vt.StepwiseSelector(k=50).set_output(transform="pandas")
    pipeline = make_pipeline(selector, LinearRegression()).fit(x, y)
    assert pipeline.predict(x) == pytest.approx(y.mean())
    assert list(selector.transform(x)) == ["Intercept"]
    assert not selector.get_support().any()
