"""A derivation revealed line by line, in MathML so that it needs no MathJax."""

from collections.abc import Sequence
from html import escape
from typing import Any

from varsel_teach.display import document
from varsel_teach.display.maths import mathml
from varsel_teach.display.typography import with_french_spacing
from varsel_teach.errors import VarselError
from varsel_teach.widgets.base import Stepper, button

MAX_LINES = 6  # what a 1280 × 720 slide holds; one fewer if every line has a sum
_STYLE = (
    "<style>.vt .vt-line{display:flex;flex-wrap:wrap;align-items:center;gap:.1em 1em;"
    "padding:.3em .6em;border-left:4px solid transparent;border-bottom:1px solid #8883}"
    ".vt .vt-line.vt-upcoming{border-bottom-style:dashed;font-style:italic}"
    ".vt .vt-line.vt-latest{border-left-color:#2f7fd0;background:var(--vt-tint)}"
    ".vt .vt-formula{flex:0 0 auto;min-width:56%;max-width:100%;overflow:auto hidden;padding:2px}"
    ".vt .vt-formula math{math-style:normal;font-family:'Latin Modern Math','STIX Two Math',"
    "'Cambria Math',math}.vt .vt-reason{flex:1 1 12em;font-size:.92em}</style>"
)


def _checked(lines: Any) -> Sequence[tuple[str, str]]:
    def is_line(line: Any) -> bool:
        is_pair = isinstance(line, tuple | list) and len(line) == 2
        return is_pair and all(isinstance(part, str) for part in line)

    if not (isinstance(lines, tuple | list) and lines and all(map(is_line, lines))):
        raise VarselError(
            'Il faut une liste de couples de textes : [(r"formule", "justification"), …].'
        )
    if len(lines) > MAX_LINES:
        raise VarselError(
            f"Une diapositive tient {MAX_LINES} lignes de calcul, et il y en a {len(lines)} : "
            "coupez la démonstration en deux."
        )
    if any(control in latex for latex, _ in lines for control in "\a\b\f\r\t\v"):
        raise VarselError(
            r'Écrivez r"…" devant les formules : sans ce r, Python déforme \frac, \beta ou \alpha.'
        )
    return lines


def _row(formula: str, reason: str, mark: str = "") -> str:
    return (
        f'<div class="vt-line{mark}">'
        f'<div class="vt-formula">{formula}</div><div class="vt-reason">{reason}</div></div>'
    )


class Derivation(Stepper):
    """Un calcul dévoilé ligne à ligne : `Derivation(titre, [(latex, justification), …])`.

    Une diapositive tient six lignes, ou cinq si toutes ont une somme. Les formules s'écrivent
    sans $, les justifications en texte simple. Chacune paraît avant sa formule, pour que le
    lecteur cherche la ligne à venir.
    """

    def __init__(self, title: str, lines: Sequence[tuple[str, str]]) -> None:
        super().__init__()
        self.title = str(title)
        self.lines = [
            (mathml(latex, large=True), escape(with_french_spacing(reason)))
            for latex, reason in _checked(lines)
        ]
        navigation = self.navigation(len(self.lines))
        self.position.interval = 4000  # a line takes longer to read than a chart
        self.assemble([*navigation, button("Tout afficher", lambda: self.go(len(self.lines)))])

    def view(self) -> str:
        count, total = self.position.value + 1, len(self.lines)
        rows = [
            _row(formula, reason, " vt-latest" * (rank == count))
            for rank, (formula, reason) in enumerate(self.lines[:count], 1)
        ]
        if count < total:
            rows.append(_row("À vous d'écrire cette ligne…", self.lines[count][1], " vt-upcoming"))
        progress = f" · ligne {count} sur {total}" * (count < total)
        return _STYLE + document.title(self.title + progress).html() + "".join(rows)

    def presets(self) -> dict[str, dict[Any, Any]]:
        return {"": {self.position: self.position.max}}
