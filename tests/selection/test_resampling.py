import pytest

import varsel_teach as vt


@pytest.mark.parametrize(
    ("method", "options"), [("step", {"criterion": "BIC"}), ("lasso", {}), ("stability", {"q": 3})]
)
def test_true_terms_are_the_stable_ones_whatever_the_jobs(method, options):
    data = vt.simulate(150, 12, coef=[1, 0, 1])
    one, two = (
        vt.selection_frequency("y ~ .", data, method, n_resamples=20, n_jobs=jobs, **options)
        for jobs in (1, 2)
    )
    assert one.stable(0.9) == ["x1", "x3"]
    assert one.selections.equals(two.selections)
    assert len(one.models) > 1
    assert one.models["frequency"].sum() == pytest.approx(1)
    assert "simulées" in str(one)
    assert "simulées" in one.plot().get_supxlabel()


def test_stability_takes_q_terms_and_bounds_false_positives():
    data = vt.simulate(90, 19).assign(g=list("abc") * 30)
    result = vt.selection_frequency("y ~ .", data, "stability", q=4, n_resamples=30)
    assert set(result.selections.sum(axis=1)) == {4}
    assert result.false_positive_bound(0.9) == pytest.approx(16 / (0.8 * 20))


def test_option_of_another_method_is_refused():
    with pytest.raises(vt.VarselError, match="n'accepte pas « criterion »"):
        vt.selection_frequency("y ~ .", vt.simulate(), "lasso", criterion="BIC")
