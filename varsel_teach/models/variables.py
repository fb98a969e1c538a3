"""A variable of a formula: a column, or arithmetic on columns. Nothing is ever run as code."""

import ast
import re
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from varsel_teach.errors import VarselError, suggestion

# R's names may hold dots; \w covers accented letters.
NAME = r"(?:[^\W\d]|\.(?=[^\W\d]))[\w.\u0300-\u036f]*"
BACKTICKED = r"`(?:[^`\\]|\\.)+`"
NUMBER = r"(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_EXPRESSION_TOKEN = re.compile(
    rf"""(?P<literal>{NUMBER}|"[^"]*"|'[^']*')|(?P<within>%in%)"""
    rf"|(?P<name>{BACKTICKED}|{NAME})(?:(?P<call>\s*\()|(?P<keyword>\s*=(?!=)))?"
)

FACTOR_FUNCTIONS = ("factor", "as.factor", "C")
_FUNCTIONS: dict[str, Callable[[Any], Any]] = {
    "log": np.log,
    "log2": np.log2,
    "log10": np.log10,
    "log1p": np.log1p,
    "exp": np.exp,
    "sqrt": np.sqrt,
    "abs": np.abs,
    "sin": np.sin,
    "cos": np.cos,
    **dict.fromkeys(("I", "offset", *FACTOR_FUNCTIONS), lambda values: values),
}
# The functions that learn from the data, and their arguments after the first, in R's order.
BASIS_ARGUMENTS = {
    "poly": ("degree", "raw"),
    "ns": ("df", "knots", "Boundary_knots"),
    "bs": ("df", "knots", "degree", "Boundary_knots"),
    "scale": ("center", "scale"),
    "cut": ("breaks", "labels", "include_lowest", "right"),
    "relevel": ("ref",),
}
_OUTERMOST = (*BASIS_ARGUMENTS, "cbind")
_CONSTANTS = {"TRUE": "True", "T": "True", "FALSE": "False", "F": "False", "Inf": "1e999"}
_CONSTANTS |= {"True": "True", "False": "False"}
_ARITHMETIC: dict[type, Callable[..., Any]] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.Pow: np.power,
    ast.USub: np.negative,
    ast.UAdd: np.positive,
    ast.Lt: np.less,
    ast.LtE: np.less_equal,
    ast.Gt: np.greater,
    ast.GtE: np.greater_equal,
    ast.Eq: np.equal,
    ast.NotEq: np.not_equal,
}


def _constant(node: ast.expr) -> Any:
    """A number, a text, TRUE or FALSE, or c(…) of them."""
    if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "c" and not node.keywords:
        return [_constant(argument) for argument in node.args]
    value = ast.literal_eval(node)
    return float(value) if type(value) is int else value


