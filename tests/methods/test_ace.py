from itertools import islice

import numpy as np
import pandas as pd
import pytest
from sklearn.utils.estimator_checks import check_estimator

import varsel_teach as vt
from tests.reference.results import results
from varsel_teach.methods.ace import Ace, Avas
from varsel_teach.methods.backfitting import Smoother, backfit

R = results("nonlinear")
X, Y = np.array(R["x"]), np.array(R["skewed"])
both = pytest.mark.parametrize("method", [Ace, Avas])


def correlation(a, b):
    return np.corrcoef(a, b)[0, 1]


@both
def test_is_a_scikit_learn_estimator(method):
    check_estimator(method(), on_skip=None)


@both
def test_recovers_the_logarithm_and_the_idle_variable(method):
    model = method().fit(X, Y)
    assert correlation(model.theta_, np.log(Y)) > 0.998
    assert correlation(model.effects_[:, 0], np.sin(6 * X[:, 0])) > 0.99
    assert model.effects_[:, 3].std() < 0.05
    assert model.score(X, Y) > 0.85


@both
def test_agrees_with_acepack(method):
    # acepack uses another smoother, so the curves are close, not equal.
    model, reference = method().fit(X, Y), R[method.__name__]
    assert correlation(model.theta_, reference["theta"]) > 0.99
    assert np.std(model.effects_ - reference["effects"], axis=0).max() < 0.12


@both
def test_agrees_with_acepack_despite_a_house_alone_in_its_category(method):
    windsor = vt.load_data("windsor")
    houses = pd.get_dummies(windsor.drop(columns="price"), drop_first=True)
    model = method().fit(houses, windsor["price"])
    assert correlation(model.theta_, R["windsor"][method.__name__]) > 0.99
    assert model.n_iter_ < model.max_iter


def test_ace_never_lowers_the_r2():
    r2 = Ace().fit(X, Y).r2_
    assert len(r2) > 2
    assert np.diff(r2).min() >= 0


def test_avas_is_increasing_and_evens_the_variance():
    def imbalance(model):
        score = model.effects_.sum(axis=1)
        residuals, high = model.theta_ - score, score > np.median(score)
        return abs(np.log(residuals[high].std() / residuals[~high].std()))

    model = Avas().fit(X, Y)
    assert np.diff(model.theta_[Y.argsort()]).min() >= 0
    assert imbalance(model) < imbalance(Avas(max_iter=1).fit(X, Y)) / 2


def test_backfitting_reaches_the_joint_least_squares():
    smoothers = [Smoother(x, 4) for x in X.T]
    updates = list(islice(backfit(smoothers, Y), 100))
    joint = np.hstack([smoother.basis for smoother in smoothers])
    expected = joint @ np.linalg.lstsq(joint, Y, rcond=None)[0]
    assert Y.mean() + updates[-1].effects.sum(axis=1) == pytest.approx(expected)
    assert np.diff([update.rss for update in updates]).max() < 1e-10


def test_curves_continue_as_straight_lines():
    curve = Smoother(X[:, 0], 4).curve(Y)
    assert np.diff(curve(np.array([2.0, 3, 4])), 2) == pytest.approx(0, abs=1e-9)


@both
def test_constant_response_is_predicted(method):
    assert method().fit(X, np.full(len(X), 0.1)).predict(X) == pytest.approx(0.1)


@pytest.mark.parametrize("name", ["df", "max_iter", "tol"])
def test_bad_setting_is_named(name):
    with pytest.raises(vt.VarselError, match=name):
        Ace(**{name: -1}).fit(X, Y)
