import numpy as np
import pytest
from scipy.special import expit
from sklearn.linear_model import LinearRegression
from sklearn.utils.estimator_checks import check_estimator

import varsel_teach as vt
from varsel_teach.methods.mixture_of_experts import MixtureOfExperts

SLOPES = np.array([-3, -1, 1, 3])


def sample(seed):
    """x0 chooses the branch; then x1 chooses the leaf on the left, and x2 on the right."""
    generator = np.random.default_rng(seed)
    X = generator.normal(size=(800, 4))
    right = generator.random((800, 3)) < expit(8 * X[:, :3])
    leaf = np.where(right[:, 0], 2 + right[:, 2], right[:, 1])
    return X, SLOPES[leaf] * X[:, 3] + generator.normal(scale=0.2, size=800)


@pytest.fixture(scope="module")
def model():
    return MixtureOfExperts(alpha=0.1, n_init=10).fit(*sample(0))


def test_is_a_scikit_learn_estimator():
    check_estimator(MixtureOfExperts(n_init=1, max_iter=10), on_skip=None)


def test_recovers_the_experts_and_the_tree(model):
    assert np.sort(model.coef_[:, 3]) == pytest.approx(SLOPES, abs=0.06)
    assert model.sigma_ == pytest.approx(0.2, abs=0.04)
    root, *children = np.abs(model.gate_coef_).argmax(axis=1)
    assert (root, sorted(children)) == (0, [1, 2])
    assert model.score(*sample(1)) > 0.75


def test_weights_are_products_of_gates_along_the_path(model):
    X = sample(1)[0]
    root, left, right = expit(model.gate_intercept_ + X @ model.gate_coef_.T).T
    expected = [(1 - root) * (1 - left), (1 - root) * left, root * (1 - right), root * right]
    assert model.weights(X) == pytest.approx(np.transpose(expected))


def test_em_never_lowers_its_objective(model):
    assert model.converged_
    assert np.diff(model.history_).min() > -1e-8
    assert not MixtureOfExperts(max_iter=2).fit(*sample(0)).converged_


def test_depth_zero_is_least_squares():
    X, y = sample(0)
    single = MixtureOfExperts(0, alpha=1e-8).fit(X, y)
    assert single.predict(X) == pytest.approx(LinearRegression().fit(X, y).predict(X), abs=1e-6)


def test_a_heavy_penalty_flattens_the_slopes_and_spares_the_intercepts():
    generator = np.random.default_rng(0)
    X, high = generator.normal(size=(300, 1)), np.arange(300) < 60
    y = 10 * high + generator.normal(size=300)
    flat = MixtureOfExperts(1, alpha=1e4, n_init=5).fit(X, y)
    assert flat.coef_ == pytest.approx(0, abs=0.05)
    assert np.sort(flat.intercept_) == pytest.approx([y[~high].mean(), y[high].mean()], abs=0.01)
    assert flat.weights(X)[:, flat.intercept_.argmax()] == pytest.approx(high.mean(), abs=0.01)


def test_more_experts_than_rows_still_predict_within_the_response():
    X, y = (values[:20] for values in sample(0))
    crowded = MixtureOfExperts(6, n_init=1, max_iter=30).fit(X, y)
    assert np.diff(crowded.history_).min() > -1e-8
    assert np.abs(crowded.predict(X)).max() < 1.5 * np.abs(y).max()


def test_units_change_nothing():
    X, y = sample(0)
    plain = MixtureOfExperts(1, n_init=1).fit(X, y).predict(X)
    scaled = MixtureOfExperts(1, n_init=1).fit(1000 * X + 5, 50 * y + 7).predict(1000 * X + 5)
    assert scaled == pytest.approx(50 * plain + 7, abs=1e-5)


@pytest.mark.parametrize("setting", [{"depth": -1}, {"depth": 30}, {"alpha": 0}, {"n_init": 0}])
def test_bad_setting_is_named(setting):
    with pytest.raises(vt.VarselError, match=next(iter(setting))):
        MixtureOfExperts(**setting).fit(*sample(0))
