"""One variable's values: numbers or a factor, refused in French when they are neither."""

import re
import unicodedata
from collections.abc import Hashable
from typing import NamedTuple, TypeAlias

import numpy as np
import pandas as pd
from pandas.api import types

from varsel_teach.errors import VarselError, quoted
from varsel_teach.models.families import BINOMIAL, POISSON, Family
from varsel_teach.models.variables import FACTOR_FUNCTIONS, Variable, quote

IDENTIFIER_SHARE = 0.8  # of distinct values, above which a text column names rows
MOSTLY_NUMBERS = 0.8
SHORT_SCALE = 5
SHORT_TABLE = 10_000
_DATE = re.compile(r"\d{1,4}[-/.]\d{1,2}[-/.]\d{2,4}([ T].*)?")


class Factor(NamedTuple):
    """Lighter than pandas' Categorical, whose set-up costs more than a whole search."""

    codes: np.ndarray
    levels: list[str]

    def recoded(self, levels: list[str]) -> "Factor":
        position = {name: rank for rank, name in enumerate(levels)}
        return Factor(np.array([position[name] for name in self.levels])[self.codes], levels)


Values: TypeAlias = np.ndarray | Factor


def row_name(rows: pd.Index, faulty: np.ndarray) -> Hashable:
    return rows[int(np.argmax(faulty))]


def _column(table: pd.DataFrame, name: str) -> np.ndarray:
    series = table[name]
    if series.dtype == object:
        series = series.infer_objects()
    if types.is_numeric_dtype(series):
        return series.to_numpy(dtype=float)
    if series.dtype.kind in "mM" or types.infer_dtype(series) in ("date", "datetime", "period"):
        raise VarselError(
            f"La colonne « {name} » contient des dates. Retirez-la de la formule "
            f"(« - {quote(name)} »), ou tirez-en d'abord un nombre (année, jours écoulés)."
        )
    return series.to_numpy(dtype=object)


def _alphabetical(level: str) -> list[tuple[bool, str]]:
    """As R sorts in a French locale: symbols first, case and accents aside."""
    letters = unicodedata.normalize("NFD", level.casefold())
    return [(letter.isalnum(), letter) for letter in letters if not unicodedata.combining(letter)]


def as_factor(series: pd.Series) -> Factor:
    """Levels as text: in a categorical's own order, else sorted."""
    is_text = types.is_string_dtype(series) and not isinstance(series.dtype, pd.CategoricalDtype)
    codes, levels = pd.factorize(series.values, sort=not is_text)
    names = [
        f"{level:.15g}" if isinstance(level, float) else str(level) for level in levels.tolist()
    ]
    order = list(dict.fromkeys(names))
    if is_text:
        order.sort(key=lambda name: (_alphabetical(name), name))
    return Factor(codes, names).recoded(order)


def read_values(variable: Variable, table: pd.DataFrame) -> Values:
    """The variable on rows that have no missing value."""
    if variable.tree is None and isinstance(
        (series := table[variable.label]).dtype, pd.StringDtype
    ):
        return as_factor(series)
    values = variable.evaluate(lambda name: _column(table, name))
    if values.dtype == object or variable.function in FACTOR_FUNCTIONS:
        is_column = variable.tree is None
        return as_factor(table[variable.label] if is_column else pd.Series(values))
    values = np.asarray(values, dtype=float)
    if not np.isfinite(values).all():
        row = int(np.argmax(~np.isfinite(values)))
        inputs = ", ".join(f"{name} = {table[name].iloc[row]}" for name in variable.columns)
        raise VarselError(
            f"« {variable.label} » n'est pas un nombre fini à la ligne d'indice "
            f"{table.index[row]} ({inputs})."
        )
    return values


def read_all(variables: list[Variable], table: pd.DataFrame) -> dict[Variable, Values]:
    ready = {}
    # Taking columns one by one from pandas is the main cost of a short table; a long one is
    # spared the copy.
    if len(table) < SHORT_TABLE:
        numbers = table.select_dtypes([np.float64, np.int64])
        block = numbers.to_numpy(dtype=float).T
        if np.isfinite(block).all():
            ready = dict(zip(numbers.columns.tolist(), block, strict=True))
    return {
        v: ready[v.label] if v.tree is None and v.label in ready else read_values(v, table)
        for v in variables
    }


