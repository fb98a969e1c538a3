"""The data sets that ship with the course, and their cards."""

import pandas as pd

from varsel_teach.errors import require_choice
from varsel_teach.resources import DATASETS

LABEL_BY_NATURE = {
    "reconstruites": "Données reconstruites : les lignes ne sont pas de vraies mesures.",
    "simulées": "Données simulées.",
}


def dataset_names() -> list[str]:
    return sorted(path.stem for path in DATASETS.glob("*.csv"))


def card_text(name: str) -> str:
    name = require_choice("Le nom du jeu de données", name, dataset_names())
    return (DATASETS / f"{name}.md").read_text(encoding="utf-8")


def artificial_nature(name: str) -> str | None:
    """What the card says of data that are not real."""
    card = card_text(name)
    return next((nature for nature in LABEL_BY_NATURE if f"**Données {nature}.**" in card), None)


class Card(str):
    """Une fiche en Markdown, mise en forme dans un notebook."""

    def _repr_markdown_(self) -> str:
        return "###" + self


def data_card(name: str) -> Card:
    """Renvoie la fiche d'un jeu de données : colonnes, unités, origine et licence."""
    return Card(card_text(name))


def load_data(name: str) -> pd.DataFrame:
    """Charge un jeu de données du cours, par exemple `load_data("immuno")`.

    `data_card(name)` en donne la fiche. Les résultats calculés sur des données reconstruites
    ou simulées le rappellent quand ils s'affichent.
    """
    name = require_choice("Le nom du jeu de données", name, dataset_names())
    table = pd.read_csv(DATASETS / f"{name}.csv").copy()  # one block, not one per column
    if nature := artificial_nature(name):
        table.attrs["label"] = LABEL_BY_NATURE[nature]
    return table
