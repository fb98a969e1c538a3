import numpy as np
import pandas as pd
import pytest
from sklearn.utils.estimator_checks import check_estimator

import varsel_teach as vt
from tests.reference.results import results
from varsel_teach.methods.mars import Mars, basis

R = results("nonlinear")
X = np.array(R["x"])


def like_earth(case):
    return Mars(case["max_terms"], case["degree"], end_span=1, min_span=1).fit(X, case["y"])


def rss(columns, y):
    return np.sum((y - columns @ np.linalg.lstsq(columns, y, rcond=None)[0]) ** 2)


def test_is_a_scikit_learn_estimator():
    check_estimator(Mars(), on_skip=None)


def test_short_additive_model_is_exactly_earths():
    case = R["mars"][0]
    model = like_earth(case)
    assert model.predict(X) == pytest.approx(case["fitted"], abs=1e-5)
    assert model.best_.gcv == pytest.approx(case["gcv"], rel=1e-6)


@pytest.mark.parametrize("case", R["mars"][1:], ids=["product", "long", "long-product"])
def test_other_models_are_close_to_earths(case):
    # Greedy searches part ways as soon as one knot differs. The noise has a deviation of 0.2.
    model = like_earth(case)
    assert np.std(model.predict(X) - case["fitted"]) < 0.05
    assert model.best_.gcv == pytest.approx(case["gcv"], rel=0.02)
    assert abs(len(model.best_.terms) - case["size"]) <= 1


def test_dummies_pay_for_knots_as_in_earth():
    windsor = vt.load_data("windsor")
    dummies = pd.get_dummies(windsor, drop_first=True, dtype=float).filter(like="_yes")
    best = Mars().fit(dummies, np.log(windsor["price"])).best_
    assert best.coef == pytest.approx(R["dummies"]["coef"], rel=1e-6)
    assert best.gcv == pytest.approx(R["dummies"]["gcv"], rel=1e-6)


def test_recovers_a_knot_a_dummy_and_nothing_else():
    generator = np.random.default_rng(0)
    data = pd.DataFrame(generator.integers(-10, 10, (300, 2)), columns=["a", "idle"])
    data["flag"] = generator.integers(0, 2, 300)
    model = Mars().fit(data, 1 + 2 * np.maximum(data["a"] + 3, 0) - 4 * data["flag"])
    expected = {"constante": 1, "h(a + 3)": 2, "flag": -4}
    assert model.summary()["Coefficient"].to_dict() == pytest.approx(expected)
    assert model.variables_ == ["a", "flag"]


def test_only_degree_two_finds_the_product():
    y = R["mars"][1]["y"]
    additive, crossed = Mars().fit(X, y), Mars(max_degree=2).fit(X, y)
    assert max(map(len, additive.best_.terms)) == 1
    assert {0, 2} in [{hinge.variable for hinge in term} for term in crossed.best_.terms]
    assert crossed.best_.gcv < additive.best_.gcv / 2


def test_each_pruning_step_is_the_best_removal():
    y = np.array(R["mars"][0]["y"])
    model = Mars().fit(X, y)
    for before, after in zip(model.pruning_, model.pruning_[1:], strict=False):
        columns = basis(before.terms, X)
        others = [rss(np.delete(columns, j, axis=1), y) for j in range(1, columns.shape[1])]
        assert after.rss == pytest.approx(min(others))


def test_units_and_copies_of_a_column_change_nothing():
    y = R["mars"][0]["y"]
    other = np.column_stack([X * [1e6, 1e-6, 1, 1] + [0, 0, 1e5, 0], X[:, 0], np.ones(len(X))])
    expected = Mars(end_span=5, min_span=5).fit(X, y).predict(X)
    assert Mars(end_span=5, min_span=5).fit(other, y).predict(other) == pytest.approx(
        expected, abs=1e-6
    )


def test_constant_response_gives_the_constant():
    assert Mars().fit(X, np.full(len(X), 0.1)).summary().index.tolist() == ["constante"]


@pytest.mark.parametrize(
    "name", ["max_terms", "max_degree", "penalty", "end_span", "min_span", "tol"]
)
def test_bad_setting_is_named(name):
    with pytest.raises(vt.VarselError, match=name):
        Mars(**{name: -1}).fit(X, X[:, 0])
