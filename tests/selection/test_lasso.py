import numpy as np
import pytest
from numpy.testing import assert_allclose

import varsel_teach as vt
from tests.reference.results import case_name, data_of, results
from varsel_teach.selection import penalised

FAMILIES = ["gaussian", "poisson", "binomial"]


@pytest.mark.parametrize("case", results("lasso")["paths"], ids=case_name)
def test_against_glmnet(case):
    data = data_of(case).dropna()
    options = {
        "alpha": case["alpha"],
        "keep": case.get("keep", []),
        "folds": np.arange(len(data)) % 5,
    }
    cv = vt.cv_lasso(case["formula"], data, case["family"], **options)
    assert_allclose(cv.lambdas, case["lambdas"], rtol=1e-6)
    assert_allclose(cv.cv_mean, case["cv_mean"], rtol=1e-3)
    assert_allclose(cv.cv_se, case["cv_se"], rtol=2e-3)
    assert_allclose(
        [cv.lambda_min, cv.lambda_1se], [case["lambda_min"], case["lambda_1se"]], rtol=1e-6
    )
    # Columns differ in units, and copies may share a coefficient: compare effects, copies merged.
    matrix = np.c_[np.ones(len(data)), cv.path.design.matrix]
    copy_of = np.unique(matrix, axis=1, return_inverse=True)[1].ravel()
    units = np.append(0, matrix[:, 1:].std(axis=0))
    for index, theirs in zip(case["shown"], case["coefs"], strict=True):
        expected = np.zeros(len(units))
        expected[case["columns"]] = theirs
        ours = cv.path.coefs.iloc[index].to_numpy()
        gap = np.abs(np.bincount(copy_of, (ours - expected) * units)).max()
        assert gap <= 1e-3 * np.abs(expected * units).max()
        assert ours[0] == pytest.approx(expected[0], rel=1e-3, abs=1e-3)


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("seed", range(10))
def test_optimality_conditions(seed, family):
    n, p = [(80, 10), (30, 300), (50, 45), (200, 30), (25, 60)][seed % 5]
    alpha, rho = (1, 1, 0.5, 0, 0.02)[seed // 2], (0.3, 0.98)[seed % 2]
    data = vt.simulate(n, p, coef=[0.8, 0, -0.5], rho=rho, family=family, seed=seed)
    data = data.assign(
        copy=data.x1, total=data.x2 + data.x3, rare=np.arange(n) == 3, shift=np.linspace(0, 1, n)
    )
    path = vt.lasso_path("y ~ . - shift + offset(shift)", data, family, alpha=alpha, keep=["x4"])
    x = path.design.matrix
    factors = np.where(np.arange(x.shape[1]) == 3, 0, x.shape[1] / (x.shape[1] - 1))
    unit = np.std(data.y - data["shift"]) if family == "gaussian" else 1
    for value in path.lambdas[::7]:
        residual = data.y - path.predict(data, value)
        beta = path.coef(value).to_numpy()[1:] * x.std(axis=0)
        pull = residual @ ((x - x.mean(axis=0)) / x.std(axis=0)) / n
        pull -= value * (1 - alpha) * factors * beta / unit
        bound = value * alpha * factors
        gap = np.where(beta == 0, np.abs(pull) - bound, np.abs(pull - bound * np.sign(beta)))
        assert max(gap.max(), abs(residual.mean())) < 5e-3 * value


def test_diabetes_entry_order():
    diabetes = vt.load_data("diabetes")
    order = vt.lasso_path("y ~ .", diabetes).entry_order
    assert [diabetes.columns.get_loc(name) + 1 for name in order] == [3, 9, 4, 7, 2, 10, 5, 8, 6, 1]


@pytest.mark.parametrize("family", FAMILIES)
def test_both_ends_of_the_path(family):
    data = vt.simulate(200, 4, coef=[0.5, -0.5], intercept=1, family=family)
    path = vt.lasso_path("y ~ .", data, family)
    assert_allclose(path.predict(data, 1e3), data.y.mean())  # the intercept is not penalised
    assert path.terms(path.lambdas[0]) == []
    assert_allclose(path.coef(0), vt.glm("y ~ .", data, family).params, atol=1e-6)


def test_units_do_not_matter():
    data = vt.simulate(80, 5, rho=0.5)
    changed = (data + np.array([0, 1e8, 0, 0, 0, 0])) * [1e6, 1, 1e-8, 1e8, 1, 1]
    plain, other = vt.cv_lasso("y ~ .", data), vt.cv_lasso("y ~ .", changed.assign(flat=0.1))
    assert_allclose(
        other.predict(changed.assign(flat=0.1), "min"), 1e6 * plain.predict(data, "min"), atol=100
    )


def test_cross_validation_learns_everything_inside_each_fold():
    data = vt.simulate(60, 5).assign(site=np.arange(60) % 3)
    data.loc[data.site == 0, "x1"] *= 50
    cv = vt.cv_lasso("y ~ .", data, folds="site", lambdas=[0.3])
    errors = []
    for site, held_out in data.groupby("site"):
        path = vt.lasso_path("y ~ . - site", data[data.site != site], lambdas=[0.3])
        errors.append(((held_out.y - path.predict(held_out, 0.3)) ** 2).mean())
    assert "site" not in cv.coef()
    assert_allclose(cv.cv_mean, np.mean(errors), rtol=1e-6)


def test_fold_labels_follow_their_rows_past_missing_values():
    data = vt.simulate(30, 3)
    data.loc[4, "x2"] = np.nan
    cv = vt.cv_lasso("y ~ .", data, folds=np.arange(30) % 3)
    assert list(cv.folds) == list(np.delete(np.arange(30) % 3, 4))
    assert "1 ligne écartée" in str(cv)
    assert "1 ligne écartée" in cv.plot().get_supxlabel()
    assert "1 ligne écartée" in cv.path.plot().get_supxlabel()


def test_a_fit_that_does_not_converge_is_an_error(monkeypatch):
    monkeypatch.setattr(penalised, "TOLERANCE", -1)
    with pytest.raises(vt.VarselError, match="pas convergé"):
        vt.lasso_path("y ~ .", vt.simulate(30, 3))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"alpha": 2}, "alpha"),
        ({"folds": 2}, "folds"),
        ({"folds": 31}, "31 blocs"),
        ({"folds": [1, 2, 3]}, "30 lignes"),
        ({"folds": "vilage"}, "n'existe pas"),
        ({"lambdas": [1, -1]}, "λ"),
        ({"keep": ["x1", "x2", "x3"]}, "aucun terme à pénaliser"),
    ],
)
def test_bad_arguments(options, message):
    with pytest.raises(vt.VarselError, match=message):
        vt.cv_lasso("y ~ .", vt.simulate(30, 3), **options)
