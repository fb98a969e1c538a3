import pandas as pd
import pytest
from numpy.testing import assert_allclose

import varsel_teach as vt
from tests.reference.results import results

CASES = results("nist")["cases"]
# Wampler's residuals grow a hundredfold from one set to the next, and digits go with them.
DIGITS = {"Longley": 12, "Wampler1": 8, "Wampler2": 12, "Wampler3": 8, "Wampler4": 7, "Wampler5": 5}


@pytest.mark.parametrize("name", CASES)
def test_certified_values(name):
    case = CASES[name]
    data = pd.DataFrame(case["rows"], columns=case["columns"])
    formula = "y ~ ." if name == "Longley" else "y ~ x + I(x^2) + I(x^3) + I(x^4) + I(x^5)"
    fit = vt.lm(formula, data)
    assert_allclose(fit.params, case["coef"], rtol=10.0 ** -DIGITS[name])
    if any(case["std_error"]):
        assert_allclose(fit.bse, case["std_error"], rtol=1e-11)
        assert vt.regsubsets(formula, data).table["rss"].iloc[-1] == pytest.approx(
            fit.ssr, rel=1e-11
        )
        assert vt.step(formula, data, keep=fit.terms).steps[-1].deviance == pytest.approx(
            fit.ssr, rel=1e-11
        )
