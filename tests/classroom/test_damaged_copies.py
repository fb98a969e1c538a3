"""A zero is given only for what the student did. These copies come from a real kernel."""

import json
from copy import deepcopy
from pathlib import Path
from random import Random

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from tests.classroom.copies import (
    NO_TEXT,
    WRONG_AIC,
    answered,
    cell_of,
    decide,
    filled_in,
    grade,
    guide_example,
    outcome,
    table,
)
from varsel_teach.classroom.homework import shipped
from varsel_teach.classroom.notebooks import execute
from varsel_teach.exercises.saved import MIME_TYPE

TYPO = ("vt.aic(full)", "vt.aic(ful)")
HELD = ("", "à vérifier")


def run_all(notebook):
    """As JupyterLab does: an error stops the run, unless its cell's tag says otherwise."""
    return json.loads(json.dumps(execute(notebook)))


def printed(cell):
    return "\n".join(output.get("data", {}).get("text/plain", "") for output in cell["outputs"])


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    source = guide_example(tmp_path_factory.mktemp("runs"))
    edits = {"right": [], "wrong": [WRONG_AIC], "typo": [TYPO]}
    done = {name: run_all(filled_in(source, "1", [NO_TEXT, *e])) for name, e in edits.items()}
    return done | {"blank": run_all(filled_in(source, "1", solved=False))}


def test_one_typo_costs_its_own_question_only(source):
    devoir1 = shipped()["devoir1"]
    copy = run_all(filled_in(devoir1, "1", [("vt.vif(full)", "vt.vif(ful)")]))
    assert "10 sur 11" in printed(copy["cells"][-1])
    assert "Non enregistrées : « 3 »" in printed(copy["cells"][-1])
    assert grade(devoir1, {"a.ipynb": copy})["a"]["État"] == "provisoire"
    decide("a", "Q11", 2)
    row = grade(devoir1, {"a.ipynb": copy})["a"]
    assert outcome(row) == ("18", "notée")
    assert "erreur : « 3 »" in row["Remarques"]
    assert "NameError" in Path("notes/retours/a_retour.html").read_text("utf-8")


def test_the_blank_handout_ends_by_listing_what_is_missing(runs):
    assert "Sans réponse : « 1 », « 2 », « 3 » et « 4 »" in printed(runs["blank"]["cells"][-1])


def test_a_run_that_stopped_at_an_error_is_held_until_it_is_recovered(source):
    copy = answered(source, "1")
    cell_of(copy, "2")["source"] = cell_of(copy, "2")["source"].replace("data", "dta")
    for question in "234":
        cell_of(copy, question)["outputs"] = []
    files = {"a.ipynb": copy}
    row = grade(source, files)["a"]
    assert outcome(row) == ("", "provisoire, à vérifier")
    assert "« 2 », « 3 » et « 4 »" in row["Remarques"]
    assert "--run" in row["Remarques"]
    assert "dta" in table("notes/questions_ouvertes.csv")[0]["Réponse"]
    grade(source, files, "--run")
    decide("a", "Q4", 3)
    assert outcome(grade(source, files)["a"]) == ("13", "notée")


def test_errors_that_may_have_another_cause_are_held(source):
    edits = [NO_TEXT, ("full = ", "import absent\nfull = "), ("kept = ", "full\nkept = ")]
    row = grade(source, {"a.ipynb": run_all(filled_in(source, "1", edits))})["a"]
    assert [row[column] for column in row if column.startswith("Q")] == ["", "", "6", "0"]


def test_an_error_after_a_restart_without_the_cells_above_is_held(source, runs):
    copy = deepcopy(runs["typo"])
    assert outcome(grade(source, {"a.ipynb": copy})["a"]) == ("12", "notée")
    cell_of(copy, "1")["execution_count"] = 1
    assert outcome(grade(source, {"a.ipynb": copy})["a"]) == HELD


def clear(copy, question, runs):
    cell_of(copy, question)["outputs"] = []


def fill_in_without_running(copy, question, runs):
    cell_of(copy, question)["outputs"] = cell_of(runs["blank"], question)["outputs"]


def repair_without_running(copy, question, runs):
    cell_of(copy, "1")["outputs"] = cell_of(runs["wrong"], "1")["outputs"]


def repair_a_typo_without_running(copy, question, runs):
    cell_of(copy, "1")["outputs"] = cell_of(runs["typo"], "1")["outputs"]


def answer_in_an_unrun_duplicate(copy, question, runs):
    cell = cell_of(copy, "1")
    copy["cells"].append(new_code_cell(cell["source"]))
    cell |= deepcopy(cell_of(runs["wrong"], "1"))


