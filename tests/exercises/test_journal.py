import json
import os
import subprocess
import sys

import nbformat
import pytest

import varsel_teach as vt
from tests.widgets.driving import press
from varsel_teach.classroom import build, notebooks
from varsel_teach.classroom.workspace import prepare
from varsel_teach.exercises import journal
from varsel_teach.exercises.journal import Journal
from varsel_teach.exercises.saved import MIME_TYPE


@pytest.fixture
def folder(tmp_path, monkeypatch):
    prepare(tmp_path)
    monkeypatch.chdir(tmp_path / "datasets")  # any folder under it will do
    return tmp_path


def confirm(quiz, index, right):
    question = quiz.questions[index]
    quiz.radios[index].value = question.right if right else next(iter(question.wrong))
    press(quiz.buttons[index])


def test_a_success_outlives_a_later_mistake_and_a_cut_off_line(folder):
    vt.exercise("6.3").check("Examination")
    with Journal(folder).path.open("a") as file:
        file.write('{"format": 1, "time": "2027-01-0')
    vt.exercise("0.1").check(3**7)
    vt.exercise("6.3").check("Education")
    vt.exercise("6.3").check(...)
    assert [record["status"] for record in Journal(folder).read()] == ["right", "right", "wrong"]
    lessons = vt.progress().lessons
    assert (lessons[0].done, lessons[6].done) == ("1 sur 6", "1 sur 10")


def test_two_kernels_write_at_once(folder):
    code = "import varsel_teach as vt\nfor n in range(200): vt.exercise('0.1').check(n)"
    command = [sys.executable, "-c", code]
    kernels = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for _ in range(2)]
    assert [kernel.wait() for kernel in kernels] == [0, 0]
    assert sorted(record["answer"] for record in Journal(folder).read()) == sorted(
        [*range(200)] * 2
    )


def test_a_quiz_counts_only_confirmed_choices_and_remembers_them(folder):
    quiz, other_tab = vt.quiz("6"), vt.quiz("6")
    for choice in quiz.questions[0].choices:
        quiz.radios[0].value = choice
        assert quiz.comments[0].value == ""
    confirm(quiz, 0, right=True)
    assert vt.progress().lessons[6].quiz == "1 sur 1, 4 à faire"
    for index in range(1, 5):
        confirm(quiz, index, right=index != 2)
    again = vt.quiz("6")
    assert [radio.value for radio in again.radios] == [radio.value for radio in quiz.radios]
    for reopened in (again, other_tab):
        confirm(reopened, 2, right=True)
        assert reopened.score == 4
    assert vt.progress().lessons[6].quiz == "4 sur 5"
    vt.reset_lesson(6)
    assert [radio.value for radio in vt.quiz("6").radios] == [None] * 5


def test_a_score_from_an_earlier_release_stands(folder):
    record = {"format": 1, "time": "2020", "quiz": "6", "answered": 5, "score": 4, "total": 5}
    saved = folder / "renommé.ipynb"
    saved.write_text(json.dumps({"cells": [{"outputs": [{"data": {MIME_TYPE: record}}]}]}))
    quiz = vt.quiz("6")
    saved.unlink()
    for index in range(5):
        confirm(quiz, index, right=True)
    assert (quiz.score, vt.progress().lessons[6].quiz) == (4, "4 sur 5")


def test_a_corrige_run_in_the_working_folder_counts_for_nothing(folder):
    corrige = nbformat.read(build.corrige_path(*build.chosen_lessons([0])), 4)
    nbformat.write(notebooks.execute(corrige, folder), folder / "corrigé.ipynb")
    assert "✓ Exercice 0.1" in (folder / "corrigé.ipynb").read_text("utf-8")
    assert vt.progress().lessons[0].done == "0 sur 6"
    assert Journal(folder).path.read_bytes() == b""


def test_outside_a_working_folder_only_jupyter_starts_a_journal(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    vt.exercise("0.1").check(3**7)
    assert list(tmp_path.iterdir()) == []
    monkeypatch.setenv("JPY_SESSION_NAME", str(tmp_path / "leçon.ipynb"))
    vt.exercise("0.1").check(3**7)
    assert len(Journal(tmp_path).read()) == 1


def test_a_full_disk_is_said_and_the_verdict_still_comes(folder, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    verdict = vt.exercise("0.1").check(3**7)
    assert verdict
    assert journal.UNSAVED in verdict.message
