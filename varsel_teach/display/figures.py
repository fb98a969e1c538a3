"""What every figure shares: colours, a clean frame, and no global pyplot state."""

from collections.abc import Iterable
from io import BytesIO
from textwrap import fill
from typing import Any

from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from varsel_teach.display.palette import GREY, SERIES


class NotebookFigure(Figure):
    """Shows itself as the last value of a cell, even if pyplot was never imported."""

    def _repr_png_(self) -> bytes:
        image = BytesIO()
        self.savefig(image, format="png", dpi=100)
        return image.getvalue()

    def __repr__(self) -> str:
        return "<Figure>"


def literal(text: object) -> str:
    """Keep matplotlib from reading a user's $…$ as mathematics."""
    return str(text).replace("$", r"\$")


def figure(
    rows: int = 1,
    columns: int = 1,
    *,
    size: tuple[float, float] | None = None,
    notes: Iterable[str] = (),
    **options: Any,
) -> tuple[Figure, Any]:
    """Crée une figure et ses axes au style du cours, comme `plt.subplots`.

    `notes` s'écrit en petit sous la figure (par exemple « Données simulées. »).
    """
    size = size or (min(6.4 + 2.8 * (columns - 1), 10.5), 3.8 + 2.4 * (rows - 1))
    canvas = NotebookFigure(figsize=size, layout="constrained", facecolor="white")
    FigureCanvasAgg(canvas)  # libraries that measure text, such as plot_tree, need a renderer
    axes = canvas.subplots(rows, columns, **options)
    for panel in canvas.axes:
        panel.spines[["top", "right"]].set_visible(False)
        panel.set_prop_cycle(color=SERIES)
    if footer := " ".join([notes] if isinstance(notes, str) else notes):
        canvas.supxlabel(literal(fill(footer, int(size[0] * 15))), fontsize=8, color=GREY)
    return canvas, axes
