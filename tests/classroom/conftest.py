import pytest

from tests.classroom.copies import guide_example


@pytest.fixture
def source(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return guide_example(tmp_path)
