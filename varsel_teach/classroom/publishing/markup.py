"""A corrigé's cells as HTML that needs neither a network nor a kernel."""

import re
from base64 import b64decode
from functools import cache
from html import escape
from io import BytesIO
from typing import Any

from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from PIL import Image
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name

from varsel_teach.display.document import CSS
from varsel_teach.display.maths import mathml

NOTEBOOK_FONT_SIZE = 15  # pixels: images are sized in em, to grow and shrink with the text
CODE_CSS = HtmlFormatter(style="default").get_style_defs("pre code")
_SVG_IMAGE = re.compile(r'<img (alt="[^"]*" src="data:image/svg\+xml;base64,([^"]*)")>')


def _highlighted(code: str, language: str, _: str = "") -> str:
    return highlight(code, get_lexer_by_name(language or "text"), HtmlFormatter(nowrap=True))


def _mathml(latex: str, options: dict[str, Any]) -> str:
    return mathml(latex, "block" if options["display_mode"] else "inline")


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"highlight": _highlighted}).enable("table")
    return parser.use(dollarmath_plugin, renderer=_mathml, double_inline=True, allow_labels=False)


def markdown(text: str) -> str:
    # On one line, a formula that starts a line of a list or a quotation still parses.
    text = re.sub(
        r"\$\$.*?\$\$", lambda maths: re.sub(r"\n(> ?)*", " ", maths[0]), text, flags=re.DOTALL
    )
    html = str(_parser().render(text))
    return html.replace("<table>", '<div class="wide"><table>').replace(
        "</table>", "</table></div>"
    )


def code(source: str) -> str:
    return f'<pre class="input"><code>{_highlighted(source, "python")}</code></pre>'


def _width(pixels: float) -> str:
    return f'style="width:{pixels / NOTEBOOK_FONT_SIZE:.1f}em"'


def _sized_svg(image: re.Match[str]) -> str:
    pixels = re.findall(r' width="(\d+)"', b64decode(image[2]).decode())[0]
    return f"<img {image[1]} {_width(0.9 * int(pixels))}>"


def output(item: Any) -> str:
    data = item.get("data", {})
    if "text/html" in data:
        html = data["text/html"].replace(f"<style>{CSS}</style>", "")  # each page has it once
        return f'<div class="wide">{_SVG_IMAGE.sub(_sized_svg, html)}</div>'
    if "text/markdown" in data:
        return markdown(data["text/markdown"])
    if "image/png" in data:
        size = _width(Image.open(BytesIO(b64decode(data["image/png"]))).width)
        return (
            f'<img class="figure" alt="Figure" src="data:image/png;base64,{data["image/png"]}" '
            f"{size}>"
        )
    return f'<pre class="output">{escape(item.get("text") or data.get("text/plain", ""))}</pre>'


def outputs(cell: Any) -> str:
    return "".join(output(item) for item in cell.outputs)
