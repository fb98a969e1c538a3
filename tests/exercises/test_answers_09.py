import numpy as np
import pytest

import varsel_teach as vt

SCOPE = "pharvis ~ . - lnhhexp - commune"


@pytest.fixture(scope="module")
def quasi():
    vietnam = vt.load_data("vietnam")
    full = vt.glm(SCOPE, vietnam, family="poisson")
    phi = full.pearson_chi2 / full.df_resid
    return phi, vt.step(SCOPE, vietnam, family="poisson", k=2 * phi).terms


def check_quasi(dispersion, selected):
    return vt.exercise("9.7").check({"dispersion": dispersion, "selected": selected})


def test_rate_ratios_computed_from_a_printed_coefficient_are_right():
    assert vt.exercise("9.2").check(np.exp(4 * 0.2873))
    assert vt.exercise("9.2").check(1.333**4)
    assert vt.exercise("9.5").check(np.exp(-0.08815))


def test_selection_is_right_with_its_dispersion_or_alone(quasi):
    phi, terms = quasi
    assert check_quasi(phi, terms)
    assert check_quasi(round(phi, 2), " + ".join(terms))
    assert vt.exercise("9.7").check(terms)


@pytest.mark.parametrize(
    ("dispersion", "words"),
    [(2.70, "moustiques"), (1.202, "déviance"), (3.37, "toute la colonne"), (2.2, "dispersion")],
)
def test_right_terms_do_not_excuse_a_wrong_dispersion(quasi, dispersion, words):
    verdict = check_quasi(dispersion, quasi[1])
    assert verdict.status == "wrong"
    assert words in verdict.message


def test_right_dispersion_needs_the_right_terms(quasi):
    phi, terms = quasi
    assert check_quasi(phi, ...).status == "untried"
    assert "AIC" in check_quasi(phi, [*terms, "actdays"]).message


@pytest.mark.parametrize(
    ("step_sign", "eta_sign", "words"),
    [(1, -1, "juste"), (-1, -1, "mauvais sens"), (1, 1, "exponentielle"), (-1, 1, "exponentielle")],
)
def test_sign_slips_in_newton_are_named(step_sign, eta_sign, words):
    def newton(matrix, y, steps):
        theta = np.zeros(matrix.shape[1])
        for _ in range(steps):
            mu = 1 / (1 + np.exp(eta_sign * matrix @ theta))
            curvature = matrix.T @ np.diag(mu * (1 - mu)) @ matrix
            theta = theta + step_sign * np.linalg.inv(curvature) @ matrix.T @ (y - mu)
        return theta

    assert words in vt.exercise("9.8").check(newton).message
