"""A column of strings as numbers, booleans or text, without ever guessing in silence."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from unicodedata import normalize

import numpy as np
import pandas as pd

from varsel_teach.errors import VarselError, quoted

ALWAYS_MISSING = {"", "NA", "N/A", "n/a", "#N/A", "NaN", "<NA>", "NULL"}
# Among words these can be real levels; among numbers they cannot.
_MISSING_NUMBER = re.compile(
    r"[-–—.?/…]+|n[./]?[acdr]\.?|nan|none|null|missing|manquante?"
    r"|non (disponible|renseignée?)|#.+[!?]|n/a\b.*",
    re.IGNORECASE,
)
_GROUPED = r"[1-9]\d{0,2}(?:%s\d{3})+"
_SPACE = "[ \u00a0\u202f']"
_EXPONENT = r"(?:[eE][-+]?\d+)?"
NUMBER = re.compile(
    rf"[-+−]?(?:(?:\d+[.,]?\d*|[.,]\d+){_EXPONENT}|{_GROUPED % _SPACE}(?:[.,]\d+)?"
    rf"|{_GROUPED % ','}(?:\.\d+)?|{_GROUPED % '[.]'}(?:,\d+)?|Inf|inf)",
    re.ASCII,
)
_UNIT = re.compile(r"^[€$£]\s*|\s*[%€$£]$")
_CODE = re.compile(r"^(?:0\d+|2[AB]\d*|\d{16,})$", re.MULTILINE)
# 1,234 and 1.234 may be thousands; 0,234 and 1,23 may not.
_MAYBE_THOUSANDS = {mark: re.compile(rf"[-+−]?{_GROUPED % re.escape(mark)}") for mark in ".,"}
_BOOLEANS = {"true": True, "vrai": True, "false": False, "faux": False}
_CLEAN = str.maketrans({"−": "-", **dict.fromkeys(" \u00a0\u202f'")})
_PLAIN = re.compile(r"[-+.,\deE\n]*", re.ASCII)


def decimal_mark(text: str) -> str:
    """The mark that this number certainly uses for decimals, if any."""
    marks = re.findall("[.,]", text)
    if not marks or _MAYBE_THOUSANDS[marks[-1]].fullmatch(text):
        return ""
    return marks[-1]


@dataclass(frozen=True)
class Conventions:
    """What holds for a whole file."""

    lines: Sequence[int]
    missing: frozenset[str]
    decimal: str  # "" when nothing in the file shows it
    imposed: bool  # by the user


def _as_number(
    text: str, name: str, line: int, own_marks: set[str], conventions: Conventions
) -> float:
    mark = decimal_mark(text)
    if not mark and (found := re.findall("[.,]", text)):
        if len(found) > 1:
            mark = ""
        elif conventions.imposed:
            mark = conventions.decimal
        elif (
            own_marks == {found[0]}
            or conventions.decimal == found[0]
            or (found[0] == "." and not conventions.decimal)
        ):
            mark = found[0]
        elif own_marks == {"."}:
            mark = "."
        else:
            raise VarselError(
                f"Dans la colonne « {name} », ligne {line}, « {text} » peut être un nombre décimal "
                "ou des milliers. Donnez le séparateur décimal avec l'argument decimal : "
                '"," ou ".".'
            )
    for other in {".", ","} - {mark}:
        text = text.replace(other, "")
    return float(text.translate(_CLEAN).replace(",", "."))


def _plain_numbers(cells: list[str], joined: str, conventions: Conventions) -> np.ndarray | None:
    """The usual column, in one pass: digits, the file's decimal mark and missing values."""
    if absent := conventions.missing.intersection(cells):
        joined = "\n".join(["0" if cell in absent else cell for cell in cells])
    if not _PLAIN.fullmatch(joined) or ("." if conventions.decimal == "," else ",") in joined:
        return None
    try:
        values = np.array(joined.replace(",", ".").split("\n"), dtype=float).reshape(len(cells))
    except ValueError:
        return None
    if absent:
        values[[cell in absent for cell in cells]] = np.nan
    return values


def as_text(cells: list[str], conventions: Conventions) -> pd.Series:
    # Insee writes "N/A - résultat non disponible".
    absent = conventions.missing | {cell for cell in set(cells) if cell.startswith("N/A - ")}
    tidy = {cell: normalize("NFC", " ".join(cell.split())) for cell in set(cells) - absent}
    return pd.Series([tidy.get(cell) for cell in cells], dtype="str")


def _whole_if_possible(values: np.ndarray) -> pd.Series:
    is_whole = np.all(np.abs(values) < 2**53) and np.all(values == values.round())
    return pd.Series(values.astype(int) if is_whole else values)


def parse_column(name: str, cells: list[str], conventions: Conventions) -> pd.Series:
    joined = "\n".join(cells)
    if not re.search(r"\d[.,]\d", joined) and _CODE.search(joined):
        return as_text(cells, conventions)
    if (values := _plain_numbers(cells, joined, conventions)) is not None:
        return _whole_if_possible(values)
    line_of = dict(zip(reversed(cells), reversed(conventions.lines), strict=True))
    present = [cell for cell in reversed(line_of) if cell not in conventions.missing]
    if present and all(cell.casefold() in _BOOLEANS for cell in present):
        return pd.Series([_BOOLEANS.get(cell.casefold()) for cell in cells])
    units = {unit.strip() for cell in present for unit in _UNIT.findall(cell)}
    bare = {cell: _UNIT.sub("", cell) if len(units) == 1 else cell for cell in present}
    numbers = {cell: text for cell, text in bare.items() if NUMBER.fullmatch(text)}
    strays = {
        cell for cell in present if cell not in numbers and not _MISSING_NUMBER.fullmatch(cell)
    }
    if present and (
        not numbers or sum(c in strays for c in cells) > sum(c in numbers for c in cells)
    ):
        return as_text(cells, conventions)
    if "%" in units:  # 0,5 beside 12 % could be a half or a half per cent
        strays |= {cell for cell in numbers if not cell.endswith("%") and cell != "0"}
    if strays:
        first = sorted(strays, key=line_of.__getitem__)
        advice = (
            "déclarez-le dans l'argument na_values, ou gardez la colonne en texte avec "
            "l'argument text"
        )
        if line_of[first[0]] == conventions.lines[0]:
            advice += " ; pour une ligne d'unités ou un titre, voyez skip_rows et header"
        raise VarselError(
            f"La colonne « {name} » mêle des nombres et du texte : {quoted(first, limit=3)}, "
            f"dès la "
            f"ligne {line_of[first[0]]}. Corrigez le fichier, {advice}."
        )
    marks = {decimal_mark(text) for text in numbers.values()} - {""}
    value_of = {
        cell: _as_number(text, name, line_of[cell], marks, conventions)
        for cell, text in numbers.items()
    }
    return _whole_if_possible(np.array([value_of.get(cell, np.nan) for cell in cells]))
