"""The guides' Python examples and `varsel` commands are run, and their links followed."""

import json
import re
import shlex
from pathlib import Path
from zipfile import ZipFile

import pytest

import varsel_teach as vt
from tests.classroom.copies import answered, guide_example
from varsel_teach.classroom import lab
from varsel_teach.classroom.homework import shipped
from varsel_teach.classroom.publishing.pdf import find_browser
from varsel_teach.cli import main
from varsel_teach.data.bundled import dataset_names

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text("utf-8"), re.DOTALL)


def hand_in(source):
    with ZipFile("copies.zip", "w") as archive:
        archive.writestr(
            "A_1_assignsubmission_file/devoir.ipynb", json.dumps(answered(source, "7"))
        )
    Path("formulaire.csv").write_text("Identifiant,Note\nParticipant1,\n")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run_and_links_lead_somewhere(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    monkeypatch.setattr(lab, "launch", lambda *arguments: None)  # tests/browser starts the real one
    measures = vt.simulate(40, 2, coef=[1]).set_axis(["rendement", "pluie", "azote"], axis=1)
    measures.assign(sol=["argile", "sable"] * 20, parcelle=range(40)).to_csv(
        "mesures.csv", sep=";", decimal=",", index=False
    )
    own = guide_example(tmp_path)

    namespace = {}
    for code in blocks(page, "python"):
        exec(code, namespace)
    for command in re.findall(r"\bvarsel (.*)", "".join(blocks(page, "sh"))):
        words = shlex.split(command, comments=True)
        if words[0] == "grade":
            hand_in(own if own.name in words else shipped()["devoir1"])
        if "--pdf" not in words or find_browser():
            assert main(words) == 0, capsys.readouterr().err
    links = re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_every_function_and_data_set_is_documented():
    reference, data = (
        (ROOT / "docs" / name).read_text("utf-8") for name in ("api.md", "donnees.md")
    )
    assert [name for name in vt.__all__ if f"vt.{name}" not in reference] == []
    assert [name for name in dataset_names() if f"[{name}]" not in data] == []


def test_ci_runs_the_readme_test_command():
    (command,) = [line for line in "".join(blocks(PAGES[0], "sh")).splitlines() if " test" in line]
    assert command.partition("#")[0].strip() in (ROOT / ".ci" / "run").read_text()
