import pytest

from tests.widgets.driving import button_named, drive, press
from varsel_teach import VarselError
from varsel_teach.widgets.derivation import MAX_LINES, Derivation

LINES = [
    (r"\ln L = \ln \prod_{i=1}^n f(y_i)", "Définition."),
    (r"= \sum_{i=1}^n \ln f(y_i)", "Le produit devient une somme."),
    (r"= -\frac{n}{2} \ln(2\pi)", "On regroupe."),
]


def reasons_in(html):
    return [reason for _, reason in LINES if reason in html]


def test_every_control_works():
    drive(Derivation("Calcul", LINES))


def test_lines_appear_one_at_a_time_and_each_reason_comes_before_its_formula():
    derivation = Derivation("Calcul", LINES)
    for count in (1, 2, 3, 3):
        assert derivation.panel.value.count("<math") == count
        assert reasons_in(derivation.panel.value) == [reason for _, reason in LINES[: count + 1]]
        assert ("À vous" in derivation.panel.value) == (count < 3)
        press(derivation.next)
    press(derivation.previous)
    assert "ligne 2 sur 3" in derivation.panel.value
    assert LINES[1][1] in derivation.panel.value.split('class="vt-line vt-latest"')[1]


def test_one_button_shows_everything():
    derivation = Derivation("Calcul", LINES)
    press(button_named(derivation, "Tout afficher"))
    assert derivation.panel.value.count("<math") == 3


def test_static_view_shows_every_line_once_and_leaves_the_widget_at_its_start():
    derivation = Derivation("Calcul", LINES)
    static = derivation._repr_mimebundle_()["text/html"]
    assert static.count("<math") == len(reasons_in(static)) == 3
    assert "À vous" not in static
    assert "\\" not in static
    assert derivation.panel.value.count("<math") == 1


def test_a_single_line_is_a_derivation():
    drive(Derivation("Calcul", LINES[:1]))


def test_title_and_justifications_are_escaped():
    html = Derivation("a<b", [("x", "car p<n")]).panel.value
    assert "a&lt;b" in html
    assert "p&lt;n" in html


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ([], "liste de couples"),
        ("x = 1", "liste de couples"),
        (["ab"], "liste de couples"),
        ([("x", None)], "liste de couples"),
        ([("x", "")] * (MAX_LINES + 1), "coupez"),
        ([("x^", "")], "accolades"),
        ([(r"\frac{1}", "")], "manque un argument"),
        ([(r"\sigam", "")], "sigam est inconnue"),
        ([("\beta", "")], "sans ce r"),
    ],
)
def test_bad_lines_are_explained(lines, message):
    with pytest.raises(VarselError, match=message):
        Derivation("Calcul", lines)
