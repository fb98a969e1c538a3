"""Where the table is in a grid: its header, its row names, and what surrounds it."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from itertools import zip_longest

from varsel_teach.data.cells import NUMBER
from varsel_teach.data.grids import Grid, Row
from varsel_teach.errors import VarselError

_TOTAL = re.compile(r"(totaux|total|ensemble|moyenne|somme)( général)?\s*:?", re.IGNORECASE)
Line = tuple[int, Row]


@dataclass(frozen=True)
class Layout:
    names: list[str]
    columns: list[list[str]]
    lines: list[int]
    has_row_names: bool  # they are then the first column
    notes: list[str]


def _filled(cells: Row) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _header_position(lines: list[Line]) -> int:
    """The first row that is about as full as the table's: a title has only a cell or two."""
    counts = [_filled(cells) for _, cells in lines[:50]]
    usual = sorted(counts)[len(counts) * 3 // 4]
    position = next(i for i, count in enumerate(counts) if count >= min(usual, max(2, 0.6 * usual)))
    number, cells = lines[position]
    if all(NUMBER.fullmatch(cell.strip()) for cell in cells if cell.strip()) and cells[0].strip():
        raise VarselError(
            f"La ligne {number} ne contient que des nombres. Si ce sont les noms des colonnes, "
            f"donnez l'argument header={number} ; si le fichier n'a pas d'en-tête, header=0."
        )
    return position


def _without_footer(body: list[Line], width: int) -> tuple[list[Line], list[str]]:
    notes = []
    while len(body) > 1:
        number, cells = body[-1]
        first = next(cell.strip() for cell in cells if cell.strip())
        is_comment = (
            width > 1 and _filled(cells) == 1 and " " in first and not NUMBER.fullmatch(first)
        )
        is_total = _TOTAL.fullmatch(first) and not any(first in other for _, other in body[:-1])
        if not (is_comment or is_total):
            break
        notes.append(
            f"La ligne {number} du fichier (« {first[:40]} ») n'est pas lue comme une observation."
        )
        body = body[:-1]
    return body, notes


def _distinct(names: list[str]) -> list[str]:
    """Rdt, Rdt.1, Rdt.2, as pandas and R do."""
    taken, seen, distinct = set(names), Counter[str](), []
    for name in names:
        candidate = name
        while seen[name] and candidate in taken:
            candidate = f"{name}.{seen[name]}"
            seen[name] += candidate in taken
        seen[name] += 1
        taken.add(candidate)
        distinct.append(candidate)
    return distinct


def _starts_with_row_names(rows: list[Row], width: int, separator: str) -> bool:
    """R's write.table gives them no header cell."""
    if any(len(cells) != width + 1 for cells in rows) or not any(
        cells[-1].strip() for cells in rows
    ):
        return False
    firsts = [cells[0] for cells in rows]
    # Between commas, an extra number is more often half of a decimal number.
    plausible = separator != "," or all(
        name == str(rank) or not NUMBER.fullmatch(name) for rank, name in enumerate(firsts, 1)
    )
    return plausible and len(set(firsts)) == len(firsts)


def find_layout(grid: Grid, header: int | None, skipped: Collection[int]) -> Layout:
    lines = [
        (n, cells)
        for n, cells in enumerate(grid.rows, 1)
        if n not in skipped and any(map(str.strip, cells))
    ]
    if grid.separator == " ":  # padding at the end of a line is no empty cell
        lines = [(n, cells if cells[-1] else cells[:-1]) for n, cells in lines]
    if len(lines) < 2:
        raise VarselError(
            "Le fichier ne contient pas de tableau : il faut un en-tête et des données."
        )
    if header is None:
        header = lines[_header_position(lines)][0]
    names = dict(lines[:header]).get(header, ("",) * len(lines[0][1]) if header == 0 else ())
    body = [
        line for line in lines if line[0] > header and line[1] != names
    ]  # pasted files repeat it
    if not names or not body:
        raise VarselError(
            f"La ligne {header} n'est pas un en-tête suivi de données : vérifiez header."
        )
    body, notes = _without_footer(body, len(names))

    if _starts_with_row_names([cells for _, cells in body], len(names), grid.separator):
        names = ("", *names)
    for number, cells in body:
        if len(cells) != len(names) and (
            _filled(cells[len(names) :]) or (len(cells) < len(names) and grid.separator == " ")
        ):
            raise VarselError(
                f"La ligne {number} a {len(cells)} valeurs, et l'en-tête (ligne {header}) en a "
                f"{len(names)}. Corrigez-la, ou précisez les arguments sep, header ou skip_rows."
            )
    transposed = zip_longest(names, *(cells for _, cells in body), fillvalue="")
    columns = [list(map(str.strip, column)) for column in transposed]
    columns = [column for column in columns if any(column)]
    has_row_names = header > 0 and not columns[0][0] and len(set(columns[0][1:])) == len(body)
    labels = [" ".join(column[0].split()) or f"V{rank}" for rank, column in enumerate(columns, 1)]
    return Layout(
        _distinct(labels),
        [column[1:] for column in columns],
        [n for n, _ in body],
        has_row_names,
        notes,
    )
