from xml.etree import ElementTree

import pytest

from varsel_teach.display.maths import mathml


def test_formulas_are_well_formed_even_with_inequalities_in_text():
    root = ElementTree.fromstring(mathml(r"\alpha < 1 \text{si a<b}"))
    assert "".join(root.itertext()).replace("\xa0", " ") == "α<1si a<b"


@pytest.mark.parametrize(
    ("latex", "fragment"),
    [
        (r"0{,}5", '<mo lspace="0" rspace="0">&#x0002C;</mo>'),
        (r"f(a, b)", "<mo>&#x0002C;</mo>"),
        (r"\bar y", '<mrow style="border-top'),
        (r"Y \sim N", "<mo>∼</mo>"),
        (r"\boxed{a = b}", '<mrow style="border'),
        (r"\bigcup_i A_i", "&#x022C3;"),
    ],
)
def test_what_chromium_would_draw_wrong(latex, fragment):
    assert fragment in mathml(latex)


def test_delimiter_sizes_are_dropped():
    assert mathml(r"\bigl(a\bigr)^2 \big\langle x") == mathml(r"(a)^2 \langle x")
