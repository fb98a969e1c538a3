"""The views of a stepwise search."""

from typing import TYPE_CHECKING

from varsel_teach.display.trace import details, summary
from varsel_teach.errors import require_choice
from varsel_teach.selection.path import StepPath

if TYPE_CHECKING:
    from matplotlib.figure import Figure

__all__ = ["details", "draw", "summary"]


def draw(path: StepPath, kind: str = "criterion") -> "Figure":
    from varsel_teach.display.path_plots import PLOTS

    return PLOTS[require_choice("Le type de graphique", kind, PLOTS)](path)