def check_factor(variable: Variable, factor: Factor, table: pd.DataFrame) -> None:
    """Refuse a text column that holds numbers: it would become one dummy per value."""
    name = variable.label
    if (
        variable.tree
        or len(factor.levels) < SHORT_SCALE
        or isinstance(table[name].dtype, pd.CategoricalDtype)
    ):
        return
    levels = pd.Series(factor.levels)
    digits = levels.str.replace(",", ".").str.replace(r"\s", "", regex=True)
    is_number = pd.to_numeric(digits, errors="coerce").notna().to_numpy()
    # Codes such as 01 or 2A, and short scales such as 0, 1, 2, 3+, are real levels.
    if levels.str.match(r"0\d|2[AB]$").any() or is_number.sum() < SHORT_SCALE:
        return
    if is_number[factor.codes].mean() < MOSTLY_NUMBERS:
        return
    if is_number.all():
        cause = f"sont du texte (« {levels.iloc[0]} »)"
    else:
        row = row_name(table.index, ~is_number[factor.codes])
        strays = quoted(levels[~is_number], limit=3)
        cause = f"sont mêlés à du texte : {strays}, dès la ligne d'indice {row}"
    raise VarselError(
        f"Les nombres de la colonne « {name} » {cause}. Convertissez-la en nombres, ou écrivez "
        f"factor({quote(name)}) si ce sont des catégories."
    )


def check_implied_factor(name: str, factor: Factor) -> None:
    """Refuse identifiers and dates that `.` swept into the model."""
    levels = factor.levels
    if len(levels) > 2 and all(_DATE.fullmatch(level) for level in levels):
        nature = "contient des dates"
    elif len(levels) > max(2, IDENTIFIER_SHARE * len(factor.codes)):
        nature = (
            f"ressemble à un identifiant ({len(levels)} valeurs pour {len(factor.codes)} lignes)"
        )
    else:
        return
    raise VarselError(
        f"La colonne « {name} » {nature} : elle donnerait un coefficient par valeur. "
        f"Retirez-la de la formule avec « . - {quote(name)} » (--exclude en ligne de commande)."
    )


def read_response(
    variable: Variable, values: Values, table: pd.DataFrame, family: Family
) -> tuple[np.ndarray, list[str]]:
    """The response as numbers, and the note that says how text was coded."""
    name = variable.label
    if isinstance(values, np.ndarray):
        return values.copy(), []  # contiguous and writable: one signature for the kernels
    if family is BINOMIAL and len(values.levels) == 2:
        note = f"Le modèle donne la probabilité que {name} vaille « {values.levels[1]} »."
        return values.codes.astype(float), [note]
    check_factor(variable, values, table)
    advice = 'Avec deux modalités, utilisez family="binomial".'
    if family is BINOMIAL:
        advice = f"Il faut deux modalités, et elle en a {len(values.levels)}."
    raise VarselError(
        f"La réponse « {name} » contient du texte (« {values.levels[values.codes[0]]} » à la "
        f"ligne d'indice {table.index[0]}). {advice}"
    )


def check_response(name: str, y: np.ndarray, rows: pd.Index, family: Family) -> None:
    if not family.is_gaussian:
        faulty = (y < 0) | (y != np.round(y)) if family is POISSON else (y != 0) & (y != 1)
        if faulty.any():
            expected = "des entiers positifs ou nuls" if family is POISSON else "des 0 et des 1"
            raise VarselError(
                f'Avec family="{family.name}", la réponse « {name} » doit contenir {expected} ; '
                f"elle vaut {y[faulty][0]:g} à la ligne d'indice {row_name(rows, faulty)}."
            )
    if y.min() == y.max():
        raise VarselError(f"La réponse « {name} » est constante : il n'y a rien à expliquer.")
