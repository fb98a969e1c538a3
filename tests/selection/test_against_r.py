import numpy as np
import pytest
from numpy.testing import assert_allclose

import varsel_teach as vt
from tests.reference.results import case_name, data_of, results

R = results("selection")
each_model = pytest.mark.parametrize("case", R["models"], ids=case_name)


def unordered(move):
    """R spells an interaction by the order of its current formula."""
    return move[0], sorted(move[2:].replace(" ", "").split(":"))


@each_model
def test_step_makes_the_same_moves_from_the_same_tables(case):
    data = data_of(case)
    for search in case["searches"]:
        options = {key: search[key] for key in ("direction", "start", "k")}
        path = vt.step(case["formula"], data, family=case["family"], **options)
        assert list(map(unordered, path.moves)) == list(map(unordered, search["moves"])), options
        assert path.value == pytest.approx(search["value"], abs=1e-5)
        assert vt.extract_aic(path.model, search["k"]) == pytest.approx(search["value"], abs=1e-5)
        # R prints no table before it drops a redundant term, nor when no move is left.
        steps = [step for step in path.steps if len(step.candidates) and step.changes.all()]
        assert len(steps) == len(search["tables"])
        for step, printed in zip(steps, search["tables"], strict=True):
            assert_allclose(step.table["value"], printed, rtol=1e-4, atol=6e-3)


@each_model
def test_fit_and_its_tests(case):
    data = data_of(case)
    fit = vt.glm(case["formula"], data, case["family"])
    assert fit.nobs == case["n"]
    assert_allclose([vt.aic(fit), vt.bic(fit)], [case["aic"], case["bic"]], rtol=1e-9)
    assert_allclose(fit.params, case["coef"], rtol=1e-6, atol=1e-10)
    assert_allclose(fit.bse, case["std_error"], rtol=1e-5)
    if case["vif"]:
        assert_allclose(vt.vif(fit), case["vif"], rtol=1e-4)
    dropped = vt.drop1(fit).iloc[1:]
    assert list(dropped["df"]) == case["drop1"]["df"]
    assert_allclose(dropped["value"], case["drop1"]["aic"], rtol=1e-8)
    assert_allclose(dropped["p_value"], np.array(case["drop1"]["p"], dtype=float), rtol=1e-5)
    null = vt.step(case["formula"], data, family=case["family"], k=1e9).model
    assert_allclose(vt.anova(null, fit)["p_value"].iloc[1], case["anova_p"], rtol=1e-5)


@pytest.mark.parametrize("case", R["subsets"], ids=case_name)
def test_regsubsets_agrees_with_leaps(case):
    table = vt.regsubsets(case["formula"], data_of(case), nbest=3).table
    for column in ("rss", "cp", "adj_r2"):
        assert_allclose(table[column], case[column], rtol=1e-8)
