"""Small SVG charts for widgets: drawn in a millisecond, in the colours of the page's theme."""

from collections.abc import Sequence
from html import escape

import numpy as np
from matplotlib.ticker import MaxNLocator
from numpy.typing import ArrayLike

from varsel_teach.display.palette import BLUE, GREY

INK = "currentColor"


def span(*values: ArrayLike, margin: float = 0.06) -> tuple[float, float]:
    """Axis limits that hold every finite value."""
    flat = np.concatenate([np.ravel(part) for part in values]).astype(float)
    flat = flat[np.isfinite(flat)]
    low, high = (flat.min(), flat.max()) if len(flat) else (0.0, 1.0)
    padding = margin * (high - low) or 0.5
    return float(low - padding), float(high + padding)


class Canvas:
    """Shapes in data coordinates, without axes. Every drawing method returns the canvas."""

    margins = (0, 0, 0, 0)  # left, top, right, bottom, in pixels

    def __init__(
        self,
        x: tuple[float, float],
        y: tuple[float, float],
        description: str,
        size: tuple[int, int] = (420, 280),
    ) -> None:
        self.x_limits, self.y_limits, self.description = x, y, description
        self.width, self.height = size
        self.shapes: list[str] = []
        self.labels: list[str] = []  # drawn last, and not clipped

    def pixels(self, x: ArrayLike, y: ArrayLike) -> list[tuple[float, float]]:
        left, top, right, bottom = self.margins
        across = (np.asarray(x, float) - self.x_limits[0]) / np.diff(self.x_limits)
        up = (np.asarray(y, float) - self.y_limits[0]) / np.diff(self.y_limits)
        columns = left + across * (self.width - left - right)
        rows = self.height - bottom - up * (self.height - top - bottom)
        points = np.column_stack(np.broadcast_arrays(columns, rows))
        return [tuple(point) for point in points[np.isfinite(points).all(axis=1)].round(1).tolist()]

    def _path(self, x: ArrayLike, y: ArrayLike) -> str:
        return " ".join(f"{column:g},{row:g}" for column, row in self.pixels(x, y))

    def line(
        self,
        x: ArrayLike,
        y: ArrayLike,
        colour: str = BLUE,
        width: float = 2,
        dashed: bool = False,
        opacity: float = 1,
    ) -> "Canvas":
        dashes = ' stroke-dasharray="5 4"' * dashed
        self.shapes.append(
            f'<polyline points="{self._path(x, y)}" fill="none" stroke="{colour}" '
            f'stroke-width="{width}" opacity="{opacity:g}"{dashes}/>'
        )
        return self

    def horizontal(self, y: float, colour: str = GREY) -> "Canvas":
        return self.line(self.x_limits, y, colour, 1.3, dashed=True)

    def vertical(self, x: float, colour: str = GREY) -> "Canvas":
        return self.line(x, self.y_limits, colour, 1.3, dashed=True)

    def polygon(
        self, x: ArrayLike, y: ArrayLike, colour: str = BLUE, opacity: float = 0.25
    ) -> "Canvas":
        shape = f'<polygon points="{self._path(x, y)}" fill="{colour}" opacity="{opacity:.2g}"/>'
        self.shapes.append(shape)
        return self

    def box(
        self, x: tuple[float, float], y: tuple[float, float], colour: str = BLUE, opacity: float = 1
    ) -> "Canvas":
        return self.polygon([x[0], x[1], x[1], x[0]], [y[0], y[0], y[1], y[1]], colour, opacity)

    def points(
        self,
        x: ArrayLike,
        y: ArrayLike,
        colour: str = BLUE,
        radius: float = 3,
        hollow: bool = False,
        opacity: float = 1,
    ) -> "Canvas":
        paint = (
            f'fill="none" stroke="{colour}" stroke-width="1.5"' if hollow else f'fill="{colour}"'
        )
        dots = "".join(
            f'<circle cx="{c:g}" cy="{r:g}" r="{radius}"/>' for c, r in self.pixels(x, y)
        )
        self.shapes.append(f'<g {paint} opacity="{opacity:g}">{dots}</g>')
        return self

    def text(
        self,
        x: float,
        y: float,
        content: str,
        colour: str = INK,
        anchor: str = "middle",
        shift: tuple[float, float] = (0, 4),
        size: float = 13,
    ) -> "Canvas":
        """`anchor` is start, middle or end; `shift` is in pixels, rightwards and downwards."""
        for column, row in self.pixels(x, y):
            self.labels.append(
                f'<text x="{column + shift[0]:g}" y="{row + shift[1]:g}" fill="{colour}" '
                f'text-anchor="{anchor}" font-size="{size}">{escape(content)}</text>'
            )
        return self

    def html(self) -> str:
        left, top, right, bottom = self.margins
        width, height = self.width - left - right, self.height - top - bottom
        # The inner element clips shapes to the plotting area.
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{self.width}" height="{self.height}" '
            f'viewBox="0 0 {self.width} {self.height}" font-family="sans-serif" role="img" '
            f'aria-label="{escape(self.description)}"><svg x="{left}" y="{top}" width="{width}" '
            f'height="{height}" viewBox="{left} {top} {width} '
            f'{height}">{"".join(self.shapes)}</svg>'
            f"{''.join(self.labels)}</svg>"
        )


