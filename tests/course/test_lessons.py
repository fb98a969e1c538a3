"""What every lesson owes its reader. nbval separately compares each corrigé with a new run."""

import json
import re

import nbformat
import pytest

from varsel_teach.classroom import build, notebooks
from varsel_teach.exercises.bank import load_bank
from varsel_teach.exercises.saved import MIME_TYPE
from varsel_teach.exercises.sources import checked_exercises, lesson_sources, tags
from varsel_teach.resources import SOURCES

pytestmark = pytest.mark.parametrize("source", lesson_sources(), ids=lambda path: path.stem)
CONVENTIONAL = {"0.05", "0.01", "0.001", "0.1", "0.10", "0.5", "0.95", "1.96"}


def bank_of(source):
    return load_bank(source.name[:2])


def corrige(source):
    return nbformat.read(build.corrige_path(source), 4)


def outputs(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


def printed(notebook):
    texts = [o.get("text") or o.get("data", {}).get("text/plain", "") for o in outputs(notebook)]
    return "\n".join(texts)


def prose(notebook):
    return "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")


def test_generated_notebooks_match_the_source(source):
    assert build.stale([int(source.name[:2])]) == []


def test_anatomy(source):
    notebook, bank = corrige(source), bank_of(source)
    text = prose(notebook)
    for part in ("Objectifs", "Prérequis", "Durée", "## À retenir", "## L'équivalent en R", "```r"):
        assert part in text
    checked = [name for cell in notebook.cells for name in checked_exercises(cell.source)]
    assert list(dict.fromkeys(checked)) == list(bank.problems)
    assert re.findall(r"### Exercice (\d+\.\d+)", text) == list(bank.problems)
    assert len(bank.problems) >= (3 if source.name.startswith("00") else 6)
    assert notebook.cells[-1].source == f'vt.quiz("{int(source.name[:2])}")'
    assert sum("slide" in tags(cell) for cell in notebook.cells) >= 8
    assert f"({source.stem}.ipynb)" in (SOURCES / "bienvenue.py").read_text("utf-8")


def test_corrige_passes_every_exercise_without_warnings(source):
    notebook = corrige(source)
    assert set(re.findall(r"✓ Exercice (\d+\.\d+)", printed(notebook))) == set(
        bank_of(source).problems
    )
    assert [output.text for output in outputs(notebook) if output.get("name") == "stderr"] == []
    assert build.corrige_path(source).stat().st_size < 500_000


def test_decimal_numbers_in_the_prose_are_printed_by_the_notebook(source):
    notebook = corrige(source)
    code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
    widgets = [output.get("data", {}).get("text/html", "") for output in outputs(notebook)]
    shown = printed(notebook) + code + re.sub(r"<style>.*?</style>|<.*?>", " ", "".join(widgets))
    values = {float(text) for text in re.findall(r"\d+\.?\d*(?:e[-+]\d+)?", shown)}
    text = re.sub(r"```.*?```|`.*?`", "", prose(notebook), flags=re.DOTALL)
    # Inside formulas, only the {,} of a decimal comma counts.
    text = re.sub(r"\$[^$]+\$", lambda math: math[0].replace("{,}", "§").replace(",", ";"), text)
    unsupported = []
    for whole, decimals, scaled in re.findall(r"(\d+)[,§](\d+)(\s*\\times)?", text):
        number, slack = float(f"{whole}.{decimals}"), 0.51 * 10 ** -len(decimals)
        scales = [10**power for power in range(-12, 60)] if scaled else (1, 100)
        found = any(abs(value * scale - number) <= slack for value in values for scale in scales)
        if not found and f"{whole}.{decimals}" not in CONVENTIONAL:
            unsupported.append(f"{whole},{decimals}")
    assert unsupported == []


def test_student_notebook_runs_untouched_and_every_blank_reads_as_untried(source):
    notebook = nbformat.read(build.student_path(source), 4)
    assert outputs(notebook) == []
    assert "<solution>" not in json.dumps(notebook)
    records = [
        o["data"][MIME_TYPE]
        for o in outputs(notebooks.execute(notebook))
        if MIME_TYPE in o.get("data", {})
    ]
    statuses = {record["exercise"]: record["status"] for record in records if "exercise" in record}
    assert statuses == dict.fromkeys(bank_of(source).problems, "untried")
