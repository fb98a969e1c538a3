import json

import varsel_teach as vt
from varsel_teach.classroom.progress import show_on_welcome_page
from varsel_teach.classroom.workspace import prepare
from varsel_teach.cli import main
from varsel_teach.exercises.saved import MIME_TYPE


def test_progress_reads_saved_answers_and_reaches_the_welcome_page(tmp_path, capsys):
    prepare(tmp_path)
    # Format 1, as saved by the first release.
    records = [
        {
            "format": 1,
            "time": "2027-01-02T10:00:00+00:00",
            "exercise": "0.1",
            "status": "right",
            "answer": 1.0,
        },
        {
            "format": 1,
            "time": "2027-01-02T10:01:00+00:00",
            "exercise": "0.2",
            "status": "wrong",
            "answer": None,
        },
        {
            "format": 1,
            "time": "2027-01-02T10:02:00+00:00",
            "quiz": "0",
            "answered": 5,
            "score": 4,
            "total": 5,
        },
    ]
    cell = {"outputs": [{"data": {MIME_TYPE: record}} for record in records]}
    (tmp_path / "renommé.ipynb").write_text(json.dumps({"cells": [cell]}))
    (tmp_path / "abîmé.ipynb").write_text("{")
    first = vt.progress(tmp_path).lessons[0]
    assert (first.total - len(first.remaining), first.quiz) == (1, "4 sur 5")
    assert main(["progress", str(tmp_path)]) == 0
    printed = capsys.readouterr().out
    assert "exercice 0.2" in printed
    assert "abîmé.ipynb" in printed

    def sources():
        return [
            c["source"] for c in json.loads((tmp_path / "bienvenue.ipynb").read_bytes())["cells"]
        ]

    before = sources()
    show_on_welcome_page(tmp_path)
    assert "exercice 0.2" in (tmp_path / "bienvenue.ipynb").read_text("utf-8")
    assert sources() == before
