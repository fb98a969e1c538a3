"""A few blocks that can be written as text or as HTML, so that both always say the same."""

from collections.abc import Iterable
from dataclasses import dataclass
from html import escape
from importlib.resources import files
from typing import Protocol

from varsel_teach.display.typography import with_french_spacing

CSS = files("varsel_teach.display").joinpath("style.css").read_text("utf-8").replace("\n", "")


def styled(html: str) -> str:
    # The class keeps MathJax away from the $ signs in users' names.
    return f'<div class="vt tex2jax_ignore mathjax_ignore"><style>{CSS}</style>{html}</div>'


class Block(Protocol):
    def text(self) -> str: ...

    def html(self) -> str: ...


@dataclass(frozen=True)
class Paragraph:
    content: str
    role: str = ""  # "title", "note", "box"…: a vt- class of style.css

    def text(self) -> str:
        return f"\n{self.content}" if self.role == "title" else self.content

    def html(self) -> str:
        classes = " ".join(f"vt-{role}" for role in self.role.split())
        return f'<p class="{classes}">{escape(with_french_spacing(self.content))}</p>'


def title(content: str) -> Paragraph:
    return Paragraph(content, "title")


def notes(contents: Iterable[str]) -> list[Paragraph]:
    return [Paragraph(content, "note") for content in contents]


class Document:
    def __init__(self, *blocks: Block) -> None:
        self.blocks = blocks

    def text(self) -> str:
        return "\n".join(block.text() for block in self.blocks).strip("\n")

    def body(self) -> str:
        return "".join(block.html() for block in self.blocks)

    def html(self) -> str:
        return styled(self.body())

    __repr__ = text
    _repr_html_ = html
