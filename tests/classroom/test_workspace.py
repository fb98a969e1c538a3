import json
import os

import pytest

from varsel_teach.classroom.workspace import UPDATES, prepare
from varsel_teach.cli import main
from varsel_teach.resources import COURSE

LESSON = "06_pas_a_pas.ipynb"


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "mon cours d'été"
    assert prepare(folder) == []
    return folder


def edit(path, version=None):
    notebook = json.loads(path.read_bytes())
    notebook["cells"][0]["source"] = "mes notes"
    notebook["metadata"]["varsel"]["version"] = version or notebook["metadata"]["varsel"]["version"]
    path.write_text(json.dumps(notebook))
    return path.read_bytes()


def test_work_is_kept_and_a_deleted_lesson_comes_back(folder):
    work = edit(folder / LESSON)
    (folder / "bienvenue.ipynb").unlink()
    assert prepare(folder) == []
    assert (folder / LESSON).read_bytes() == work
    assert (folder / "bienvenue.ipynb").exists()


def test_data_come_with_their_cards_and_are_never_overwritten(folder):
    assert "reconstruites" in (folder / "datasets" / "immuno.md").read_text("utf-8")
    (folder / "datasets" / "swiss.csv").write_text("mine")
    prepare(folder)
    assert (folder / "datasets" / "swiss.csv").read_text() == "mine"


@pytest.mark.skipif(os.name != "posix", reason="POSIX permissions")
def test_classmates_cannot_read_the_folder(folder):
    assert folder.stat().st_mode & 0o077 == 0


def test_newer_lesson_is_announced_and_put_aside(folder):
    work = edit(folder / LESSON, version="older")
    (message,) = prepare(folder)
    (update,) = (folder / UPDATES).iterdir()
    assert update.name in message
    assert update.read_bytes() == (COURSE / LESSON).read_bytes()
    more_work = edit(update)
    prepare(folder)
    assert ((folder / LESSON).read_bytes(), update.read_bytes()) == (work, more_work)


def test_damaged_notebook_is_not_overwritten(folder):
    (folder / LESSON).write_text("{tronqué")
    assert len(prepare(folder)) == 1
    assert (folder / LESSON).read_text() == "{tronqué"


def test_unusable_folder_gets_one_french_sentence(folder, capsys):
    assert main(["lab", str(folder / LESSON)]) == 1
    assert "n'est pas un dossier" in capsys.readouterr().err
    assert main(["lab", str(COURSE)]) == 1
    assert "originaux" in capsys.readouterr().err
