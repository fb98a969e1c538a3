"""Numbers and tables as French text and HTML. Cell contents are always escaped."""

from collections.abc import Sequence
from html import escape
from math import floor, isfinite, isnan, log10
from numbers import Integral, Real

import pandas as pd

HEADERS = {
    "df": "ddl",
    "df_resid": "ddl résiduels",
    "gain": "Écart",
    "rss": "SCR",
    "deviance": "Déviance",
    "chi2": "χ²",
    "p_value": "p-valeur",
    "size": "Taille",
    "terms": "Termes",
    "r2": "R²",
    "adj_r2": "R² ajusté",
    "cp": "Cp",
    "aic": "AIC",
    "bic": "BIC",
    "vif": "VIF",
    "parameters": "Paramètres",
    "coef": "Estimation",
    "std_error": "Erreur type",
    "stars": "",
    "lambda": "λ",
    "active": "Coefficients non nuls",
    "explained": "Déviance expliquée",
    "weighted_deviance": "Déviance pondérée",
    "within_half": "Part à ±0.5",
    "frequency": "Fréquence",
}
LONG_TEXT = 30
SMALLEST_P_VALUE = 2e-16
STAR_LEVELS = ((0.001, "***"), (0.01, "**"), (0.05, "*"), (0.1, "."))


def number(value: float, digits: int = 4) -> str:
    """`digits` significant digits, with a decimal point so that it can be pasted into code."""
    if not isfinite(value):
        return "" if isnan(value) else "∞" if value > 0 else "-∞"
    if value == 0:
        return "0"
    if not 1e-3 <= abs(value) < 1e9:
        return f"{value:.{digits - 1}e}"
    return f"{value:.{max(0, digits - 1 - floor(log10(abs(value))))}f}"


def p_value(value: float) -> str:
    return f"< {SMALLEST_P_VALUE:g}" if value < SMALLEST_P_VALUE else number(value)


def stars(value: float) -> str:
    return next((mark for level, mark in STAR_LEVELS if value < level), "")


def model_name(terms: Sequence[str]) -> str:
    return " + ".join(terms) or "constante seule"


def _cell(value: object) -> str:
    if isinstance(value, tuple | list):
        return model_name(value)
    if isinstance(value, Real) and not isinstance(value, Integral):
        return number(float(value))
    return str(value)


def format_column(name: object, values: pd.Series, by_digits: bool = False) -> list[str]:
    if values.dtype.kind != "f":
        return [_cell(value) for value in values]
    if name == "p_value":
        return [p_value(value) for value in values]
    if name in ("df", "df_resid"):
        return ["" if isnan(value) else f"{value:.0f}" for value in values]
    largest = max((abs(value) for value in values if isfinite(value)), default=0)
    if by_digits or name in ("coef", "std_error", "lambda") or not 1e-3 <= largest < 1e9:
        return [number(value) for value in values]
    # As R does: the same decimals down a column, so that it reads at a glance.
    decimals = min(max(0, 4 - floor(log10(largest))), 4 if largest > 0.1 else 6)
    if name == "gain":
        decimals += largest < 1000
    if name in ("value", "aic", "bic", "cp"):
        decimals = max(decimals, 3)
    return [f"{value:z.{decimals}f}" if isfinite(value) else number(value) for value in values]


def _text_class(cell: str) -> str:
    """A long formula gets some width, or it would wrap at every term."""
    return ' class="vt-text vt-long"' if len(cell) > LONG_TEXT else " class=vt-text"


class Table:
    """A DataFrame with French headers; `marks` gives a CSS class to some rows, by position."""

    def __init__(
        self,
        frame: pd.DataFrame,
        *,
        index: str | None = "",
        marks: dict[int, str] | None = None,
        headers: dict[str, str] | None = None,
        by_digits: bool = False,  # for columns whose rows have different units
    ) -> None:
        names = HEADERS | (headers or {})
        self.marks = marks or {}
        self.columns = [
            [names.get(str(name), str(name)), *format_column(name, values, by_digits)]
            for name, values in frame.items()
        ]
        self.is_text = [values.dtype.kind not in "fiu" for _, values in frame.items()]
        if index is not None:
            self.columns.insert(0, [index, *map(str, frame.index)])
            self.is_text.insert(0, True)

    def text(self) -> str:
        padded = [
            [(cell.ljust if is_text else cell.rjust)(max(map(len, column))) for cell in column]
            for column, is_text in zip(self.columns, self.is_text, strict=True)
        ]
        return "\n".join("  ".join(row).rstrip() for row in zip(*padded, strict=True))

    def html(self) -> str:
        def row(cells: tuple[str, ...], tag: str, mark: str = "") -> str:
            parts = [
                f"<{tag}{_text_class(cell) * is_text}>{escape(cell)}</{tag}>"
                for cell, is_text in zip(cells, self.is_text, strict=True)
            ]
            return (f'<tr class="vt-{mark}">' if mark else "<tr>") + "".join(parts) + "</tr>"

        header, *rows = zip(*self.columns, strict=True)
        body = "".join(row(cells, "td", self.marks.get(i, "")) for i, cells in enumerate(rows))
        table = f"<table><thead>{row(header, 'th')}</thead><tbody>{body}</tbody></table>"
        return f'<div class="vt-table">{table}</div>'
