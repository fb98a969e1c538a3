"""A file as a grid of strings, before anything is known of its header or its types."""

import csv
from dataclasses import dataclass
from functools import partial
from io import StringIO
from pathlib import Path

from varsel_teach.data.text import read_text
from varsel_teach.errors import VarselError, quoted, suggestion

WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
MAX_TEXT_BYTES = 200 * 10**6
MAX_WORKBOOK_BYTES = 30 * 10**6
SNIFFED_LINES = 40
Row = tuple[str, ...]


@dataclass(frozen=True)
class Grid:
    # Row i is line i + 1, as a spreadsheet would number it. Tuples, which the garbage collector
    # stops visiting: lists would cost a quarter of the reading time.
    rows: list[Row]
    separator: str = ""  # none in a workbook


def _cell(value: object) -> str:
    return str(
        int(value)
        if isinstance(value, float) and value.is_integer() and abs(value) < 1e15
        else value
    )


def _workbook(path: Path, sheet: str | int | None) -> Grid:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with CalamineWorkbook.from_path(path) as book:
            names = book.sheet_names
            load = partial(book.get_sheet_by_name, load_merged_cells=False)
            if sheet is None:
                filled = [name for name in names if load(name).height] or names
                if len(filled) > 1:
                    raise VarselError(
                        f"Ce classeur a plusieurs feuilles : {quoted(filled)}. Choisissez-en "
                        f"une avec l'argument sheet."
                    )
                sheet = filled[0]
            by_key = {str(number): name for number, name in enumerate(names, 1)} | {
                n: n for n in names
            }
            if str(sheet) not in by_key:
                raise VarselError(
                    f"La feuille « {sheet} » n'existe pas (la première porte le numéro 1). "
                    f"{suggestion(sheet, names)}"
                )
            cells = load(by_key[str(sheet)]).to_python(skip_empty_area=False)
    except CalamineError:
        raise VarselError(
            f"« {path.name} » n'est pas un classeur lisible : il est abîmé, protégé, ou mal nommé."
        ) from None
    return Grid([tuple(map(_cell, row)) for row in cells])


def _delimited(path: Path, separator: str | None) -> Grid:
    from clevercsv import Sniffer

    text = read_text(path).replace("\r\n", "\n").replace("\r", "\n")
    if "\0" in text:
        raise VarselError(
            f"« {path.name} » contient des octets nuls : il est abîmé, ou n'est pas du texte."
        )
    if separator is None:
        lines = [line for line in text[:100_000].split("\n") if line.strip()][:SNIFFED_LINES]
        dialect = Sniffer().detect(
            "\n".join(lines), delimiters=list(";,\t |"), method="consistency"
        )
        if dialect is None:
            raise VarselError(
                f"Le séparateur des colonnes de « {path.name} » est ambigu : donnez-le avec "
                f"l'argument sep."
            )
        separator = dialect.delimiter or ";"
    separator = separator.replace("\\t", "\t")
    if len(separator) != 1:
        raise VarselError('sep doit être un seul caractère, par exemple ";" ou "\\t".')
    reader = csv.reader(StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    try:
        return Grid(list(map(tuple, reader)), separator)
    except csv.Error:
        raise VarselError(
            f"À la ligne {reader.line_num} ou avant, un guillemet est mal fermé, ou ce "
            f"fichier n'est pas un tableau."
        ) from None


def read_grid(path: Path, sheet: str | int | None, separator: str | None) -> Grid:
    if not path.is_file():
        neighbours = [p.name for p in path.parent.glob("*.*")] if path.parent.is_dir() else []
        advice = suggestion(path.name, neighbours) if neighbours else ""
        raise VarselError(f"Le fichier « {path} » n'existe pas. {advice}".strip())
    is_workbook = path.suffix.lower() in WORKBOOKS
    limit = MAX_WORKBOOK_BYTES if is_workbook else MAX_TEXT_BYTES
    if path.stat().st_size > limit:
        raise VarselError(
            f"« {path.name} » dépasse la limite de {limit // 10**6} Mo. Lisez-le avec pandas, puis "
            "passez le DataFrame aux fonctions du cours."
        )
    return _workbook(path, sheet) if is_workbook else _delimited(path, separator)
