"""The shipped assignments.

The copies in saved/ are frozen: students hold ones like them, so they are never regenerated.
If one loses marks, undo the change, or ship the changed assignment under a new name.
"""

import csv
import json
import re
from collections import Counter
from pathlib import Path

import pytest

from tests.classroom.copies import answered
from varsel_teach.classroom.homework import Homework, shipped
from varsel_teach.cli import main
from varsel_teach.exercises.saved import saved_records
from varsel_teach.exercises.sources import read_source, tags
from varsel_teach.exercises.verbal import Text

SAVED = Path(__file__).parent / "saved"
CLASS_SIZE = 20
HANDED_OUT = {
    "devoir1": "c45f85-a315a6",
    "devoir2": "8a2f70-6a8e21",
    "devoir3": "70288c-11ed04",
    "examen_blanc": "f85cc8-94e8c5",
}
each_assignment = pytest.mark.parametrize("name", shipped())


def graded(copy, folder):
    (folder / "copies").mkdir()
    (folder / "copies" / "copie.ipynb").write_text(json.dumps(copy), "utf-8")
    assert main(["grade", str(folder / "copies"), "-o", str(folder / "notes")]) == 0
    with (folder / "notes" / "notes.csv").open(encoding="utf-8-sig", newline="") as file:
        (row,) = csv.DictReader(file, delimiter=";")
    return row["Note sur 20"], row["État"]


def test_every_assignment_has_a_frozen_copy_and_none_is_withdrawn():
    assert {path.stem for path in SAVED.glob("*.json")} == set(shipped()) != set()


@each_assignment
def test_assignment_bears_its_file_name_and_is_out_of_twenty(name):
    key = Homework.find(name).sample
    assert (key.name, sum(key.points.values())) == (name, 20)


@each_assignment
def test_handouts_in_students_hands_still_match_their_source(name):
    assert Homework.find(name).version == HANDED_OUT[name]


@each_assignment
def test_solved_copy_gets_full_marks(name, tmp_path):
    assert graded(answered(shipped()[name], "22301234"), tmp_path) == ("20", "provisoire")


@each_assignment
def test_copy_saved_with_the_first_release_still_gets_full_marks(name, tmp_path):
    copy = json.loads((SAVED / f"{name}.json").read_text("utf-8"))
    assert graded(copy, tmp_path) == ("20", "provisoire")


@each_assignment
@pytest.mark.parametrize("student", ["...", "22301234"])
def test_blank_copy_runs_and_is_not_graded(name, student, tmp_path):
    copy = answered(shipped()[name], student, solved=False)
    records = saved_records(json.dumps(copy).encode())
    tried = {record["question"]: record["tried"] for record in records if "question" in record}
    assert tried == dict.fromkeys(Homework.find(name).sample.answers, False)
    assert graded(copy, tmp_path) == ("", "non notée")


@each_assignment
def test_students_notebook_leaks_nothing(name, tmp_path):
    assert main(["assign", name, "-o", str(tmp_path)]) == 0
    cells = json.loads((tmp_path / f"{name}.ipynb").read_text("utf-8"))["cells"]
    code = "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
    everything = "\n".join("".join(cell["source"]) for cell in cells)
    secrets = [
        line.strip()
        for cell in read_source(shipped()[name]).cells
        for block in (
            [cell.source]
            if "solution" in tags(cell)
            else re.findall(r"<solution>(.*?)# </solution>", cell.source, re.DOTALL)
        )
        for line in block.splitlines()
        if len(line.strip()) > 20
    ]
    assert secrets
    assert [line for line in secrets if line in code] == []
    assert re.findall(r"Barème|mistake|<solution>", everything) == []
    assert not any(cell.get("outputs") for cell in cells)


@each_assignment
def test_answers_differ_across_a_class_and_each_mistake_is_recognised(name):
    homework = Homework.find(name)
    keys = [homework.key(str(22300000 + number)) for number in range(CLASS_SIZE)]
    for question, sample in homework.sample.answers.items():
        if isinstance(sample, Text):
            continue
        answers = [key.answers[question] for key in keys]
        counts = Counter(json.dumps(answer.read(answer.expected)) for answer in answers)
        assert max(counts.values()) <= 0.7 * CLASS_SIZE, question
        heard = {
            answer.judge(answer.read(wrong)).message
            for answer in answers
            for wrong, _ in answer.mistakes
        }
        assert {message for _, message in sample.mistakes} <= heard, question
