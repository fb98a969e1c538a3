"""Self-contained HTML pages."""

from html import escape
from importlib.resources import files

from varsel_teach.display.document import CSS


def asset(name: str) -> str:
    return files("varsel_teach.display").joinpath("assets", name).read_text("utf-8")


def page(title: str, body: str, css: str | None = None) -> str:
    """`css` replaces the style of pages that are read from top to bottom."""
    style = CSS + asset("common.css") + (asset("page.css") if css is None else css)
    return (
        '<!doctype html><html lang="fr"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f'<link rel="icon" href="data:,"><title>{escape(title)}</title><style>{style}</style>'
        f"</head><body>{body}</body></html>"
    )
