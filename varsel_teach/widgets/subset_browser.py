"""An exhaustive search seen by size: every stored model, the best of a size, the best of all."""

import pandas as pd

from varsel_teach.display.document import Paragraph, title
from varsel_teach.display.palette import BLUE, GREEN, GREY, ORANGE
from varsel_teach.display.subsets import defined_scales, headers, ranked, require_scale, with_winner
from varsel_teach.display.svg import Chart, span, ticks
from varsel_teach.display.tables import Table, format_column, model_name
from varsel_teach.errors import VarselError, counted
from varsel_teach.selection.subsets import SCALES, Subsets
from varsel_teach.widgets.base import Explorer, checkbox, chips, menu, row, scale

MAX_MODELS_LISTED = 5
MAX_POINTS_PER_SIZE = 150
MAX_CHIPS = 30
MAX_SIZES_BESIDE_LISTING = 10


class SubsetBrowser(Explorer):
    """Les modèles d'une recherche exhaustive : leur critère selon leur taille.

    `criterion` est le critère affiché d'abord : rss, r2, adj_r2, cp, aic ou bic.
    """

    title = "Les meilleurs modèles, taille par taille"

    def __init__(self, subsets: Subsets, criterion: str = "bic") -> None:
        if not isinstance(subsets, Subsets):
            raise VarselError(
                "SubsetBrowser attend le résultat de vt.regsubsets, "
                f"et non un {type(subsets).__name__}."
            )
        criterion = require_scale(subsets, criterion)
        super().__init__()
        self.subsets, self.notes = subsets, subsets.notes
        self._with_listing, self._headers = True, headers(subsets)
        self._deviance = subsets.design.family.deviance_column
        criteria = {self._headers[name]: name for name in defined_scales(subsets)}
        sizes = {str(size): size for size in subsets.table_with_null["size"].tolist()}
        self._narrow = len(sizes) <= MAX_SIZES_BESIDE_LISTING
        self.criterion = menu("Critère", criteria, criterion)
        self.size = scale("Taille", sizes, len(subsets.best(criterion)))
        self.zoom = checkbox("Zoom sur les meilleurs")
        self.assemble([self.criterion, self.size, self.zoom])

    def _chart(self, models: pd.DataFrame) -> str:
        name, size = self.criterion.value, self.size.value
        leaders = models.drop_duplicates("size")
        chosen = leaders.loc[leaders["size"] == size, name]
        cloud = models.groupby("size").head(MAX_POINTS_PER_SIZE)
        heights = span(cloud[name])
        if self.zoom.value:
            heights = span(leaders[name].head(len(leaders) // 2 + 1), chosen, margin=0.12)
        sizes = -0.5, leaders["size"].max() + 0.5
        direction = "minimiser" if SCALES[name] > 0 else "maximiser"
        chart = Chart(
            sizes,
            heights,
            f"{self._headers[name]} : à {direction}",
            "Taille (nombre de termes)",
            "",  # the title names it, and a large SCR needs the whole margin
            (400 if self._narrow else 620, 270),
            ticks(sizes, integer=True),
        )
        chart.box((size - 0.4, size + 0.4), heights, ORANGE, 0.12)
        chart.points(cloud["size"], cloud[name], GREY, 3, opacity=0.6)
        frontier = leaders.sort_values("size")
        chart.line(frontier["size"], frontier[name], BLUE)
        chart.points(frontier["size"], frontier[name], BLUE, 3.5)
        chart.points(size, chosen, ORANGE, 5.5)
        winner = models.iloc[0]
        chart.horizontal(winner[name], GREEN)
        return chart.points(winner["size"], winner[name], GREEN, 9, hollow=True).html()

    def _listing(self, rivals: pd.DataFrame) -> str:
        columns = list(dict.fromkeys(["terms", self._deviance, self.criterion.value]))
        shown = rivals[columns].head(MAX_MODELS_LISTED)
        caption = f"Taille {self.size.value} : {counted(len(rivals), 'modèle conservé')}"
        if len(shown) < len(rivals):
            caption += f", dont voici les {len(shown)} meilleurs"
        table = Table(shown, index=None, marks={0: "current"}, headers=self._headers)
        return Paragraph(f"{caption}.", "note").html() + table.html()

    def view(self) -> str:
        name, size = self.criterion.value, self.size.value
        models = ranked(with_winner(self.subsets, name), name)
        rivals = models[models["size"] == size]
        winner, leader = models.iloc[0], rivals.iloc[0]
        # Formatted with the listed rivals, so that a value has the same decimals everywhere.
        values = pd.Series([winner[name], *rivals[name].head(MAX_MODELS_LISTED)])
        best, value, *_ = format_column(name, values)
        labels = self.subsets.design.formula.labels
        terms = chips(labels if len(labels) <= MAX_CHIPS else leader["terms"], leader["terms"])
        verdict = (
            f"Meilleur de tous (cercle vert) : {model_name(winner['terms'])}, "
            f"de taille {winner['size']} ; {self._headers[name]} = {best}."
        )
        return (
            title(
                f"Meilleur de taille {size} (point orange) · {self._headers[name]} = {value}"
            ).html()
            + f"<p>{terms}</p>"
            + row(self._chart(models), self._listing(rivals) if self._with_listing else "")
            + Paragraph(verdict, "box right").html()
        )

    def frames(self) -> list[tuple[str, str]]:
        # Under a wide chart, the listing would run off a slide.
        with self.batch():
            self._with_listing = self._narrow
            try:
                return super().frames()
            finally:
                self._with_listing = True

    def presets(self) -> dict[str, dict[object, object]]:
        first = self.criterion.value
        names = dict.fromkeys(
            [first, *(n for n in defined_scales(self.subsets) if n != self._deviance)]
        )
        return {
            self._headers[name]: {self.criterion: name, self.size: len(self.subsets.best(name))}
            for name in names
        }
