"""The views of selection frequencies."""

from typing import TYPE_CHECKING

from varsel_teach.display.document import Document, Paragraph, notes, title
from varsel_teach.display.palette import BLUE, GREY, ORANGE
from varsel_teach.display.tables import Table, model_name
from varsel_teach.errors import counted
from varsel_teach.selection.resampling import DEFAULT_THRESHOLD, SelectionFrequency

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MAX_TERMS_SHOWN = 20
_SCHEMES = {
    "step": "Sélection pas à pas sur {} échantillons bootstrap",
    "lasso": "Lasso sur {} échantillons bootstrap",
    "stability": "Sélection par stabilité sur {} moitiés de l'échantillon",
}


def heading(result: SelectionFrequency) -> str:
    return _SCHEMES[result.method].format(len(result.selections))


def summary(result: SelectionFrequency) -> Document:
    terms, share = result.models.iloc[0]
    hidden = len(result.frequencies) > MAX_TERMS_SHOWN
    return Document(
        title(heading(result)),
        Table(result.frequencies.head(MAX_TERMS_SHOWN).to_frame(), index="Terme"),
        Paragraph(
            f"{counted(len(result.models), 'modèle différent')}. Le plus fréquent "
            f"({share:.3f}) : {model_name(terms)}"
        ),
        *notes(["Les autres termes sont dans .frequencies."] * hidden + list(result.notes)),
    )


def draw(result: SelectionFrequency, threshold: float = DEFAULT_THRESHOLD) -> "Figure":
    from varsel_teach.display.figures import figure, literal

    shown, stable = result.frequencies.head(MAX_TERMS_SHOWN), result.stable(threshold)
    canvas, axes = figure(size=(6.6, 1.6 + 0.18 * len(shown)), notes=result.notes)
    colours = [BLUE if term in stable else GREY for term in shown.index]
    axes.barh([literal(term) for term in shown.index], shown.to_numpy(), color=colours)
    axes.axvline(threshold, color=ORANGE, linestyle="--")
    axes.set(xlim=(0, 1), ylim=(len(shown) - 0.4, -0.6), xlabel="Fréquence de sélection")
    axes.set_title(heading(result), fontsize=11)
    return canvas
