import json
import os
import shutil
from pathlib import Path
from zipfile import ZipFile

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

import varsel_teach as vt
from tests.classroom.copies import snapshot
from varsel_teach.classroom.workspace import prepare
from varsel_teach.cli import main
from varsel_teach.exercises.saved import MIME_TYPE
from varsel_teach.resources import COURSE, DATASETS

LESSON = "06_pas_a_pas.ipynb"
each_release = pytest.mark.parametrize("release", ["0.1", "0.2"])


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "mon cours d'été"
    assert prepare(folder) == []
    return folder


def downgrade(folder, release):
    with ZipFile(Path(__file__).parent / "saved" / "lessons.zip") as archive:
        for name in archive.namelist():
            if name.startswith(release):
                (folder / Path(name).name).write_bytes(archive.read(name))


def work(path, answer="bic = 12"):
    """Answer 6.2, and add a note and a trial after it."""
    notebook = nbformat.read(path, 4)
    rank, cell = next((r, c) for r, c in enumerate(notebook.cells) if '"6.2").check' in c.source)
    cell.source = cell.source.replace("bic = ...", answer)
    notebook.cells[rank + 1 : rank + 1] = [new_markdown_cell("Ma note"), new_code_cell("essai = 1")]
    nbformat.write(notebook, path)
    return path.read_bytes()


def sources(path):
    notebook = nbformat.read(path, 4)
    nbformat.validate(notebook)
    return [cell.source for cell in notebook.cells]


def revised(folder, stem="06"):
    (path,) = folder.glob(f"{stem}*_revision_*.ipynb")
    return path


def test_work_is_kept_and_a_deleted_lesson_comes_back(folder):
    content = work(folder / LESSON)
    (folder / "bienvenue.ipynb").unlink()
    assert prepare(folder) == []
    assert (folder / LESSON).read_bytes() == content
    assert (folder / "bienvenue.ipynb").exists()


def test_data_come_with_their_cards_and_are_never_overwritten(folder):
    assert "reconstruites" in (folder / "datasets" / "immuno.md").read_text("utf-8")
    (folder / "datasets" / "swiss.csv").write_text("mine")
    prepare(folder)
    assert (folder / "datasets" / "swiss.csv").read_text() == "mine"


@pytest.mark.skipif(os.name != "posix", reason="POSIX permissions")
def test_classmates_cannot_read_the_folder(folder):
    assert folder.stat().st_mode & 0o077 == 0


@each_release
def test_untouched_lessons_are_replaced_and_their_quiz_is_kept(folder, release):
    downgrade(folder, release)
    notebook = nbformat.read(folder / LESSON, 4)
    record = {"format": 1, "time": "2027", "quiz": "6", "answered": 5, "score": 4, "total": 5}
    notebook.cells[-1].outputs = [new_output("display_data", {MIME_TYPE: record})]
    notebook.cells.append(new_code_cell(""))  # Shift + Enter on the last cell
    nbformat.write(notebook, folder / LESSON)
    assert prepare(folder) == ["Mise à jour : 4 notebooks remplacés, sans rien perdre."]
    assert prepare(folder) == []
    assert all(p.read_bytes() == (COURSE / p.name).read_bytes() for p in folder.glob("*.ipynb"))
    assert vt.progress(folder).lessons[6].quiz == "4 sur 5"


@each_release
def test_answers_and_added_cells_are_carried_into_the_revised_lesson(folder, release):
    downgrade(folder, release)
    content = work(folder / LESSON)
    assert revised_name(prepare(folder)[1]) == revised(folder).name
    assert (folder / LESSON).read_bytes() == content
    shutil.copy(COURSE / LESSON, expected := folder.with_name("expected.ipynb"))
    work(expected)
    assert sources(revised(folder)) == sources(expected)
    assert vt.progress(folder).lessons[6].file == revised(folder).name
    before = snapshot(folder)
    assert prepare(folder) == []
    assert snapshot(folder) == before


def revised_name(message):
    return next(word for word in message.split() if "_revision_" in word)


def test_the_latest_answer_wins_when_work_went_on_in_an_earlier_offer(folder):
    downgrade(folder, "0.2")
    (folder / "nouvelles_versions").mkdir()
    offer = (folder / LESSON).rename(folder / "nouvelles_versions" / "06_pas_a_pas_abc123.ipynb")
    downgrade(folder, "0.1")
    work(folder / LESSON, "bic = 1")
    os.utime(folder / LESSON, (0, 0))
    work(offer, "bic = 2")
    prepare(folder)
    cells = sources(revised(folder))
    answers = [
        line for cell in cells for line in cell.splitlines() if line in ("bic = 1", "bic = 2")
    ]
    assert (answers, cells.count("Ma note")) == (["bic = 2", "bic = 1"], 1)


