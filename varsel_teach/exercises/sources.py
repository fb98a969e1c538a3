"""Lesson sources: jupytext files whose solutions are marked in place."""

import ast
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from varsel_teach.errors import VarselError
from varsel_teach.resources import SOURCES

_BLOCK = re.compile(r"^( *)# <solution>\n(.*?)^ *# </solution>$\n?", re.DOTALL | re.MULTILINE)
_CHECK = re.compile(r'exercise\("([\d.]+)"\)\.check\(')


def read_source(path: Path) -> Any:
    import jupytext
    from nbformat import ValidationError

    from varsel_teach.data.text import read_text

    try:
        return jupytext.reads(read_text(path).replace("\r\n", "\n"), fmt="py:percent")
    except ValidationError as error:
        raise VarselError(
            f"{path.name} : « {error.instance} » est mal écrit dans l'en-tête d'une cellule. Les "
            'étiquettes forment une liste : # %% tags=["solution"].'
        ) from None


def lesson_sources() -> list[Path]:
    return sorted(SOURCES.glob("[0-9][0-9]_*.py"))


def lesson_title(source: Path) -> str:
    return re.findall(r"^# # (.*)", source.read_text("utf-8"), re.MULTILINE)[0]


def tags(cell: Any) -> list[str]:
    return list(cell.metadata.get("tags", []))


def with_solution(code: str) -> str:
    return _BLOCK.sub(r"\2", code).rstrip("\n")


def _parsed(code: str) -> ast.Module:
    """Magic commands, which are not Python, set and read no name."""
    return ast.parse(re.sub(r"(?m)^( *)[%!][A-Za-z].*", r"\1pass", code))


def _names(nodes: Iterable[ast.AST]) -> list[str]:
    """The bare names among these expressions, and in their lists, tuples and dictionaries."""
    names = []
    for node in nodes:
        if isinstance(node, ast.Name):
            names.append(node.id)
        elif isinstance(node, ast.List | ast.Tuple | ast.Set | ast.Dict):
            names += _names(node.values if isinstance(node, ast.Dict) else node.elts)
    return names


def _answer_names(block: str, sequel: str) -> list[str]:
    """The names that a block sets and that its cell then hands in; failing that, the last set."""
    assigned = []
    for statement in _parsed(block).body:
        if isinstance(statement, ast.Assign):
            assigned += _names(statement.targets)
        elif isinstance(statement, ast.AnnAssign):
            assigned += _names([statement.target])
    if not assigned:
        raise VarselError("Un bloc <solution> doit se terminer par « nom = réponse ».")
    statements = (node.value for node in _parsed(sequel).body if isinstance(node, ast.Expr))
    handed_in = [
        name
        for call in statements
        if isinstance(call, ast.Call) and isinstance(call.func, ast.Attribute)
        for name in _names([*call.args, *(k.value for k in call.keywords if k.arg == "value")])
    ]
    return [name for name in dict.fromkeys(assigned) if name in handed_in] or assigned[-1:]


def with_blanks(code: str) -> str:
    """A block becomes `...` in a function; elsewhere `name = ...`, for each answer that it sets."""

    def blank(block: re.Match[str]) -> str:
        if block[1]:
            return f"{block[1]}...\n"
        try:
            names = _answer_names(block[2], with_solution(code[block.end() :]))
        except SyntaxError:
            raise VarselError(
                "Un bloc <solution> doit contenir des instructions Python entières."
            ) from None
        return "".join(f"{name} = ...\n" for name in names)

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
