"""Every lesson passes every check, and every check catches a fault planted in lesson 6.

nbval separately compares each corrigé with a new run.
"""

import re
import shutil
import subprocess
import sys
from dataclasses import replace

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from tests.course import checks
from tests.course.checks import Lesson
from varsel_teach.classroom import build, notebooks
from varsel_teach.exercises.sources import lesson_sources
from varsel_teach.resources import COURSE

each_lesson = pytest.mark.parametrize("source", lesson_sources(), ids=lambda path: path.stem)
CHECKS = [
    checks.anatomy,
    checks.corrige,
    checks.decimals,
    checks.r_data,
    checks.handed_out,
    checks.untouched_run,
]


@each_lesson
def test_generated_notebooks_match_the_source(source):
    assert build.stale([int(source.name[:2])]) == []


@each_lesson
@pytest.mark.parametrize("check", CHECKS)
def test_lesson(source, check):
    assert check(Lesson.of(source)) == []


@pytest.fixture
def lesson():
    return Lesson.of(*build.chosen_lessons([6]))


def rewritten(notebook, old, new):
    text = notebooks.to_text(notebook)
    assert old in text
    return nbformat.reads(text.replace(old, new), 4)


def with_output(notebook, kind, **fields):
    notebook.cells.insert(0, new_code_cell("", outputs=[new_output(kind, **fields)]))
    return notebook


@pytest.mark.parametrize(
    ("check", "part", "old", "new", "fault"),
    [
        (checks.anatomy, "corrige", "## À retenir", "## Fin", "## À retenir"),
        (checks.anatomy, "corrige", r"(\"6.3\").check", r"(\"6.3\").hint", "checked_in_order"),
        (checks.anatomy, "corrige", "### Exercice 6.3", "### Question", "stated_in_order"),
        (checks.anatomy, "corrige", r"vt.quiz(\"6\")", r"vt.quiz(\"5\")", "quiz_last"),
        (checks.anatomy, "corrige", '"slide"', '"skip"', "eight_slides"),
        (checks.corrige, "corrige", "✓ Exercice 6.3", "✗ Exercice 6.3", "all_right"),
        (checks.corrige, "corrige", '"stdout"', '"stderr"', "no_warning"),
        (checks.corrige, "corrige", '"fragment"', '"raises-exception"', "errors_count"),
        (checks.corrige, "corrige", "Objectifs", "x" * 500_000, "small"),
        (checks.decimals, "corrige", "à 53,520", "à 53,250", "53,250"),
        (checks.r_data, "corrige", "datasets/immuno.csv", "immuno.csv", "read"),
        (checks.r_data, "corrige", "données reconstruites", "", "labelled"),
        (checks.handed_out, "student", "bic = ...", "# <solution>", "no_solution"),
        (checks.handed_out, "student", "raises-exception", "fragment", "runs_on"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else None,
)
def test_a_planted_fault_is_caught(lesson, check, part, old, new, fault):
    faulty = replace(lesson, **{part: rewritten(getattr(lesson, part), old, new)})
    assert fault in check(faulty)


def test_planted_faults_outside_the_text_are_caught(lesson):
    few = replace(lesson.bank, problems=dict(list(lesson.bank.problems.items())[:5]))
    assert {"six_exercises", "linked"} <= set(checks.anatomy(replace(lesson, bank=few, welcome="")))
    with_output(lesson.corrige, "error", ename="NameError", evalue="", traceback=[])
    with_output(lesson.student, "stream", name="stdout", text="53.520")
    assert (checks.corrige(lesson), checks.handed_out(lesson)) == (["no_error"], ["no_output"])


def test_a_handout_that_fails_or_is_already_answered_is_caught(lesson):
    student = rewritten(lesson.student, "bic = ...", "bic = 1")
    student.cells.append(new_code_cell("1 / 0", metadata={"tags": [notebooks.RUNS_ON]}))
    assert checks.untouched_run(replace(lesson, student=student)) == ["no_error", "all_untried"]


def test_decimals_are_seen_between_and_inside_formulas(lesson):
    text = "$$a$$ 1,25 puis $f(1,2) = 0{,}75$ et `3,5`, $$b = 2{,}5 \\times 10^{3}$$ 9,5"
    lesson.corrige.cells = [new_markdown_cell(text)]
    assert checks.decimals(lesson) == ["1,25", "0,75", "2,5", "9,5"]


def test_lesson_6_fails_with_its_decimals_replaced(lesson):
    count = len(checks.prose_decimals(lesson))
    for cell in lesson.corrige.cells:
        if cell.cell_type == "markdown":
            cell.source = re.sub(r"(\d)(,|\{,\})(\d+)", r"\g<1>7\g<2>\g<3>", cell.source)
    assert len(checks.decimals(lesson)) >= 0.9 * count > 10


def test_a_notebook_that_left_its_source_is_caught(tmp_path, monkeypatch):
    shutil.copytree(COURSE, tmp_path / "course")
    monkeypatch.setattr(build, "COURSE", tmp_path / "course")
    (source,) = build.chosen_lessons([6])
    paths = [build.student_path(source), build.corrige_path(source)]
    for path in paths:
        path.write_text(path.read_text("utf-8").replace("Objectifs", "Buts"), "utf-8")
    assert build.stale([6]) == paths


def test_nbval_catches_a_changed_number(tmp_path):
    path = tmp_path / "corrige.ipynb"
    for printed, status in (("53.520\n", 0), ("53.521\n", 1)):
        output = new_output("stream", name="stdout", text=printed)
        cell = new_code_cell("print('53.520')", outputs=[output], execution_count=1)
        nbformat.write(new_notebook(cells=[cell]), path)
        options = ["-c", COURSE.parent / "pyproject.toml", "-n0", path]
        done = subprocess.run([sys.executable, "-m", "pytest", *options], cwd=COURSE.parent)
        assert done.returncode == status