def test_the_answer_to_a_revised_exercise_follows_its_new_blank(folder):
    notebook = nbformat.read(folder / LESSON, 4)
    notebook.metadata.varsel = {"revision": "older"}
    rank = next(r for r, cell in enumerate(notebook.cells) if '"6.2").check' in cell.source)
    notebook.cells[rank] |= {"source": 'vt.exercise("6.2").check(12)', "metadata": {"varsel": "x"}}
    nbformat.write(notebook, folder / LESSON)
    prepare(folder)
    blank, note, answer = sources(revised(folder))[rank : rank + 3]
    assert ("bic = ..." in blank, "révisée" in note, answer[-4:]) == (True, True, "(12)")


def test_a_damaged_notebook_is_called_so_kept_and_rebuilt_from_its_checkpoint(folder):
    content = work(folder / LESSON)
    (folder / ".ipynb_checkpoints").mkdir()
    (folder / ".ipynb_checkpoints" / "06_pas_a_pas-checkpoint.ipynb").write_bytes(content)
    (folder / LESSON).write_bytes(content[:-5000])
    (message,) = prepare(folder)
    assert "abîmé" in message
    assert (folder / LESSON).read_bytes() == content[:-5000]
    assert "Ma note" in sources(revised(folder))
    assert prepare(folder) == []


def test_what_a_full_disk_cut_short_is_copied_again(folder):
    pairs = {
        folder / LESSON: COURSE / LESSON,
        folder / "datasets/swiss.csv": DATASETS / "swiss.csv",
    }
    for copy, original in pairs.items():
        copy.write_bytes(original.read_bytes()[:1000])
    assert ["tronqué" in message for message in prepare(folder)] == [True]
    assert all(copy.read_bytes() == original.read_bytes() for copy, original in pairs.items())


def test_unusable_folder_gets_one_french_sentence(folder, capsys):
    assert main(["lab", str(folder / LESSON)]) == 1
    assert "n'est pas un dossier" in capsys.readouterr().err
    assert main(["lab", str(COURSE)]) == 1
    assert "originaux" in capsys.readouterr().err


def solve(folder, monkeypatch, name, answer):
    monkeypatch.chdir(folder)
    assert vt.exercise(name).check(answer)


