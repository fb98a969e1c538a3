import numpy as np
import pandas as pd
import pytest

import varsel_teach as vt


@pytest.fixture
def data():
    return vt.simulate(100, 5, coef=[2, 1], seed=1)


def views(result):
    return [str(result), repr(result), result._repr_html_(), result.plot().get_supxlabel()]


def test_lecture_example():
    path = vt.step("IFNg ~ .", vt.load_data("immuno"))
    assert path.moves == ["+ IL12", "+ IL4", "+ IL6", "+ IL5"]
    assert path.terms == list(path.model.params.index[1:]) == ["IL12", "IL4", "IL6", "IL5"]
    assert round(path.value, 3) == 46.121


def test_trace_names_the_criterion_in_use():
    trace = str(vt.step("IFNg ~ .", vt.load_data("immuno"), "backward", k=np.log(100)))
    assert "AIC" not in trace
    assert (
        "Mouvement  ddl  Somme des carrés     SCR     BIC\n"
        "- IL1        1            0.5632  143.51  59.146\n"
        "- IL5        1            3.2219  146.16  60.982\n"
        "- IL6        1            4.6127  147.56  61.929\n"
        "<aucun>                           142.94  63.358\n"
    ) in trace


@pytest.mark.parametrize("criterion", ["hq", "bozdogan", "aicc", "adj_r2", "cp"])
def test_criteria_follow_their_definitions(data, criterion):
    path = vt.step("y ~ .", data, criterion=criterion)
    fit, size = path.model, len(path.terms) + 1
    misfit = 100 * np.log(fit.ssr / 100)
    expected = {
        "hq": misfit + 2 * size * np.log(np.log(100)),
        "bozdogan": misfit + size * (np.log(100) + 1),
        "aicc": misfit + 2 * size + 2 * (size + 1) * (size + 2) / (100 - size - 2),
        "adj_r2": fit.rsquared_adj,
        "cp": fit.ssr / vt.lm("y ~ .", data).scale - 100 + 2 * size,
    }
    assert path.value == pytest.approx(expected[criterion])
    assert path.terms[:2] == ["x1", "x2"]


def test_candidates_share_their_rows_and_every_view_says_so(data):
    data.loc[:19, "x5"] = np.nan
    path = vt.step("y ~ .", data, criterion="BIC")
    assert path.terms == ["x1", "x2"]
    assert path.model.nobs == 80
    results = [
        path,
        path.model,
        vt.regsubsets("y ~ .", data),
        vt.drop1(path.model),
        vt.vif(path.model),
    ]
    for view in [view for result in results for view in views(result)] + [
        vt.explore(path).panel.value
    ]:
        assert "20 lignes écartées sur 100" in view
        assert "x5 (20)" in view.replace("\n", " ")


@pytest.mark.parametrize("start", ["null", "full"])
@pytest.mark.parametrize("family", ["gaussian", "poisson"])
def test_redundant_columns_are_set_aside_and_named(start, family):
    data = vt.simulate(100, 4, coef=[0.8, 0.5], family=family, seed=1)
    path = vt.step("y ~ .", data.assign(copy=3 * data.x1 + 1, flat=0.1), start=start, family=family)
    clean = vt.step("y ~ .", data, start=start, family=family)
    assert (path.terms, path.value) == (clean.terms, pytest.approx(clean.value))
    assert "« copy » et « flat »" in str(path)


def test_regsubsets_sets_aside_an_aliased_column(data):
    found = vt.regsubsets("y ~ .", data.assign(total=data.x3 + data.x4))
    pd.testing.assert_frame_equal(found.table, vt.regsubsets("y ~ .", data).table)
    assert "« total »" in str(found)


def test_more_columns_than_rows():
    wide = vt.simulate(8, 10, seed=2)
    path = vt.step("y ~ .", wide, "forward", k=0)
    assert path.model.df_resid == 1
    assert "saturerait" in str(path)
    with pytest.raises(vt.VarselError, match=r"forward.*Lasso"):
        vt.step("y ~ .", wide, "backward")
    with pytest.raises(vt.VarselError, match="nvmax"):
        vt.regsubsets("y ~ .", vt.simulate(20, 50))


@pytest.mark.parametrize("criterion", ["AIC", "adj_r2", "cp", "p_value"])
@pytest.mark.parametrize("direction", ["forward", "backward", "both"])
def test_exact_fit_takes_no_noise(data, direction, criterion):
    path = vt.step("y ~ .", data.assign(y=1e3 + 2 * data.x1 - data.x4), direction, criterion)
    assert sorted(path.terms) == ["x1", "x4"]
    assert "exactement" in str(path)