def answer_beside(copy, question, runs):
    cell = cell_of(copy, question)
    copy["cells"].insert(copy["cells"].index(cell) + 1, new_code_cell("réponse = 12"))
    cell |= deepcopy(cell_of(runs["blank"], question))


def delete(copy, question, runs):
    copy["cells"].remove(cell_of(copy, question))


def mangle(copy, question, runs):
    for output in cell_of(copy, question)["outputs"]:
        output.get("data", {}).get(MIME_TYPE, {})["answer"] = {"?": 1}


def duplicate(copy, question, runs):
    copy["cells"].append(deepcopy(cell_of(copy, question)))


def move(copy, question, runs):
    copy["cells"].insert(0, copy["cells"].pop(copy["cells"].index(cell_of(copy, question))))


def strip_metadata(copy, question, runs):
    for node in (copy, *copy["cells"]):
        node["metadata"] = {}
        node.pop("id", None)


def add_empty_cell(copy, question, runs):
    copy["cells"].insert(copy["cells"].index(cell_of(copy, question)), new_code_cell(""))


HIDING = [
    clear,
    fill_in_without_running,
    repair_without_running,
    repair_a_typo_without_running,
    answer_in_an_unrun_duplicate,
    answer_beside,
    delete,
    mangle,
]
HARMLESS = [duplicate, move, strip_metadata, add_empty_cell]


@pytest.mark.parametrize("damage", HIDING + HARMLESS)
def test_damage_holds_the_mark_back_only_if_it_hides_an_answer(source, runs, damage):
    damage(copy := deepcopy(runs["right"]), "2", runs)
    expected = HELD if damage in HIDING else ("16", "notée")
    assert outcome(grade(source, {"a.ipynb": copy})["a"]) == expected


def test_a_mark_is_the_true_one_or_is_held_back(source, runs):
    draw, final = Random(12), 0
    Path("form.csv").write_text("Identifiant,Note\nParticipant1,\n")
    for _ in range(150):
        kind, truth = draw.choice([("right", "16.00"), ("wrong", "12.00"), ("typo", "12.00")])
        copy = deepcopy(runs[kind])
        for question in draw.sample("123", draw.randint(1, 3)):
            if any('("1", ' in cell["source"] for cell in copy["cells"]):
                draw.choice(HIDING + 4 * HARMLESS)(copy, question, runs)
        text = json.dumps(copy)
        text = text[: draw.randrange(len(text))] if draw.random() < 0.05 else text
        (row,) = grade(
            source, {"A_1_assignsubmission_file/a.ipynb": text}, "--worksheet=form.csv"
        ).values()
        sent = [line["Note"] for line in table("notes/moodle.csv", ",")]
        assert sent == [truth] or (sent == [] and row["Remarques"] and row["État"] != "notée")
        final += len(sent)
    assert 40 < final < 110


def test_a_wrong_answer_is_held_if_a_cell_that_it_uses_ran_again_or_failed(source):
    edits = [
        NO_TEXT,
        ("import numpy as np", "import numpy as np\nrows = 40"),
        ("full = ", "absent\nrows = 80\nfull = "),
        ('vt.step("y ~ .", data,', '[*vt.step("y ~ .", data.head(rows),'),
        ('"BIC").terms', '"BIC").terms, str(rows)]'),
        ("(q + 1)", "q"),
    ]
    copy = run_all(filled_in(source, "1", edits))
    row = grade(source, {"a.ipynb": copy})["a"]
    assert [row[column] for column in row if column.startswith("Q")] == ["0", "", "0", "0"]
    copy["cells"][1]["execution_count"] = 99
    assert (
        "« 2 » et « 3 ». La réponse est fausse"
        in grade(source, {"a.ipynb": copy})["a"]["Remarques"]
    )


def test_a_written_answer_is_never_zeroed_unread(source, runs):
    at_the_end = deepcopy(runs["right"])
    at_the_end["cells"].append(new_markdown_cell("Le R² ne baisse jamais."))
    misquoted = run_all(
        filled_in(source, "2", [(NO_TEXT[0], 'reason = "Le R²\nne baisse jamais."')])
    )
    rows = grade(source, {"a.ipynb": at_the_end, "b.ipynb": misquoted})
    assert [row["Note sur 20"] for row in rows.values()] == ["", ""]
    assert ["baisse jamais" in row["Réponse"] for row in table("notes/questions_ouvertes.csv")] == [
        True
    ] * 2


def test_a_change_of_indentation_is_a_change(source, runs):
    copy = deepcopy(runs["wrong"])
    cell_of(copy, "1")["source"] = " " + cell_of(copy, "1")["source"]
    assert outcome(grade(source, {"a.ipynb": copy})["a"]) == HELD
