"""Values that carry names are matched by those names, never by position."""

import re
from collections.abc import Sequence
from typing import Any

import pandas as pd

from varsel_teach.exercises.verbal import INTERCEPTS, fold


def as_labelled(value: Any, labels: Sequence[str] = ()) -> "pd.Series[Any] | None":
    """None for plain values. Row numbers, in their order, are not names, unless they are these."""
    if isinstance(value, pd.DataFrame) and 1 in value.shape:
        value = value.iloc[:, 0] if value.shape[1] == 1 else value.iloc[0]
    if isinstance(value, dict):
        is_plain = list(value) == list(range(len(value)))
        return None if is_plain else pd.Series(list(value.values()), list(map(str, value)))
    if isinstance(value, pd.Series):
        is_plain = value.index.dtype.kind in "iu" and value.index.is_monotonic_increasing
        names = list(map(str, value.index))
        return None if is_plain and set(names) != set(labels) else value.set_axis(names)
    return None


def _name(label: str) -> str:
    return "intercept" if fold(label) in INTERCEPTS else fold(label)


def _words(label: str) -> set[str]:
    return set(map(fold, re.findall(r"[\w.]+", label)))


def _designated(given: str, labels: Sequence[str]) -> str | None:
    """ "+ IL4" and "y ~ IL12 + IL4" both designate IL4, if no other label is in them."""
    found = [label for label in labels if label == given]
    found = found or [label for label in labels if _name(label) == _name(given)]
    found = found or [label for label in labels if _words(label) <= _words(given)]
    return found[0] if len(found) == 1 else None


def in_order(values: dict[str, float], labels: Sequence[str]) -> list[float] | None:
    """None unless there is one value for each label."""
    by_label = {_designated(given, labels): value for given, value in values.items()}
    if len(values) != len(labels) or set(by_label) != set(labels):
        return None
    return [by_label[label] for label in labels]
