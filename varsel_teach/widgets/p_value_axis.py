"""A chart with one row per name, along a logarithmic axis of p-values."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from varsel_teach.display.svg import Chart

LOWEST_POWER = -5  # smaller p-values are drawn on the chart's edge


def abscissa(p_values: Any) -> Any:
    return np.log10(np.maximum(p_values, 10.0**LOWEST_POWER))


def p_value_rows(
    names: Sequence[str], heading: str, size: tuple[int, int], marks: Mapping[float, str]
) -> Chart:
    """`marks` label p-values, besides the two ends of the axis."""
    inner = {abscissa(p_value): text for p_value, text in marks.items()}
    return Chart(
        (LOWEST_POWER - 0.3, 0.3),
        (len(names) - 0.4, -0.6),
        heading,
        "p-valeur (échelle logarithmique)",
        "",
        size,
        {LOWEST_POWER: "≤ 1e-5", **inner, 0: "1"},
        dict(enumerate(names)),
    )
