"""Lesson sources: jupytext files whose solutions are marked in place."""

import re
from pathlib import Path
from typing import Any

from varsel_teach.errors import VarselError
from varsel_teach.resources import SOURCES

_BLOCK = re.compile(r"^( *)# <solution>\n(.*?)^ *# </solution>$\n?", re.DOTALL | re.MULTILINE)
_CHECK = re.compile(r'exercise\("([\d.]+)"\)\.check\(')


def read_source(path: Path) -> Any:
    import jupytext

    from varsel_teach.data.text import read_text

    return jupytext.reads(read_text(path).replace("\r\n", "\n"), fmt="py:percent")


def lesson_sources() -> list[Path]:
    return sorted(SOURCES.glob("[0-9][0-9]_*.py"))


def lesson_title(source: Path) -> str:
    return re.findall(r"^# # (.*)", source.read_text("utf-8"), re.MULTILINE)[0]


def tags(cell: Any) -> list[str]:
    return list(cell.metadata.get("tags", []))


def with_solution(code: str) -> str:
    return _BLOCK.sub(r"\2", code).rstrip("\n")


def with_blanks(code: str) -> str:
    """A block becomes `...` in a function; elsewhere `name = ...`, for the last name it sets."""

    def blank(block: re.Match[str]) -> str:
        if block[1]:
            return f"{block[1]}...\n"
        names = re.findall(r"^(\w+) = ", block[2], re.MULTILINE)
        if not names:
            raise VarselError("Un bloc <solution> doit se terminer par « nom = réponse ».")
        return f"{names[-1]} = ...\n"

    blanked = _BLOCK.sub(blank, code).rstrip("\n")
    if re.search(r"#\s*</?\s*solution", blanked, re.IGNORECASE):
        raise VarselError(
            "Un bloc de solution est mal délimité : écrivez « # <solution> » et « # </solution> », "
            "chacun seul sur sa ligne."
        )
    return blanked


def checked_exercises(code: str) -> list[str]:
    return [match[1] for match in _CHECK.finditer(code)]


def worked_solution(name: str) -> str:
    """The exercise's code, and the commentary tagged `solution` that follows it."""
    (path,) = SOURCES.glob(f"{int(name.partition('.')[0]):02}_*.py")
    cells = read_source(path).cells
    position = next(
        position
        for position, cell in enumerate(cells)
        if _BLOCK.search(cell.source) and name in checked_exercises(cell.source)
    )
    parts = [f"```python\n{with_solution(cells[position].source)}\n```"]
    for cell in cells[position + 1 :]:
        if "solution" not in tags(cell):
            break
        parts.append(cell.source)
    return "\n\n".join(parts)