class Chart(Canvas):
    """A canvas with a title, axes and ticks. `x_ticks` and `y_ticks` map positions to labels."""

    margins = (58, 28, 14, 44)

    def __init__(
        self,
        x: tuple[float, float],
        y: tuple[float, float],
        title: str,
        x_label: str,
        y_label: str,
        size: tuple[int, int] = (420, 280),
        x_ticks: dict[float, str] | None = None,
        y_ticks: dict[float, str] | None = None,
    ) -> None:
        super().__init__(x, y, title, size)
        longest = max(map(len, (y_ticks or {}).values()), default=0)
        self.margins = (
            max(self.margins[0], 7 * longest + (26 if y_label else 8)),
            *self.margins[1:],
        )
        middle = (x[0] + x[1]) / 2
        self.text(middle, y[1], title, shift=(0, -11), size=14)
        self.text(middle, y[0], x_label, shift=(0, 37))
        centre = self.pixels(x[0], (y[0] + y[1]) / 2)[0][1]
        self.labels.append(
            f'<text transform="translate(13 {centre:g}) rotate(-90)" text-anchor="middle" '
            f'fill="{INK}" font-size="13">{escape(y_label)}</text>'
        )
        for position, label in (ticks(x) if x_ticks is None else x_ticks).items():
            self.text(position, y[0], label, shift=(0, 17), size=12)
        for position, label in (ticks(y) if y_ticks is None else y_ticks).items():
            self.line(x, position, GREY, 1, opacity=0.2)
            self.text(x[0], position, label, anchor="end", shift=(-5, 4), size=12)
        self.line([x[0], x[0], x[1]], [y[1], y[0], y[0]], GREY, 2)

    def legend(self, entries: Sequence[tuple[str, str]], side: str = "right") -> "Chart":
        """Coloured (label, colour) entries in a top corner."""
        right = side == "right"
        for row, (label, colour) in enumerate(entries):
            shift = (-4 if right else 8, 14 + 16 * row)
            anchor = "end" if right else "start"
            self.text(self.x_limits[right], self.y_limits[1], label, colour, anchor, shift, 12)
        return self


def ticks(limits: tuple[float, float], integer: bool = False) -> dict[float, str]:
    locator = MaxNLocator(6, steps=[1, 2, 5, 10], integer=integer, min_n_ticks=1)
    values = np.asarray(locator.tick_values(*limits)).round(12) + 0.0
    return {value: f"{value:g}" for value in values.tolist() if limits[0] <= value <= limits[1]}
