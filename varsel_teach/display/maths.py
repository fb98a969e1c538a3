"""LaTeX as MathML, which browsers draw without a script."""

import re
from xml.etree.ElementTree import tostring

from latex2mathml.converter import convert_to_element

from varsel_teach.errors import VarselError

_OPERAND_COUNTS = {"mfrac": 2, "msub": 2, "msup": 2, "msubsup": 3}


def mathml(latex: str, display: str = "inline", large: bool = False) -> str:
    """`large` sets an inline formula as a displayed one: limits above and below the sums."""
    unreadable = f"La formule « {latex} » n'est pas du LaTeX lisible"
    try:
        # The converter knows amsmath's align, but not its inner twin.
        source = latex.replace("{aligned}", "{align*}")
        source = re.sub(r"(\\math(?:cal|bb|bf|rm)) +(\w)", r"\1{\2}", source)  # it needs braces
        source = re.sub(r"\\[Bb]igg?[lr]?(?![a-zA-Z])", "", source)  # misplaces what follows
        root = convert_to_element(source, display="block" if large else display)
    except Exception as error:  # latex2mathml's errors have no common base class
        raise VarselError(f"{unreadable} : vérifiez les accolades et les indices.") from error
    if large:
        root.attrib.update(display=display, displaystyle="true")
    for element in root.iter():
        text = element.text or ""
        if text.startswith("\\"):
            raise VarselError(f"{unreadable} : la commande {text} est inconnue.")
        if len(element) != _OPERAND_COUNTS.get(element.tag, len(element)):
            raise VarselError(f"{unreadable} : il manque un argument entre accolades.")
        if text == "&#x02016;" and "fence" not in element.attrib:
            element.set("stretchy", "false")  # stretched, a norm goes lopsided
        if element.tag == "mover" and element[-1].text == "&#x000AF;":  # too faint to project
            element.remove(element[-1])
            element.tag, element.attrib = (
                "mrow",
                {"style": "border-top:.06em solid;padding-top:.1em"},
            )
        if text == "&#x0007C;":  # an absolute value, which would be spaced like a relation
            element.attrib.update(lspace="0", rspace="0")
        if element.tag == "mrow" and [child.text for child in element] == ["&#x0002C;"]:
            element[0].attrib.update(lspace="0", rspace="0")  # {,} is the decimal comma
        if element.tag == "mi" and text == "&#x0007E;":
            element.tag, element.text = "mo", "∼"
        if element.tag == "menclose":  # \boxed, which Chromium would not draw
            element.tag, element.attrib = "mrow", {"style": "border:1px solid;padding:.25em"}
        if element.tag == "mi" and len(text) > 1 and text.isalpha():
            element.tag = "mo"  # ln, exp: as identifiers they would touch their neighbours
            element.attrib.update(lspace="0.17em", rspace="0.1em")
    # latex2mathml's own serialiser unescapes everything, the < of a \text included.
    return tostring(root, encoding="unicode").replace("&amp;#x", "&#x")
