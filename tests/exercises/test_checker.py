import json

import numpy as np
import pandas as pd
import pytest

import varsel_teach as vt
from varsel_teach.exercises.answer import Unreadable
from varsel_teach.exercises.function import Function
from varsel_teach.exercises.numeric import Number, Numbers
from varsel_teach.exercises.record import read_safely
from varsel_teach.exercises.sources import with_blanks, with_solution
from varsel_teach.exercises.verbal import Choice, Moves, Terms

CASES = [
    (
        Number(46.12097),
        [
            46.121,
            46.12,
            46.1,
            "46,12",
            np.array([46.12097]),
            pd.Series([46.121]),
            np.float32(46.12097),
        ],
        [46, 46.2, 46.13, (46, 12), -46.121, True, [46.121, 1], "AIC"],
    ),
    (Number(0.30349), [0.3035, 0.303, 0.30, "30,3 %"], [0.31, 30.349, 0]),
    (Number(1.876e-6), [1.88e-6, 1.9e-6], [0, 2e-6, 1.876e-5]),
    (Number(2**20), [1048576, 1048576.0, "1 048 576"], [1048575, 1.05e6]),
    (
        Numbers({"a": 1.2345, "b": 20.0}),
        [[1.23, 20], {"b": 20, "a": 1.234}],
        [[20, 1.2345], [1.2345]],
    ),
    (
        Terms(["IL12", "IL4"]),
        [
            ("IL4", "IL12"),
            {"il4", "il12"},
            "IL12 + IL4",
            "IL4, IL12",
            "IL12 et IL4",
            "IL12 IL4",
            "IFNg ~ 1 + IL4 + IL12",
            pd.Series(["IL4", "IL12"]),
            pd.Index(["Intercept", "IL4", "IL12"]),
            pd.Series({"IL12": True, "IL1": False, "IL4": True}),
            pd.Series({"IL12": 0.1, "IL4": 2.0}),
        ],
        ["IL12", ["IL12", "IL4", "IL6"], [], 2],
    ),
    (Terms(["x1"]), ["- x1", "−x1", ["+ x1"]], ["x2 - x1", "- x1 - x2"]),
    (Terms(["a", "b:a"], ordered=True), ["a + a:b"], [["a:b", "a"]]),
    (
        Moves(["+ x4", "- x1"]),
        ["+x4, -x1", "+ x4 − x1", ["ajouter x4", "retirer x1"]],
        [["x4", "x1"], "-x1 +x4"],
    ),
    (Choice(True), ["Oui", "vrai", np.True_], ["non", False, "peut-être"]),
    (Choice("prédictif", ["prédictif", "explicatif"]), [" Predictif."], ["explicatif"]),
]


def status(answer, value):
    reading = read_safely(answer, value)
    return reading.status or answer.judge(json.loads(json.dumps(reading.data))).status


@pytest.mark.parametrize(("answer", "right", "wrong"), CASES)
def test_what_students_type(answer, right, wrong):
    assert [status(answer, value) for value in right] == ["right"] * len(right)
    assert [status(answer, value) for value in wrong] == ["wrong"] * len(wrong)
    assert {status(answer, value) for value in (..., None, [...])} == {"untried"}


def test_rounding_that_also_fits_a_mistake_is_not_accepted():
    answer = Number(333.515, [(333.9, "une erreur connue")])
    assert "plus de chiffres" in answer.judge(334).message
    assert answer.judge(333.5).status == "right"


def test_functions_are_tried_on_copies_and_their_failures_explained():
    answer = Function(sum, [([1.5, 2.0],), ([4.0],)])
    assert status(answer, lambda values: values.clear() or 0) == "wrong"
    assert status(answer, lambda values: np.sum(values)) == "right"
    assert status(answer, lambda values: ...) == "untried"
    assert "arguments" in answer.judge(answer.read(lambda values: 3.5)).message
    assert "1 argument" in read_safely(answer, lambda: 0).message
    assert "indice sort" in read_safely(answer, lambda values: values[1]).message


def test_check_records_the_value_given():
    verdict = vt.exercise("6.4").check("svi + lcavol")
    assert not verdict
    assert verdict.record | {"time": ""} == {
        "format": 1,
        "time": "",
        "exercise": "6.4",
        "status": "wrong",
        "answer": ["lcavol", "svi"],
    }
    assert "lweight" not in verdict.message


def test_hints_come_in_order_then_the_solution(capsys):
    vt.exercise("6.2").hint(1)
    vt.exercise("6.2").hint()
    vt.exercise("6.2").solution()
    text = capsys.readouterr().out
    assert text.index("Indice 1 sur 2") < text.index("Indice 2 sur 2") < text.index("np.log(n) * 3")
    with pytest.raises(vt.VarselError, match=r"6\.8"):
        vt.exercise("6.99")


