"""Upload one's own file. The choice is kept on disk, so that it outlives the kernel."""

from pathlib import Path, PureWindowsPath
from typing import Any

import ipywidgets as widgets
import pandas as pd
from pandas.api import types

from varsel_teach.data.bundled import load_data
from varsel_teach.data.reading import read_table
from varsel_teach.display.document import Document, Paragraph, notes, title
from varsel_teach.display.tables import Table
from varsel_teach.errors import VarselError, counted
from varsel_teach.widgets.base import Explorer, menu, row
from varsel_teach.writing import write_file

CHOICE_FILE = ".choix"  # holds the chosen file's name
EXAMPLE = ""  # the one name that no file can have
MAX_DESCRIBED = 60
PREVIEW_ROWS = 5
PREVIEW_COLUMNS = 15
LABEL = "Déposer un fichier"
# ipywidgets appends a count of files to the button's text, with no option to leave it out. So that
# text is hidden, and the label redrawn; the second `content` keeps it from being read aloud twice.
BUTTON_STYLE = (
    "<style>.jupyter-button.vt-upload{font-size:0}"
    f'.vt-upload::before{{content:"{LABEL}";content:"{LABEL}"/"";'
    "font-size:var(--jp-widgets-font-size,13px);display:block}</style>"
)


def _kind(column: pd.Series) -> str:
    if types.infer_dtype(column) == "boolean":
        return "vrai ou faux"
    return "nombre" if types.is_numeric_dtype(column) else "texte"


def _as_read(value: Any) -> str:
    """Unrounded, so that it can be checked against the spreadsheet."""
    return "NA" if pd.isna(value) else f"{value:.12g}" if isinstance(value, float) else str(value)


def _overview(table: pd.DataFrame) -> str:
    described = table.iloc[:, :MAX_DESCRIBED]
    columns = pd.DataFrame(
        {
            "Type": [_kind(column) for _, column in described.items()],
            "Manquantes": described.isna().sum(),
            "Valeurs distinctes": described.nunique(),
        }
    )
    preview = table.iloc[:PREVIEW_ROWS, :PREVIEW_COLUMNS].map(_as_read)

    def panel(heading: str, content: Table, limit: int) -> str:
        cut = [f"Seules les {limit} premières colonnes sont montrées."] * (table.shape[1] > limit)
        return Document(title(heading), content, *notes(cut)).body()

    own_names = {str(name): str(name) for name in preview}  # a column named "size" stays so
    return row(
        panel("Colonnes", Table(columns, index="Nom"), MAX_DESCRIBED),
        panel("Premières lignes", Table(preview, headers=own_names), PREVIEW_COLUMNS),
    )


