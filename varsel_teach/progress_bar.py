"""The progress bar of long computations."""

import os
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

QUIET_SECONDS = 2.0
Item = TypeVar("Item")


def with_progress(
    items: Iterable[Item], label: str, total: int | None = None, delay: float = QUIET_SECONDS
) -> Iterator[Item]:
    """Yield the items, with a bar from the moment that they have taken `delay` seconds."""
    iterator = iter(items)
    started = 0.0
    for done, item in enumerate(iterator, 1):
        yield item
        started = started or time.monotonic()  # the first item may have waited for the compiler
        # In a notebook, tqdm itself ignores its TQDM_DISABLE.
        if time.monotonic() - started >= delay and not os.environ.get("TQDM_DISABLE"):
            from tqdm.auto import tqdm

            layout = "{desc} : {bar} {n}/{total}" if total else "{desc} : {n} [{elapsed}]"
            options = {"leave": False, "bar_format": layout, "mininterval": 0.5}
            yield from tqdm(iterator, label, total, initial=done, **options)
            return