def test_solution_blocks():
    code = "a = 1\n# <solution>\nb = 2\nc = b\n# </solution>\ncheck(c)"
    assert with_blanks(code) == "a = 1\nc = ...\ncheck(c)"
    assert with_solution(code) == "a = 1\nb = 2\nc = b\ncheck(c)"
    with pytest.raises(vt.VarselError, match="mal délimité"):
        with_blanks(code.replace("</solution>", "fin"))


@pytest.mark.parametrize("answer", [Number(1.5), Terms(["a"])])
def test_a_method_without_its_parentheses(answer):
    with pytest.raises(Unreadable, match="parenthèses"):
        answer.read("a".upper)


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (lambda x: x ^ 2, "puissance"),
        (lambda x: float(x[0]) ^ 2, "puissance"),
        (lambda x: pd.Series(x) ^ 2, "puissance"),
        (lambda x: min([]), "liste vide"),
        (lambda x: x[:0].argmin(), "liste vide"),
        (lambda x: x + x[:2], "dimensions"),
        (lambda x: x @ x[:2], "dimensions"),
        (lambda x: np.linalg.inv(np.zeros((2, 2))), "inversible"),
    ],
)
def test_a_library_error_is_explained_in_french(function, cause):
    assert cause in read_safely(Function(np.sum, [(np.arange(3.0),)]), function).message


def test_in_place_methods_are_blamed_only_when_used():
    check = vt.exercise("0.6").check
    assert "liste.remove()" in check(lambda names, dropped: names.remove(dropped)).message
    assert "liste." not in check(lambda names, dropped: None).message


def test_a_whole_lasso_result_is_not_taken_for_a_function():
    cv = vt.cv_lasso("y ~ .", vt.simulate(40, 3))
    assert "méthode terms" in read_safely(Terms(["x1"]), cv).message


def test_an_unquoted_number_never_picks_the_wrong_exercise():
    assert vt.exercise(6.2) is vt.exercise("6.2")
    with pytest.raises(vt.VarselError, match="guillemets"):
        vt.exercise(6.10)


STEP = {"IL4": 53.520, "IL6": 57.306, "IL1": 60.237, "IL5": 62.514}


@pytest.mark.parametrize(
    "spelling", ["{}", "+ {}", "IFNg ~ IL12 + {}", "('IL12', '{}')", "ajouter {}"]
)
@pytest.mark.parametrize("container", [dict, pd.Series, lambda d: pd.DataFrame([d])])
def test_labelled_values_are_matched_by_name(spelling, container):
    check, names = vt.exercise("6.1").check, [spelling.format(name).lower() for name in STEP]
    assert check(container(dict(zip(names, STEP.values(), strict=True))))
    by_position = [60.237, 57.306, 53.520, 62.514]
    assert not check(container(dict(zip(names, by_position, strict=True))))


def test_names_that_cannot_be_matched_are_never_read_by_position():
    values = {"a": 60.237, "b": 57.306, "c": 53.520, "d": 62.514}
    assert "chacun de ces noms" in vt.exercise("6.1").check(values).message
    assert "nombres seuls" in read_safely(Numbers([1.5, 2.5]), {"b": 1.5, "a": 2.5}).message
    matrix = pd.DataFrame([[1.0, 2.0], [3.0, 4.0]], columns=["a", "b"])
    assert status(Numbers(matrix), matrix) == "wrong"
    assert status(Numbers(matrix), matrix.to_numpy()) == "right"
    assert status(Numbers([1.5, 2.5]), pd.Series([1.5, 2.5], [4, 9])) == "right"
    assert status(Numbers({"Intercept": 1.5, "x": 2.5}), {"x": 2.5, "const": 1.5}) == "right"


def test_a_percentage_may_carry_its_sign():
    verdicts = [vt.exercise("7.6").check(value).status for value in ("44,2 %", 44.2, "0,442 %")]
    assert verdicts == ["right", "right", "wrong"]


@pytest.mark.parametrize("kind", [list, tuple, set, np.array, "".join])
def test_a_pair_may_come_in_any_container(kind):
    assert vt.exercise("2.8").check(kind(["D", "C"]))
    assert not vt.exercise("2.8").check(kind(["A", "C"]))


def test_whole_numbers_can_be_names():
    answer = Numbers({9: 1.25, 7: 1.5, 5: 2.5})
    assert status(answer, pd.Series(answer.expected).sort_index()) == "right"
    assert status(answer, pd.Series([1.25, 1.5, 2.5], [5, 7, 9])) == "wrong"