class FileUpload(Explorer):
    """Dépose votre fichier dans le dossier `donnees`, le lit, et s'en souvient.

    `read()` renvoie le tableau. `example` est le jeu du cours qui sert tant que rien n'est déposé.
    Les autres arguments (sheet, decimal, na_values…) sont ceux de `read_table`.
    """

    title = LABEL

    def __init__(
        self, example: str = "ozone", folder: str | Path = "donnees", **reading: Any
    ) -> None:
        super().__init__()
        self.example, self.folder, self.reading = example, Path(folder).absolute(), reading
        self._failure = ""
        self.uploader = widgets.FileUpload(
            description=LABEL,
            tooltip="CSV, TSV, TXT, DAT, xlsx, xls ou ods",
            layout={"width": "auto"},
        )
        self.uploader.add_class("vt-upload")
        chosen = self._remembered()
        self.choice = menu("Données analysées", self._options(chosen), chosen)
        self.uploader.observe(self._receive, "value")
        self.choice.observe(self._choose, "value")
        style = widgets.HTML(BUTTON_STYLE, layout={"display": "none"})
        self.assemble([self.uploader, self.choice], below=[style])

    def _files(self) -> list[str]:
        # Spreadsheets leave lock files, named .~lock… or ~$…, beside an open file.
        paths = (path for path in self.folder.glob("*") if not path.name.startswith((".", "~$")))
        return sorted(path.name for path in paths if path.is_file())

    def _remembered(self) -> str | None:
        """None when several files are there and nothing says which one to take."""
        if (record := self.folder / CHOICE_FILE).is_file():
            return record.read_text("utf-8", errors="replace")
        files = self._files() or [EXAMPLE]
        return files[0] if len(files) == 1 else None

    def _options(self, chosen: str | None) -> dict[str, str]:
        # A chosen file that has vanished stays listed: reading it must fail, not fall back.
        names = filter(None, [*self._files(), chosen])
        return {f"Exemple du cours ({self.example})": EXAMPLE} | {name: name for name in names}

    def _choose(self, _: object = None) -> None:
        self._failure = ""
        try:
            write_file(self.folder / CHOICE_FILE, self.choice.value or EXAMPLE)
        except OSError:
            self._fail("votre choix")

    def _fail(self, what: str) -> None:
        self._failure = (
            f"Impossible d'enregistrer {what} dans le dossier « {self.folder.name} » : vérifiez "
            "que vous pouvez y écrire, et qu'aucun tableur ne tient le fichier ouvert."
        )

    def _receive(self, _: object) -> None:
        if not self.uploader.value:
            return
        file = self.uploader.value[0]
        # A Windows path splits on both kinds of slash.
        name = PureWindowsPath(file["name"]).name.lstrip(".") or "sans_nom"
        with self.batch():
            self.uploader.value = ()  # or the same file, sent again, would be no change
            try:
                write_file(self.folder / name, bytes(file["content"]), keep=True)
            except OSError:
                self._fail(f"« {name} »")
                return
            self.choice.options = list(self._options(name).items())
            self.choice.value = name
            self._choose()

    @property
    def is_example(self) -> bool:
        """Vrai si le tableau est l'exemple du cours."""
        return bool(self.choice.value == EXAMPLE)

    @property
    def source(self) -> str:
        """D'où vient le tableau, en toutes lettres."""
        if self.is_example:
            return f"Exemple du cours « {self.example} » (ce ne sont pas vos données)"
        return f"Votre fichier « {self.folder.name}/{self.choice.value} »"

    def read(self) -> pd.DataFrame:
        """Lit les données choisies. Un fichier illisible donne une erreur, jamais l'exemple."""
        if self._failure:
            raise VarselError(self._failure)
        if self.choice.value is None:
            raise VarselError(
                f"Le dossier « {self.folder.name} » contient plusieurs fichiers : choisissez le "
                "vôtre dans le menu « Données analysées »."
            )
        if self.is_example:
            return load_data(self.example)
        try:
            return read_table(self.folder / self.choice.value, **self.reading)
        except OSError:
            raise VarselError(
                f"Impossible d'ouvrir « {self.choice.value} » : fermez-le dans votre tableur, et "
                "vérifiez que vous avez le droit de le lire."
            ) from None

    def view(self) -> str:
        try:
            table = self.read()
        except VarselError as error:
            advice = (
                "Si le message demande un argument, ajoutez-le dans cette cellule, par exemple "
                'FileUpload(decimal=","), et exécutez-la : inutile de redéposer le fichier.'
            )
            return Document(Paragraph(str(error), "box wrong"), *notes([advice])).body()
        shape = (
            f"{self.source} : {counted(len(table), 'ligne')}, "
            f"{counted(table.shape[1], 'colonne')}, "
            f"{counted(int(table.isna().sum().sum()), 'valeur manquante')}."
        )
        remarks = [table.attrs["label"]] if "label" in table.attrs else []
        remarks.append("Après tout changement ici, exécutez à nouveau les cellules suivantes.")
        heading = Paragraph(shape, "box" if self.is_example else "box right")
        return Document(heading, *notes(remarks)).body() + _overview(table)