@dataclass(frozen=True)
class Variable:
    label: str
    columns: tuple[str, ...]
    function: str = ""
    tree: ast.expr | None = None

    def __hash__(self) -> int:
        return hash(self.label)

    @cached_property
    def _operand(self) -> ast.expr | None:
        """What is computed on each row: for a basis, its first argument."""
        if self.function in BASIS_ARGUMENTS and isinstance(self.tree, ast.Call):
            return self.tree.args[0]
        return self.tree

    @cached_property
    def bare_column(self) -> str | None:
        """The column, if its values are taken as they stand."""
        return self.columns[0] if isinstance(self._operand, ast.Name | None) else None

    @cached_property
    def options(self) -> dict[str, Any]:
        """A basis's arguments."""
        if self.function not in BASIS_ARGUMENTS or not isinstance(self.tree, ast.Call):
            return {}
        names = BASIS_ARGUMENTS[self.function]
        nodes = dict(zip(names, self.tree.args[1:], strict=False))
        nodes |= {str(keyword.arg): keyword.value for keyword in self.tree.keywords}
        try:
            if set(nodes) <= set(names) and len(self.tree.args) <= len(names) + 1:
                return {name: _constant(node) for name, node in nodes.items()}
        except (ValueError, TypeError):
            pass
        raise VarselError(
            f"{self.function} prend une variable, puis des constantes (un nombre, un texte, TRUE, "
            f"c(1, 2)…) pour : {', '.join(names).replace('_', '.')}."
        )

    @property
    def code(self) -> str:
        """How to write it in a formula."""
        return self.label if self.tree else quote(self.label)

    @property
    def key(self) -> tuple[str, ...]:
        """Equal for two spellings of one variable."""
        return (ast.dump(self.tree), *self.columns) if self.tree else self.columns

    def evaluate(self, column: Callable[[str], Any]) -> Any:
        def value(node: ast.expr) -> Any:
            match node:
                case ast.Constant(value=bool() | int() | float() as number):
                    return float(number)
                case ast.Constant(value=str() as text):
                    return np.array(text, dtype=object)
                case ast.Name(id=placeholder) if placeholder.startswith("column_"):
                    return column(self.columns[int(placeholder.removeprefix("column_"))])
                case ast.Call(func=ast.Name(id="cbind"), args=[successes, failures], keywords=[]):
                    return np.array([value(successes), value(failures)], dtype=float)
                case ast.Call(func=ast.Name(id=name), args=[argument], keywords=[]):
                    function, operand = _FUNCTIONS[name.replace("_", ".")], value(argument)
                    is_maths = isinstance(function, np.ufunc)
                    return function(np.asarray(operand, float) if is_maths else operand)
                case ast.UnaryOp(op=operator, operand=operand):
                    return _ARITHMETIC[type(operator)](np.asarray(value(operand), float))
                case ast.Compare(left=left, ops=[ast.In()], comparators=[right]):
                    return pd.Series(value(left)).isin(np.ravel(_constant(right))).to_numpy()
                case (
                    ast.BinOp(left=left, op=operator, right=right)
                    | ast.Compare(left=left, ops=[operator], comparators=[right])
                ):
                    if isinstance(node, ast.BinOp):
                        operands = [np.asarray(value(side), float) for side in (left, right)]
                        return _ARITHMETIC[type(operator)](*operands)
                    return _ARITHMETIC[type(operator)](value(left), value(right))
            raise KeyError(node)

        if self._operand is None:
            return column(self.label)
        try:
            with np.errstate(all="ignore"):
                return value(self._operand)
        except VarselError:
            raise
        except (KeyError, TypeError, ValueError):
            raise VarselError(
                f"Impossible de calculer « {self.label} » : les fonctions prennent un seul "
                "argument, et les calculs (+ - * / ^) ne portent que sur des colonnes numériques."
            ) from None


def quote(name: str) -> str:
    if re.fullmatch(NAME, name):
        return name
    return "`" + re.sub(r"([`\\])", r"\\\1", name) + "`"


def normalised(name: str) -> str:
    """macOS writes é as e + accent; both spellings must name one column."""
    return unicodedata.normalize("NFC", name)


def resolve(token: str, columns: Mapping[str, str]) -> str:
    """The column that a bare or backticked name stands for."""
    name = re.sub(r"\\([`\\])", r"\1", token[1:-1]) if token.startswith("`") else token
    if normalised(name) in columns:
        return columns[normalised(name)]
    advice = suggestion(name, [quote(column) for column in columns.values()])
    raise VarselError(f"La colonne « {name} » n'existe pas dans les données. {advice}")


def parse_call(text: str, columns: Mapping[str, str]) -> Variable:
    used: list[str] = []

    def to_python(token: re.Match[str]) -> str:
        name = token["name"]
        if token["literal"]:
            return token[0].replace("^", r"\x5e")
        if token["within"]:
            return " in "
        if token["keyword"]:
            return f"{name.replace('.', '_')}="
        if not token["call"] and name in _CONSTANTS and name not in columns:
            return _CONSTANTS[name]
        if not token["call"]:
            used.append(resolve(name, columns))
            return f"column_{len(used) - 1}"
        name = name.removeprefix("np.")  # as statsmodels spells it
        if name in _OUTERMOST and token.start():
            raise VarselError(f"Dans « {text} », {name}() ne peut pas être dans un autre calcul.")
        if name not in (*_FUNCTIONS, *_OUTERMOST, "c"):
            raise VarselError(
                f"La fonction « {name} » n'est pas disponible dans une formule. "
                f"Fonctions possibles : {', '.join([*_FUNCTIONS, *_OUTERMOST])}. "
                "Un nom de colonne qui contient "
                "des espaces ou des parenthèses s'écrit entre accents graves : `mon nom (%)`."
            )
        return name.replace(".", "_") + "("

    try:
        python = _EXPRESSION_TOKEN.sub(to_python, text).replace("^", "**")
        tree = ast.parse(python, mode="eval").body
    except SyntaxError:
        raise VarselError(f"L'expression « {text} » est mal écrite.") from None
    if not used or not getattr(tree, "args", None):
        raise VarselError(f"L'expression « {text} » n'utilise aucune colonne.")
    return Variable(text, tuple(used), text.partition("(")[0].strip(), tree)
