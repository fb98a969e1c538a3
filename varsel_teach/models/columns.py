"""Text columns that should not become factors: numbers, identifiers and dates."""

import re

import pandas as pd

from varsel_teach.errors import VarselError, quoted
from varsel_teach.models.factors import Factor
from varsel_teach.models.source import Source
from varsel_teach.models.variables import Variable, quote

IDENTIFIER_SHARE = 0.8  # of distinct values, above which a text column names rows
MOSTLY_NUMBERS = 0.8
SHORT_SCALE = 5
_DATE = re.compile(r"\d{1,4}[-/.]\d{1,2}[-/.]\d{2,4}([ T].*)?")


def check_factor(variable: Variable, factor: Factor, source: Source) -> None:
    """Refuse a text column that holds numbers: it would become one dummy per value."""
    name = variable.label
    if (
        variable.tree
        or sum(not level[:1].isalpha() for level in factor.levels) < SHORT_SCALE
        or isinstance(source.series(name).dtype, pd.CategoricalDtype)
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
        row = source.row_name(~is_number[factor.codes])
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