def test_work_travels_in_one_file_and_overwrites_nothing(folder, tmp_path, monkeypatch):
    home, archive = tmp_path / "maison", str(tmp_path / "travail.zip")
    prepare(home)
    solve(folder, monkeypatch, "6.3", "Examination")
    solve(home, monkeypatch, "0.1", 3**7)
    mine, theirs = work(folder / LESSON, "bic = 1"), work(home / LESSON, "bic = 2")
    (folder / "donnees").mkdir()
    (folder / "donnees" / "blé.csv").write_text("x\n1\n")
    (folder / ".secret").write_text("x")
    vt.export_work(folder=folder)
    assert main(["export", str(folder), "-o", archive]) == 0
    names = {"varsel.json", "journal.jsonl", LESSON, "donnees/blé.csv"}
    assert set(ZipFile(archive).namelist()) == names

    assert main(["import", archive, str(home)]) == 0
    assert (home / LESSON).read_bytes() == theirs
    assert (home / "06_pas_a_pas.import-1.ipynb").read_bytes() == mine
    assert (home / "donnees" / "blé.csv").read_text() == "x\n1\n"
    done = [lesson.total - len(lesson.remaining) for lesson in vt.progress(home).lessons]
    assert (done[0], done[6], sum(done)) == (1, 1, 2)
    before = snapshot(home)
    vt.import_work(archive)
    assert snapshot(home) == before

    for new in (tmp_path / "neuf", tmp_path / "déjà ouvert"):
        if "ouvert" in new.name:
            prepare(new)
        assert main(["import", archive, str(new)]) == 0
        assert (prepare(new), (new / LESSON).read_bytes()) == ([], mine)


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"a.txt": ""}, "ne vient pas de varsel export"),
        ({"varsel.json": json.dumps({"format": 2})}, "plus récente"),
        ({"varsel.json": json.dumps({"format": 1}), "a": "", "../b": ""}, "sort du dossier"),
        ({"varsel.json": json.dumps({"format": 1}), "/b": ""}, "sort du dossier"),
    ],
)
def test_a_foreign_archive_changes_nothing(folder, tmp_path, capsys, files, message):
    with ZipFile(tmp_path / "x.zip", "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    before = snapshot(tmp_path)
    assert main(["import", str(tmp_path / "x.zip"), str(folder)]) == 1
    assert message in capsys.readouterr().err
    assert snapshot(tmp_path) == before


def test_starting_a_lesson_again_keeps_the_old_notebook_and_the_other_lessons(folder, monkeypatch):
    solve(folder, monkeypatch, "0.1", 3**7)
    notebook = nbformat.read(folder / LESSON, 4)
    record = vt.exercise("6.3").check("Examination").record
    notebook.cells[-1].outputs = [new_output("display_data", {MIME_TYPE: record})]
    nbformat.write(notebook, folder / LESSON)
    content = work(folder / LESSON)
    assert main(["reset", "6", str(folder)]) == 0
    assert (folder / "06_pas_a_pas.ancien-1.ipynb").read_bytes() == content
    assert (folder / LESSON).read_bytes() == (COURSE / LESSON).read_bytes()
    lessons = vt.progress().lessons
    assert (lessons[0].done, lessons[6].done) == ("1 sur 6", "0 sur 10")
    solve(folder, monkeypatch, "6.3", "Examination")
    assert vt.progress().lessons[6].done == "1 sur 10"
    with pytest.raises(vt.VarselError, match="pas de leçon 99"):
        vt.reset_lesson(99)


def cut(path, length):
    (path.parent / ".ipynb_checkpoints").mkdir(exist_ok=True)
    shutil.copy(path, path.parent / ".ipynb_checkpoints" / f"{path.stem}-checkpoint.ipynb")
    path.write_bytes(path.read_bytes()[:length])


def retype(path, old, new):
    text = path.read_text("utf-8")
    assert old in text
    path.write_text(text.replace(old, new), "utf-8")


def test_an_emptied_lesson_or_a_damaged_revision_comes_back_from_its_checkpoint(folder):
    work(folder / LESSON)
    cut(folder / LESSON, 0)
    assert "tronqué" in prepare(folder)[0]
    assert "Ma note" in sources(folder / LESSON)
    downgrade(folder, "0.2")
    work(folder / LESSON)
    prepare(folder)
    retype(offer := revised(folder), "Ma note", "Ma note revue")
    cut(offer, 5000)
    assert [f"{offer.name} était abîmé" in message for message in prepare(folder)] == [True]
    assert [cell for cell in sources(offer) if "Ma note" in cell] == ["Ma note revue"]


def test_a_second_upgrade_does_not_bring_back_what_was_corrected(folder):
    downgrade(folder, "0.2")
    work(folder / LESSON, "bic = 1")
    prepare(folder)
    first = revised(folder).rename(folder / "06_pas_a_pas_revision_000000.ipynb")
    assert prepare(folder) == []  # not offered twice
    retype(first, "bic = 1", "bic = 2")
    retype(first, "essai = 1", "essai = 2")
    (folder / LESSON).touch()
    assert vt.progress(folder).lessons[6].file == first.name
    (folder / ".revisions").unlink()
    prepare(folder)
    (second,) = set(folder.glob("06*_revision_*")) - {first}
    assert sources(second) == sources(first)


def test_an_answer_that_was_cut_and_pasted_takes_its_exercises_place(folder):
    downgrade(folder, "0.2")
    work(folder / LESSON)
    notebook = nbformat.read(folder / LESSON, 4)
    next(cell for cell in notebook.cells if "bic = 12" in cell.source).id = "pasted"
    nbformat.write(notebook, folder / LESSON)
    prepare(folder)
    assert ["bic = 12" in c for c in sources(revised(folder)) if '"6.2").check' in c] == [True]


def test_going_back_and_forth_keeps_one_notebook_and_spares_work_from_a_reset(
    folder, tmp_path, monkeypatch
):
    prepare(home := tmp_path / "maison")
    solve(folder, monkeypatch, "6.3", "Examination")
    vt.reset_lesson(6, home)
    for rank, (here, there) in enumerate([(home, folder), (folder, home)] * 2):
        notebook = nbformat.read(here / LESSON, 4)
        notebook.cells.append(new_code_cell(f"essai = {rank}"))
        nbformat.write(notebook, here / LESSON)
        vt.export_work(tmp_path / "x.zip", here)
        vt.import_work(tmp_path / "x.zip", there)
    for place in (home, folder):
        (only,) = place.glob("06*")
        assert sources(only)[-4:] == [f"essai = {rank}" for rank in range(4)]
        assert vt.progress(place).lessons[6].done == "1 sur 10"
