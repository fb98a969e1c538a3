"""Archives and worksheets downloaded from Moodle 5.0.2. The names in them are invented.

Éloïse's copy is complete; François's lacks the outputs of questions 7 to 11, and Zoé's those of
4 to 11. Maël handed in a PDF, and Jean nothing.
"""

from pathlib import Path
from zipfile import ZipFile

import pytest

from tests.classroom.copies import SHEET, decide, marks, save_table, table
from varsel_teach.cli import main

MOODLE = Path(__file__).parent / "moodle"
FEEDBACK = "Feedback par commentaires"


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def upload(activity, worksheet=None):
    """The rows of moodle.csv, by participant."""
    worksheet = worksheet or MOODLE / f"{activity}_formulaire.csv"
    copies = MOODLE / f"{activity}_copies.zip"
    assert main(["grade", str(copies), "--worksheet", str(worksheet), "-o", "notes"]) == 0
    rows = {int(next(iter(r.values()))[11:]): r for r in table("notes/moodle.csv", ",")}
    assert set(pages()) == set(rows)
    return rows


def pages():
    with ZipFile("notes/retours.zip") as archive:
        return {int(name.split("_")[1]): archive.read(name).decode() for name in archive.namelist()}


def grades(rows):
    return {number: row.get("Note") or row["Grade"] for number, row in rows.items()}


def give_one_point_to_each_question():
    rows = table(SHEET)
    save_table(SHEET, [row | {"Points": "1" * (row["Question"] != "Note")} for row in rows])


@pytest.mark.parametrize(
    ("activity", "expected"),
    [
        ("plain", {8: "19,00", 10: "14,00", 6: "12,00"}),
        ("plain_2", {8: "19,00", 10: "14,00", 6: "12,00"}),
        ("blind", {12: "95,00", 14: "70,00", 11: "60,00"}),
        ("workflow", {19: "19,00", 20: "14,00", 17: "12,00"}),
        ("workflow_en_flat", {19: "19.00", 20: "14.00", 17: "12.00"}),
        ("group", {1: "19,00", 2: "19,00", 3: "12,00", 5: "12,00"}),
    ],
)
def test_only_settled_marks_reach_moodle_and_each_its_own_student(activity, expected):
    assert upload(activity) == {}
    give_one_point_to_each_question()
    assert grades(upload(activity)) == expected


def test_each_member_of_a_group_gets_its_feedback():
    upload("group")
    decide("Binôme A", "Note", 4, "Pour A")
    decide("Binôme B", "Q11", 2, "Pour B")
    rows = upload("group")
    for number, mine, other in ((1, "B", "A"), (2, "B", "A"), (3, "A", "B"), (5, "A", "B")):
        for text in (rows[number][FEEDBACK], pages()[number]):
            assert f"Pour {mine}" in text
            assert f"Pour {other}" not in text


def test_without_the_worksheet_no_page_is_addressed_to_a_group_number(capsys):
    upload("group")
    give_one_point_to_each_question()
    assert main(["grade", str(MOODLE / "group_copies.zip"), "-o", "notes"]) == 0
    assert [row["État"] for row in marks().values()] == ["notée"] * 2
    assert list(Path("notes").rglob("*assignsubmission*")) == []
    assert not Path("notes/retours.zip").exists()
    assert "ajoutez --worksheet" in capsys.readouterr().out


def test_a_renamed_group_gives_its_mark_to_nobody():
    text = (MOODLE / "group_formulaire.csv").read_text("utf-8")
    Path("form.csv").write_text(text.replace("Binôme A", "Binôme C"), "utf-8")
    upload("group", "form.csv")
    give_one_point_to_each_question()
    assert set(upload("group", "form.csv")) == {1, 2}
    assert "Absente du formulaire" in marks()["Binôme A (1)"]["Remarques"]


def test_a_draft_waits_for_the_teacher():
    upload("draft")
    give_one_point_to_each_question()
    assert upload("draft") == {}
    assert all("brouillon" in row["Remarques"] for row in marks().values())
    decide("Éloïse", "Note", "ok")
    assert grades(upload("draft")) == {21: "19,00"}


def test_what_was_typed_in_moodle_is_never_erased(capsys):
    upload("plain")
    give_one_point_to_each_question()
    rows = upload("plain")
    others = [rows[10] | {"Note": "15,00"}, rows[6] | {"La note peut être modifiée": "Non"}]
    rows[8][FEEDBACK] += " Venez me voir."
    for _ in range(2):
        downloaded = [r | {FEEDBACK: r[FEEDBACK].replace("<br>", "")} for r in (rows[8], *others)]
        save_table("form.csv", downloaded, ",")
        decide("Éloïse", "Q11", 2, "Mieux")
        rows = upload("plain", "form.csv")
        assert grades(rows) == {8: "20,00"}
        assert rows[8][FEEDBACK].endswith("2 sur 2. Mieux<br>Ajouté dans Moodle : Venez me voir.")
    assert "laissées telles quelles : « François" in (output := capsys.readouterr().out)
    assert "verrouillées dans Moodle, non envoyées : « Zoé" in output


def test_a_comment_on_a_pdf_stays_when_its_mark_is_replaced():
    upload("plain_2")
    decide("Maël", "Note", 13)
    (row,) = upload("plain_2").values()
    assert row["Note"] == "13,00"
    assert "Corrigé à la main sur votre PDF" in row[FEEDBACK]


def test_the_newer_of_two_marks_set_by_hand_wins():
    upload("plain_2")
    decide("Maël", "Note", 13, "PDF")
    for _ in range(2):
        (row,) = upload("plain_2").values()
        assert row[FEEDBACK].endswith("sur votre PDF : revoyez la question 7.")
    save_table("form.csv", [row | {"Note": "14,00", FEEDBACK: "Revu."}], ",")
    assert upload("plain_2", "form.csv") == {}


@pytest.mark.parametrize(
    ("activity", "label"), [("group", "Éloïse D'Aubigné (1)"), ("plain", "Zoé Müller-Çelik (8)")]
)
def test_a_name_with_someone_elses_number_marks_nobody(activity, label):
    upload(activity)
    decide(label, "Note", 7)
    with pytest.raises(AssertionError):
        upload(activity)
    assert table("notes/moodle.csv", ",") == []


def test_another_activitys_worksheet_is_noticed():
    Path("form.csv").write_text("Identifiant,Nom complet,Note\nParticipant1,Jean Absent,\n")
    upload("group", "form.csv")
    give_one_point_to_each_question()
    assert upload("group", "form.csv") == {}
