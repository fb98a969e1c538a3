from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from sklearn.utils.estimator_checks import check_estimator

import varsel_teach as vt
from varsel_teach.methods.prim import Prim


def uniform(n, p, seed=0):
    return np.random.default_rng(seed).uniform(size=(n, p))


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
def test_is_a_scikit_learn_estimator():
    assert "passed" in {result["status"] for result in check_estimator(Prim())}


@pytest.mark.parametrize("seed", range(4))
def test_recovers_a_planted_box_among_noise_variables(seed):
    x, fresh = uniform(2000, 5, seed), uniform(4000, 5, 99)

    def planted(x):
        return (abs(x[:, 0] - 0.7) < 0.2) & (abs(x[:, 1] - 0.4) < 0.2)

    y = np.random.default_rng(seed + 10).binomial(1, np.where(planted(x), 0.9, 0.1))
    found = Prim(alpha=0.05, min_support=0.15).fit(x, y).apply(fresh) == 1
    assert (found & planted(fresh)).sum() / (found | planted(fresh)).sum() > 0.8


def test_each_peel_is_the_best_of_all_slices():
    x = uniform(200, 3)
    y = x[:, 0] - x[:, 2] + np.random.default_rng(1).normal(size=200)
    peels = [pair for pair in pairwise(Prim().fit(x, y).history_[0]) if pair[1].action == "peel"]
    assert len(peels) > 10
    for before, after in peels:
        size = len(before.rows) // 10
        orders = [before.rows[np.argsort(x[before.rows, j])] for j in range(3)]
        means = [y[rows].mean() for order in orders for rows in (order[size:], order[:-size])]
        assert after.mean == pytest.approx(max(means))
        assert len(after.rows) == len(before.rows) - size >= 20


def test_pasting_takes_back_what_a_thick_slice_removed():
    x = np.arange(100.0)[:, None]
    stages = Prim(alpha=0.4).fit(x, x[:, 0] >= 49).history_[0]
    assert [(stage.action, len(stage.rows)) for stage in stages] == [
        ("start", 100),
        ("peel", 60),
        ("peel", 36),
        ("paste", 50),
    ]
    assert stages[-1].box.rule(["x"], x) == "x > 49.5"


def test_peeling_crosses_a_dip_in_the_mean():
    y = np.array([1, 0, 0, 0, 1, 1, 1, 0, 0, 1])
    prim = Prim(min_support=0.3).fit(np.arange(10)[:, None], y)
    assert prim.history_[0][1].mean < y.mean() < prim.history_[0][-1].mean


def test_later_boxes_cover_what_the_first_left():
    x = uniform(1500, 2)
    low, high = (x < 0.35).all(axis=1), (x > 0.65).all(axis=1)
    prim = Prim(alpha=0.05, n_boxes=2).fit(x, 3.0 * high + 2.0 * low)
    assert prim.predict([[0.9, 0.9], [0.1, 0.1], [0.1, 0.9]]) == pytest.approx([3, 2, 0], abs=0.1)
    assert prim.rules()["Effectif"].sum() == 1500


def test_rules_agree_with_predictions_when_values_are_tied():
    kyphosis = vt.load_data("kyphosis")
    X, y = kyphosis.drop(columns="Kyphosis"), kyphosis["Kyphosis"] == "present"
    prim = Prim(min_support=0.2, n_boxes=2).fit(X, y)
    observed, rules = y.groupby(prim.apply(X)).agg(["size", "mean"]), prim.rules().sort_index()
    assert observed.to_numpy() == pytest.approx(rules[["Effectif", "Moyenne"]].to_numpy())
    assert "Start <" in rules.loc[1, "Règle"]


@pytest.mark.parametrize(
    ("x", "y"), [(uniform(30, 2), np.full(30, 0.1)), (np.ones((30, 2)), np.arange(30.0))]
)
def test_without_a_bump_there_is_no_box(x, y):
    prim = Prim().fit(x, y)
    assert prim.rules()["Règle"].tolist() == ["le reste"]
    assert prim.predict(x) == pytest.approx(y.mean())


@pytest.mark.parametrize("setting", [{"alpha": 10}, {"min_support": "a"}, {"n_boxes": 0}])
def test_impossible_settings_are_named(setting):
    with pytest.raises(vt.VarselError, match=next(iter(setting))):
        Prim(**setting).fit(uniform(20, 2), np.arange(20))


def test_a_response_in_words_is_refused():
    with pytest.raises(vt.VarselError, match="0 et 1"):
        Prim().fit(uniform(4, 2), pd.Series(["absent", "present"] * 2))


@pytest.mark.parametrize(
    ("origin", "unit"), [(1950, 1), (48.85, 1e-4), (-1200, 0.01), (1.7e9, 1), (0, 1e-9)]
)
def test_a_written_rule_selects_the_rows_of_its_box(origin, unit):
    ranks = np.arange(50)
    X = pd.DataFrame({"x": origin + unit * ranks})
    prim = Prim(min_support=0.2).fit(X, (ranks >= 23) & (ranks < 38))
    assert X.eval(prim.rules().loc[1, "Règle"]).tolist() == (prim.apply(X) == 1).tolist()


def test_a_rule_has_four_digits_when_they_are_enough():
    x = np.arange(10)[:, None] / 3
    assert Prim().fit(x, x[:, 0] > 1).rules().loc[1, "Règle"] == "x0 > 1.167"


def test_a_thick_slice_of_ties_does_not_win_by_its_size():
    dose, group = np.arange(100), np.arange(100) % 2
    y = (dose >= 10) + 0.3 * group
    assert y[group == 1].mean() > y[dose >= 10].mean()
    first_peel = Prim().fit(np.column_stack([group, dose]), y).history_[0][1]
    assert first_peel.rows.tolist() == dose[10:].tolist()


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("value", [0.3, 0.1 + 0.2])
def test_pasting_gets_past_values_that_differ_by_a_rounding_error(value, sign):
    x = np.array([0, 0.1, 0.2, value, np.nextafter(value, 1), 0.5, 0.6, 0.7])[:, None]
    y = x[:, 0] <= value
    assert Prim().fit(sign * x, y).apply(sign * x).tolist() == y.tolist()
