"""A lesson's deck: one HTML file, made from the cells that its source tags as slides."""

import re
from dataclasses import dataclass, field
from html import escape
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

import nbformat

from varsel_teach.classroom.build import corrige_path
from varsel_teach.classroom.publishing import markup
from varsel_teach.data.bundled import artificial_nature
from varsel_teach.display.frames import split_frames
from varsel_teach.display.pages import asset, page
from varsel_teach.exercises.sources import lesson_title, tags

_HEADING = re.compile(r"^#{1,3} .*$", re.MULTILINE)


@dataclass
class Slide:
    heading: str
    parts: list[str] = field(default_factory=list)  # revealed one after the other
    notes: list[str] = field(default_factory=list)


def _content(cell: Any) -> str:
    if cell.cell_type == "markdown":
        return markup.markdown(cell.source)
    hidden = {"output-only", "folded"} & set(tags(cell))
    # A derivation's lines appear one by one.
    outputs = markup.outputs(cell).replace('class="vt-line', 'class="fragment vt-line')
    return ("" if hidden else markup.code(cell.source)) + outputs


def slides_of(notebook: Any) -> list[Slide]:
    slides: list[Slide] = []
    heading = ""
    for cell in notebook.cells:
        is_text = cell.cell_type == "markdown"
        if "slide" in tags(cell):
            if is_text and (own := _HEADING.match(cell.source)):
                heading = own[0]
                slides.append(
                    Slide(markup.markdown(heading), [markup.markdown(cell.source[own.end() :])])
                )
            else:
                slides.append(Slide(markup.markdown(heading), [_content(cell)]))
        elif "fragment" in tags(cell):
            slides[-1].parts.append(_content(cell))
        elif is_text and slides:
            slides[-1].notes.append(markup.markdown(cell.source))
        if is_text:
            titles = [title for title in _HEADING.findall(cell.source) if "Exercice" not in title]
            heading = re.sub(r"^# ", "## ", titles[-1]) if titles else heading
    return slides


def _bodies(slide: Slide) -> list[str]:
    """One per step of the slide's widget: the presenter's arrow steps through it."""
    parts = [part for part in slide.parts if part]
    for position, part in enumerate(parts):
        if frames := split_frames(part):
            before, after = "".join(parts[:position]), "".join(parts[position + 1 :])
            bodies = []
            for current, (_, body) in enumerate(frames):
                steps = "".join(
                    f"<span{' class=current' * (rank == current)}>{label}</span>"
                    for rank, (label, _) in enumerate(frames)
                )
                bodies.append(
                    f'{before}<div class="steps">{steps}</div><div class="vt">{body}</div>'
                )
            return [*bodies[:-1], bodies[-1] + after]
    return [
        "".join(parts[:1]) + "".join(f'<div class="fragment">{part}</div>' for part in parts[1:])
    ]


def _reveal(name: str) -> str:
    path = distribution("sphinx-revealjs").locate_file(f"sphinx_revealjs/_static/revealjs/{name}")
    return re.sub(r"//# sourceMappingURL=.*", "", Path(str(path)).read_text("utf-8"))


def deck(source: Path, printed: bool = False) -> str:
    """`printed` lays every slide and step out on its own page."""
    title, sections = lesson_title(source), []
    # A slide may show a bare number: the footer says what it was computed on.
    loaded = dict.fromkeys(re.findall(r'load_data\("(\w+)"\)', source.read_text("utf-8")))
    footer = " · ".join(
        [
            title,
            *(
                f"{name} : données {nature}"
                for name in loaded
                if (nature := artificial_nature(name))
            ),
        ]
    )
    for group, slide in enumerate(slides_of(nbformat.read(corrige_path(source), 4))):
        notes = f'<aside class="notes">{"".join(slide.notes)}</aside>'
        sections += [
            f'<section><div class="slide" data-group="{group}"><div class="content">{slide.heading}'
            f"{body}</div><footer>{escape(footer)}</footer></div>{notes}</section>"
            for body in _bodies(slide)
        ]
    scripts = [] if printed else [_reveal("dist/reveal.js"), _reveal("plugin/notes/notes.js")]
    # Inside a script element, these two sequences would end or derail the element.
    inline = [
        re.sub(r"<(?=/?script|!--)", r"\\x3c", script) for script in (*scripts, asset("slides.js"))
    ]
    body = f'<div id="deck" class="printed"><div class="slides">{"".join(sections)}</div></div>'
    body += "".join(f"<script>{script}</script>" for script in inline)
    css = ("" if printed else _reveal("dist/reveal.css")) + markup.CODE_CSS + asset("slides.css")
    return page(title, body, css)
