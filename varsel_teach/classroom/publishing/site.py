"""The course as a static site: no kernel, no network, no script."""

import re
from html import escape
from itertools import takewhile
from pathlib import Path
from typing import Any

import nbformat

from varsel_teach.classroom.build import corrige_path, student_path
from varsel_teach.classroom.publishing import markup
from varsel_teach.display.pages import asset, page
from varsel_teach.display.typography import with_french_spacing
from varsel_teach.exercises.bank import load_bank
from varsel_teach.exercises.sources import checked_exercises, lesson_sources, lesson_title, tags
from varsel_teach.resources import COURSE, WELCOME
from varsel_teach.writing import write_file

ANNEXES = {"glossaire": "Glossaire", "fiche": "Fiche de synthèse", "r_python": "R ↔ Python"}


def _folded(label: str, html: str) -> str:
    return f"<details><summary>{label}</summary>{html}</details>"


def _exercise(name: str, blank: Any, solved: Any, commentary: list[Any]) -> str:
    hints = load_bank(name.partition(".")[0]).problems[name].hints
    solution = markup.code(solved.source) + "".join(markup.markdown(c.source) for c in commentary)
    return (
        markup.code(blank.source)
        + "".join(
            _folded(f"Indice {n}", f"<p>{escape(hint)}</p>") for n, hint in enumerate(hints, 1)
        )
        + _folded("Solution", solution)
    )


def lesson_body(source: Path) -> str:
    cells = nbformat.read(corrige_path(source), 4).cells
    blanks = {cell.id: cell for cell in nbformat.read(student_path(source), 4).cells}
    parts = []
    for position, cell in enumerate(cells):
        if cell.id not in blanks:
            continue
        if cell.cell_type == "markdown":
            parts.append(markup.markdown(cell.source))
        elif cell.source != blanks[cell.id].source:
            commentary = list(
                takewhile(lambda later: later.id not in blanks, cells[position + 1 :])
            )
            parts.append(
                _exercise(checked_exercises(cell.source)[0], blanks[cell.id], cell, commentary)
            )
        elif cell.source.startswith("vt.quiz("):
            parts.append(markup.output(cell.outputs[0]))  # the next output is the live score
        else:
            code = markup.code(cell.source)
            parts.append(
                (_folded("Code", code) if "folded" in tags(cell) else code) + markup.outputs(cell)
            )
    return "".join(parts)


def _links(targets: dict[str, str]) -> str:
    links = "".join(f'<a href="{name}.html">{escape(label)}</a>' for name, label in targets.items())
    return f"<nav>{links}</nav>"


def write_site(folder: Path) -> Path:
    welcome = nbformat.read(COURSE / f"{WELCOME}.ipynb", 4).cells
    contents = "".join(
        markup.markdown(cell.source) for cell in welcome if "notebook-only" not in tags(cell)
    )
    pages = {"index": ("Sélection de variables", contents)}
    sources = lesson_sources()
    for position, source in enumerate(sources):
        around = sources[max(position - 1, 0) : position + 2]
        neighbours = _links(
            {other.stem: lesson_title(other) for other in around if other != source}
        )
        pages[source.stem] = lesson_title(source), lesson_body(source) + neighbours
    for name, title in ANNEXES.items():
        text = with_french_spacing((COURSE / "annexes" / f"{name}.md").read_text("utf-8"))
        pages[name] = (
            title,
            f"<div{' class=sheet' * (name == 'fiche')}>{markup.markdown(text)}</div>",
        )
    menu, css = _links({"index": "Sommaire"} | ANNEXES), asset("page.css") + markup.CODE_CSS
    for name, (title, body) in pages.items():
        linked = re.sub(r'(href="\w+)\.ipynb', r"\1.html", body)
        write_file(folder / f"{name}.html", page(title, f"{menu}<main>{linked}</main>", css))
    return folder / "index.html"