def test_factor_moves_whole():
    data = vt.simulate(400, 2, coef=[1])
    levels = np.arange(400) % 40
    data = data.assign(site=[f"s{level}" for level in levels], y=data.y + levels % 3)
    assert vt.step("y ~ .", data).steps[0].table.loc["+ site", "df"] == 39
    assert vt.regsubsets("y ~ .", data).table["terms"][1] == ("x1", "site")


def test_interaction_waits_for_its_marginal_terms(data):
    data["y"] = 5 * data.x1 * data.x2 + data.y
    assert vt.step("y ~ x1 * x2", data).terms[-1] == "x1:x2"
    assert vt.step("y ~ x3 * x4", data, keep=["x4:x3"]).terms == ["x3", "x4", "x3:x4"]
    assert "x1:x2" not in vt.regsubsets("y ~ x1 * x2", data).table["terms"][1]


def test_forced_terms_and_any_start(data):
    path = vt.step("y ~ .", data, criterion="BIC", start=["x4"], keep=["x5"])
    assert path.steps[0].terms == ["x4", "x5"]
    assert path.terms == ["x5", "x1", "x2"]


def test_forward_from_the_full_model_is_explained(data):
    assert "rien à ajouter" in str(vt.step("y ~ .", data, "forward", start="full"))


def test_ties_break_by_formula_order_and_near_ties_do_not():
    a, b, noise = np.array([[1, -1, 1, -1], [1, 1, -1, -1], [1, -1, -1, 1.0]]).repeat(3, axis=1)
    data = pd.DataFrame({"a": a, "b": b, "y": a + b + noise / 3})
    assert vt.step("y ~ a + b", data).terms == ["a", "b"]
    assert vt.step("y ~ b + a", data).terms == ["b", "a"]
    assert vt.regsubsets("y ~ b + a", data).table["terms"][0] == ("b",)
    assert vt.step("y ~ a + b", data.assign(y=data.y + 1e-9 * b)).terms == ["b", "a"]


def test_result_is_unchanged_by_later_edits_of_the_data(data):
    expected, path = vt.step("y ~ .", data).model.params, vt.step("y ~ .", data)
    data.iloc[:50] = 0.0
    pd.testing.assert_series_equal(path.model.params, expected)


def test_candidates_are_exact_with_aliased_and_separated_interactions():
    catches = vt.load_data("anopheles")
    formula = "anopheles ~ village * (moon + walls + repellent + watercourse) + season"
    step = vt.step(formula, catches, start="full", family="poisson").steps[0]
    for candidate, deviance in enumerate(step.deviances):
        smaller = vt.glm(f"{formula} {step.label(candidate)}", catches, "poisson")
        assert deviance == pytest.approx(smaller.deviance, abs=1e-6)


def test_separation_is_reported(data):
    path = vt.step("y ~ .", data.assign(y=data.x3 > 0), family="binomial")
    assert path.terms == ["x3"]
    assert "Séparation" in str(path)


@pytest.mark.parametrize("kind", ["criterion", "p_values", "residuals"])
def test_plots_name_the_selected_terms(data, kind):
    figure = vt.step("y ~ .", data).plot(kind)
    assert any("x2" in text.get_text() for text in figure.findobj(lambda a: hasattr(a, "get_text")))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"direction": "avant"}, "direction.*forward"),
        ({"criterion": "AIK"}, "criterion.*BIC"),
        ({"criterion": "BIC", "k": 3}, "soit criterion, soit k"),
        ({"k": -1}, "k doit"),
        ({"keep": ["x9"]}, "keep.*x9"),
        ({"start": ["x1:x2"]}, "marginaux"),
        ({"family": "gamma"}, "family"),
        ({"criterion": "p_value", "alpha_in": 0.2, "alpha_out": 0.1}, "sans fin"),
    ],
)
def test_bad_arguments(data, options, message):
    with pytest.raises(vt.VarselError, match=message):
        vt.step("y ~ x1 * x2", data, **options)


def test_exhaustive_search_refuses_past_its_limit():
    with pytest.raises(vt.VarselError, match=r"limitée.*step"):
        vt.regsubsets("y ~ .", vt.simulate(200, 61))
