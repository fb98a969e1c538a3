import os

import pytest

from tests.browser.support import CHROMIUM, chromium


@pytest.fixture(scope="module")
def browser():
    if CHROMIUM is None:
        assert not os.environ.get("VARSEL_REQUIRE_BROWSER"), "Chromium is missing"
        pytest.skip("no Chromium on PATH")
    with chromium() as launched:
        yield launched
