"""The R code that ends each lesson runs as pasted, from a student's folder."""

import re
import subprocess

import pytest

from varsel_teach.classroom import notebooks
from varsel_teach.classroom.workspace import prepare
from varsel_teach.data.bundled import artificial_nature, dataset_names
from varsel_teach.exercises.sources import lesson_sources

pytestmark = pytest.mark.parametrize("source", lesson_sources(), ids=lambda path: path.stem)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cours")
    prepare(folder)
    return folder


def r_code(source):
    text = "\n".join(cell.source for cell in notebooks.solved_notebook(source).cells)
    return "\n".join(re.findall(r"```r\n(.*?)```", text, re.DOTALL))


def test_r_code_reads_and_labels_the_data_it_uses(source, folder):
    code = r_code(source)
    used = [name for name in dataset_names() if re.search(rf"\b{name}\b", code)]
    assert used
    for name in used:
        first_use = re.search(rf"^.*\b{name}\b.*$", code, re.MULTILINE)[0]
        path = re.match(rf'{name} <- read\.csv\("(.*?)"', first_use)[1]
        assert (folder / path).is_file()
        if nature := artificial_nature(name):
            assert f"données {nature}" in first_use


@pytest.mark.with_r
def test_r_code_runs(source, folder):
    script = folder / f"{source.stem}.R"
    script.write_text(r_code(source), "utf-8")
    done = subprocess.run(["Rscript", script], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "Warning" not in done.stderr
