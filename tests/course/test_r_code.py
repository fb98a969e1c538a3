"""The R code that ends each lesson runs as pasted, from a student's folder."""

import subprocess

import pytest

from tests.course.checks import Lesson
from varsel_teach.classroom.workspace import prepare
from varsel_teach.exercises.sources import lesson_sources

pytestmark = pytest.mark.parametrize("source", lesson_sources(), ids=lambda path: path.stem)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cours")
    prepare(folder)
    return folder


@pytest.mark.with_r
def test_r_code_runs(source, folder):
    script = folder / f"{source.stem}.R"
    script.write_text(Lesson.of(source).r_code, "utf-8")
    done = subprocess.run(["Rscript", script], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "Warning" not in done.stderr
