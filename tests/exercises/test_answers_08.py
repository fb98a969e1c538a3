import numpy as np
import pytest

import varsel_teach as vt

pytestmark = pytest.mark.filterwarnings("error")


def compact(c, lam):
    return np.sign(c) * max(abs(c) - lam, 0)


def by_cases(c, lam):
    """Unlike `compact`, turns the NaN of a diverging descent back into 0."""
    if c > lam:
        return c - lam
    return c + lam if c < -lam else 0


def descent(update, columns=None):
    def lasso(z, y, lam):
        alpha = np.zeros(columns or z.shape[1])
        for _ in range(200):
            for j in range(len(alpha)):
                residual = y - z @ alpha + z[:, j] * alpha[j]
                alpha[j] = update(z[:, j] @ residual, len(y), lam)
        return alpha

    return lasso


@pytest.mark.parametrize("soft", [compact, by_cases])
def test_lesson_08_names_each_misplaced_division_by_n(soft):
    check = vt.exercise("8.4").check
    assert check(descent(lambda dot, n, lam: soft(dot / n, lam))).status == "right"
    assert "division par n" in check(descent(lambda dot, n, lam: soft(dot, lam))).message
    assert "avant le seuillage" in check(descent(lambda dot, n, lam: soft(dot, lam) / n)).message


def test_lesson_08_names_a_descent_that_keeps_the_notebook_p():
    lasso = descent(lambda dot, n, lam: compact(dot / n, lam), columns=8)
    assert "recalculez n et p" in vt.exercise("8.4").check(lasso).message
