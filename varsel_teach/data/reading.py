"""`read_table`: a user's file as a DataFrame."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from varsel_teach.data.cells import (
    ALWAYS_MISSING,
    NUMBER,
    Conventions,
    as_text,
    decimal_mark,
    parse_column,
)
from varsel_teach.data.grids import read_grid
from varsel_teach.data.layout import Layout, find_layout
from varsel_teach.errors import VarselError, quoted, require_choice, require_integer, suggestion

ROWS_FOR_DECIMALS = 200


def _listed(values: object) -> list[object]:
    return (
        list(values) if isinstance(values, Iterable) and not isinstance(values, str) else [values]
    )


def _file_decimal(layout: Layout, separator: str) -> str:
    cells = {cell for column in layout.columns for cell in column[:ROWS_FOR_DECIMALS]}
    marks = {decimal_mark(cell) for cell in cells if NUMBER.fullmatch(cell)} - {""}
    if (
        not marks
        and separator == ";"
        and not any("." in cell for cell in cells if NUMBER.fullmatch(cell))
    ):
        return ","  # the reason why French spreadsheets separate with semicolons
    return "," if "," in marks else "." if marks else ""


def _near_duplicates(table: pd.DataFrame) -> list[str]:
    """Oui beside oui is usually a slip, but Aa beside AA is a genotype: say so, merge nothing."""
    notes = []
    for name, column in table.select_dtypes("str").items():
        levels = column.dropna().drop_duplicates()
        if len(alike := levels[levels.str.casefold().str.rstrip(".").duplicated(keep=False)]):
            notes.append(f"Dans {name}, {quoted(alike, limit=4)} sont des modalités distinctes.")
    return notes


def read_table(
    path: str | Path,
    *,
    sheet: str | int | None = None,
    sep: str | None = None,
    decimal: str | None = None,
    header: int | None = None,
    skip_rows: Iterable[int] = (),
    na_values: Iterable[object] = (),
    text: Iterable[str] = (),
) -> pd.DataFrame:
    """Lit un fichier CSV, TSV, TXT, DAT, xlsx, xls ou ods, tel qu'il a été enregistré.

    Les arguments ne servent que si un message les réclame.
    sheet : le nom de la feuille, ou son numéro à partir de 1.
    sep, decimal : les séparateurs des colonnes et des décimales.
    header : le numéro de la ligne d'en-tête, à partir de 1 ; 0 s'il n'y en a pas.
    skip_rows : les numéros des lignes à ignorer, par exemple une ligne d'unités.
    na_values : d'autres façons d'écrire une valeur manquante, par exemple ["inconnu", -999].
    text : les colonnes à garder en texte.
    """
    if not isinstance(path, str | Path):
        raise VarselError('read_table attend le chemin d\'un fichier, par exemple "mesures.csv".')
    grid = read_grid(Path(path).expanduser(), sheet, sep)
    layout = find_layout(
        grid,
        None if header is None else require_integer("header", header, 0),
        {require_integer("skip_rows", line) for line in _listed(skip_rows)},
    )
    for name in (kept_as_text := _listed(text)):
        if name not in layout.names:
            raise VarselError(
                f"text : la colonne « {name} » n'existe pas. {suggestion(name, layout.names)}"
            )
    mark = (
        require_choice("decimal", decimal, (".", ","))
        if decimal
        else _file_decimal(layout, grid.separator)
    )
    missing = frozenset(ALWAYS_MISSING | set(map(str, _listed(na_values))))
    conventions = Conventions(layout.lines, missing, mark, imposed=bool(decimal))
    columns = list(zip(layout.names, layout.columns, strict=True))
    row_names = columns.pop(0)[1] if layout.has_row_names else None
    table = pd.DataFrame(
        {
            name: as_text(cells, conventions)
            if name in kept_as_text
            else parse_column(name, cells, conventions)
            for name, cells in columns
        }
    )
    table = table.copy()  # one block per type, or pandas warns of fragmentation
    if row_names:
        is_numbering = all(name.isdecimal() and name == str(int(name)) for name in row_names)
        table.index = pd.Index(list(map(int, row_names)) if is_numbering else row_names)
    else:
        table = table.dropna(how="all").reset_index(drop=True)
    if notes := layout.notes + _near_duplicates(table):
        table.attrs["label"] = " ".join(notes)
    return table
