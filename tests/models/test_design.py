import unicodedata

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import varsel_teach as vt
from varsel_teach.models.design import build_design
from varsel_teach.models.formula import parse_formula


@pytest.fixture
def data():
    return vt.simulate(40, 3).assign(g=list("abcd") * 10)


@pytest.mark.parametrize(
    ("right", "terms"),
    [
        ("1", ""),
        (". - b", "a c"),
        ("b * a", "b a b:a"),
        ("(a + b + c)^2 - c:a", "a b c a:b b:c"),
        (".^2", "a b c a:b a:c b:c"),
        ("np.log(a) + log(a)", "np.log(a)"),
        ("a:b + c + b:a", "c a:b"),
        ("log(a) + I(b^2) + I(b ^ 2) + offset(log(c))", "log(a) I(b^2)"),
    ],
)
def test_terms_are_expanded_and_ordered_as_in_r(right, terms):
    assert parse_formula(f"y ~ {right}", ("y", "a", "b", "c")).labels == terms.split()


@pytest.mark.parametrize(
    "name",
    [
        "Infant.Mortality",
        "âge",
        "class",
        "C",
        "I",
        "log",
        "1990",
        "NG/m²",
        "Part agricole (%)",
        "a:b",
        "a`b\\",
        "<b>$x^$</b>",
        "__import__('os')",
        "y ~ x",
        "Intercept ",
        "v0",
    ],
)
def test_any_name_works_and_comes_back_as_typed(data, name):
    data = data.rename(columns={"x1": name})
    path = vt.step("y ~ .", data, keep=[name])
    assert path.terms[0] == path.model.params.index[1] == name
    assert_allclose(vt.lm(path.formula, data).predict(data), path.model.fittedvalues)
    assert "<b>" not in path._repr_html_() + vt.explore(path).panel.value
    assert vt.step("y ~ .", data).plot()._repr_png_().startswith(b"\x89PNG")


def test_accents_match_however_they_are_encoded(data):
    decomposed = unicodedata.normalize("NFD", "âge")
    assert vt.lm("y ~ âge", data.rename(columns={"x1": decomposed})).terms == [decomposed]


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("y ~ X1", "Vouliez-vous dire « x1 »"),
        ("y x1", "réponse ~ termes"),
        ("y ~", "mal écrite"),
        ("y ~ x1 +", "mal écrite"),
        ("y ~ x1 x2", "mal écrite"),
        ("y ~ (x1 + x2", "mal écrite"),
        ("y ~ log(x1", "parenthèse"),
        ("y ~ 0", "aucun coefficient"),
        ("y ~ x1^2", r"I\(x\^2\)"),
        ("y ~ y + x1", "réponse"),
        ("y ~ open(x1)", "fonction « open »"),
        ("y ~ I(x1[0])", "Impossible de calculer"),
        ("y ~ I(g * 2)", "numériques"),
        ("y ~ log(x1)", r"log\(x1\).*ligne d'indice \d+"),
        ("g ~ x1", "« g » contient du texte.*ligne"),
        ("y ~ .^0", "mal écrite"),
        ("y ~ I(scale(x1)^2)", "dans un autre calcul"),
        ("y ~ poly(x1, x2)", "des constantes"),
        ("y ~ poly(x1, 2.5)", "entier"),
        ("y ~ poly(g, 2)", "texte"),
        ("y ~ ns(x1, dof = 3)", "df, knots, Boundary.knots"),
        ("y ~ bs(x1, knots = 99)", "nœud"),
        ("y ~ cut(x1)", "un argument manque"),
        ("y ~ cut(x1, c(0, 1))", "aucun intervalle"),
        ('y ~ relevel(g, "e")', "« e » n'existe pas"),
        ("y ~ cbind(x1, x2)", "à gauche"),
        ("cbind(x1, x2) ~ x3", "binomial"),
        ("poly(y, 2) ~ x3", "ne peut pas être la réponse"),
    ],
)
def test_bad_formulas(data, formula, message):
    with pytest.raises(vt.VarselError, match=message):
        vt.lm(formula, data)


@pytest.mark.parametrize(
    ("column", "message"),
    [
        ([f"patient {i}" for i in range(40)], "« z » ressemble à un identifiant"),
        (pd.date_range("2020", periods=40), "« z » contient des dates"),
        ([f"0{1 + i % 9}/03/2020" for i in range(40)], "« z » contient des dates"),
        ([*map(str, range(39)), "inconnu"], "« z ».*« inconnu ».*39"),
        ([f"{i % 9},5" for i in range(40)], "« z » sont du texte"),
        ([*range(39), np.inf], "« z ».*39"),
        ([np.nan] * 40, r"z \(40\)"),
    ],
)
def test_bad_columns(data, column, message):
    with pytest.raises(vt.VarselError, match=message):
        vt.step("y ~ .", data.assign(z=column))


@pytest.mark.parametrize(("family", "value"), [("poisson", -1), ("poisson", 0.5), ("binomial", 2)])
def test_impossible_response_names_the_column_and_the_row(family, value):
    data = vt.simulate(40, 3, family=family)
    data.loc[7, "y"] = value
    with pytest.raises(vt.VarselError, match=r"« y ».*indice 7"):
        vt.glm("y ~ .", data, family)


def test_nullable_and_categorical_columns_read_like_plain_ones(data):
    data.loc[3, "x2"] = np.nan
    typed = data.convert_dtypes().astype({"g": pd.CategoricalDtype(list("abcde"))})
    assert_allclose(vt.lm("y ~ .", typed).params, vt.lm("y ~ .", data).params)


def test_categorical_of_integers_is_a_factor_even_among_numbers(data):
    coded = data.assign(g=pd.Categorical([1, 2, 3, 4] * 10))
    assert_allclose(vt.lm("y ~ .", coded).params, vt.lm("y ~ .", data).params)


@pytest.mark.parametrize("right", [".*.", ".:.", "(.)^2", "*".join(f"x{j}" for j in range(1, 25))])
def test_exploding_formula_is_refused_before_it_is_expanded(right):
    with pytest.raises(vt.VarselError, match="trop de termes"):
        vt.lm(f"y ~ {right}", vt.simulate(5, 1000))


def test_data_must_be_a_table_with_distinct_names(data):
    with pytest.raises(vt.VarselError, match="DataFrame"):
        vt.lm("y ~ .", data.to_numpy())
    with pytest.raises(vt.VarselError, match=r"même nom.*x1"):
        vt.lm("y ~ .", data.rename(columns={"x2": "x1"}))


def test_column_order_does_not_matter():
    data = vt.simulate(30, 4)
    shuffled = build_design("y ~ x1 + x2 + x3 + x4", data[["x3", "x1", "y", "x4", "x2"]])
    assert np.array_equal(np.c_[shuffled.y, shuffled.matrix], data)


def test_rows_are_taken_late_but_from_the_table_as_it_was():
    data = vt.simulate(30, 2).set_axis(range(100, 130))
    data.loc[101, "x1"] = np.nan
    expected, design = data.dropna(), build_design("y ~ .", data)
    data.loc[:, "x2"] = 0.0
    data.index = range(30)
    assert design.data.equals(expected)
    assert design.with_rows(np.array([1, 1, 0])).index.tolist() == [102, 102, 100]
