"""At the root, because nbval collects the corrigés outside tests/."""

import os

import pytest

from varsel_teach.classroom.notebooks import QUIET_ENVIRONMENT
from varsel_teach.exercises.saved import MIME_TYPE

os.environ.update(QUIET_ENVIRONMENT)


def pytest_collectstart(collector: pytest.Collector) -> None:
    if hasattr(collector, "skip_compare"):
        # The record holds the time of the answer; the verdict beside it is compared as text.
        collector.skip_compare += (MIME_TYPE,)
