"""What the teacher decides is applied, kept, and never outlives the answer that it judged."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from unicodedata import normalize
from zipfile import ZipFile

import pytest

from tests.classroom.copies import (
    NO_TEXT,
    SHEET,
    WRONG_AIC,
    answered,
    decide,
    grade,
    hand_in,
    marks,
    outcome,
    run_grade,
    save_table,
    snapshot,
    table,
)

SAVED = Path(__file__).parent / "saved"


def written(source, text, student="1"):
    return answered(source, student, [(NO_TEXT[0], f"reason = {text!r}")])


def test_points_follow_the_exact_text_and_come_back_with_it(source):
    first, second = (
        {"a.ipynb": written(source, text)}
        for text in ("p < 0,05 et r = -0,8", "p > 0,05 et r = 0,8")
    )
    grade(source, first)
    decide("a", "Q4", 3, "Bien")
    for _ in range(2):
        assert outcome(grade(source, second)["a"]) == ("", "provisoire, à vérifier")
        (row,) = table(SHEET)
        assert (row["Points"], row["Commentaire"]) == ("", "")
        assert "p > 0,05" in row["Réponse"]
        assert "vous aviez mis 3" in row["À faire"]
    decide("a", "Q4", 1)
    for files, expected in ((second, "17"), (first, "19"), (second, "17")):
        assert outcome(grade(source, files)["a"]) == (expected, "notée")


def test_any_question_and_any_copy_can_be_marked_by_hand(source):
    files = {
        "A_1_assignsubmission_file/a.ipynb": answered(source, "11", [WRONG_AIC, NO_TEXT]),
        "B_2_assignsubmission_file/b.ipynb": answered(source, "22"),
        "C_3_assignsubmission_file/c.pdf": "%PDF",
        "D_4_assignsubmission_file/d.pdf": "%PDF",
    }
    rows = [f"Participant{number},{name},," for number, name in enumerate("ABCDEF", 1)]
    header = "Identifiant,Nom complet,Note,Feedback par commentaires"
    Path("form.csv").write_text("\n".join([header, *rows]))
    grade(source, files, "--worksheet=form.csv")
    decide("a", "1", "2,5", "Presque <juste>")
    decide("n° 22", "note", 9, "En retard")
    decide("C", "Note", 12, "Lu sur le PDF")
    for question in "1234":
        decide("D", f"Q{question}", 2, "Sur papier")
    decide("E", "Note", 7, "Reçu par courriel")
    comments = ["Presque &lt;juste&gt;", "En retard", "Lu sur le PDF", "Sur papier", "Reçu par"]
    for _ in range(2):
        grade(source, files, "--worksheet=form.csv")
        sent = table("notes/moodle.csv", ",")
        assert [row["Note"] for row in sent] == ["14.50", "9.00", "12.00", "8.00", "7.00"]
        with ZipFile("notes/retours.zip") as archive:
            pages = [archive.read(name).decode() for name in archive.namelist()]
        for row, page, comment in zip(sent, pages, comments, strict=True):
            assert comment in row["Feedback par commentaires"]
            assert comment in page
        grade(source, dict(list(files.items())[:1]))  # a late batch, and no worksheet
        assert not any(Path("notes", name).exists() for name in ("moodle.csv", "retours.zip"))
    files["C_3_assignsubmission_file/c.pdf"] = "%PDF, rendu à nouveau"
    assert outcome(grade(source, files)["C (3)"]) == ("", "non notée")


def test_a_shared_number_is_held_until_it_is_confirmed(source):
    files = dict.fromkeys(["a.ipynb", "b.ipynb"], answered(source, "1", [NO_TEXT]))
    grade(source, files)
    decide("a", "Note", "OK")
    rows = grade(source, files)
    assert (outcome(rows["a"]), outcome(rows["b"])) == (("16", "notée"), ("16", "à vérifier"))


def test_a_pasted_row_applies_to_its_new_copy_and_own_columns_stay(source):
    files = {"a.ipynb": answered(source, "1"), "b.ipynb": answered(source, "2")}
    grade(source, files)
    first, second = ({"Mon avis": "à revoir"} | row | {"Points": "1"} for row in table(SHEET))
    save_table(SHEET, [first, second, first | {"Copie": "b", "Question": "Q2"}], ",")
    assert [row["Note sur 20"] for row in grade(source, files).values()] == ["17", "12"]
    assert [row["Mon avis"] for row in table(SHEET)] == ["à revoir"] * 3


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("Zoe Le;Q1;;5", "entre 0 et 4"),
        ("Zoé Lê;Q1;;01-févr", "n'est pas un nombre"),
        ("Zoé Lê;Q9;;1", "« Q4 »"),
        ("Zoé Lê;;;1", "« Note »"),
        ("Zoé Lée;Q1;;1", "ne désigne aucune copie"),
        ("Zoé Lê;Note;100;15", "sur 20"),
        ("Zoé Lê;Q1;;1\nZoé Lê;Q1;;2", "se contredisent"),
        ('Zoé Lê;Q1;;1;"coupé', "tronqué"),
    ],
)
def test_a_row_that_cannot_apply_stops_everything(source, capsys, row, message):
    grade(source, {"Zoé Lê.ipynb": answered(source, "1")})
    SHEET.write_bytes(SHEET.read_bytes() + row.encode())
    before = snapshot()
    assert run_grade(source) == 1
    assert message in capsys.readouterr().err
    assert snapshot() == before


def test_points_saved_as_a_workbook_are_not_ignored(source, capsys):
    grade(source, {"a.ipynb": answered(source, "1")})
    os.utime(SHEET, (0, 0))
    SHEET.with_suffix(".xlsx").write_bytes(b"PK")
    assert run_grade(source) == 1
    assert "questions_ouvertes.xlsx est plus récent" in capsys.readouterr().err


def test_an_edit_of_the_marks_sheet_is_never_reverted(source, capsys):
    grade(source, {"a.ipynb": answered(source, "1", [NO_TEXT])})
    save_table("notes/notes.csv", [marks()["a"] | {"Note sur 20": "17,5"}])
    assert run_grade(source) == 1
    assert "a.ipynb, Note sur 20 : 17,5" in capsys.readouterr().err
    assert marks()["a"]["Note sur 20"] == "17,5"
    decide("a", "Note", "17.5")
    assert run_grade(source) == 0
    assert "a.ipynb : 16 → 17,5" in capsys.readouterr().out


def test_decomposed_accents_are_the_same_name(source):
    copy = answered(source, "1")
    grade(source, {"Zoé.ipynb": copy})
    decide("Zoé", "Q4", 1)
    assert outcome(grade(source, {normalize("NFD", "Zoé.ipynb"): copy})["Zoé"]) == ("17", "notée")
    SHEET.write_text(normalize("NFD", SHEET.read_text("utf-8")), "utf-8")
    assert outcome(grade(source, {"Zoé.ipynb": copy})["Zoé"]) == ("17", "notée")


@pytest.mark.skipif(os.name != "posix", reason="ulimit")
def test_a_full_disk_changes_no_file(source):
    files = {f"{n}.ipynb": written(source, "mot " * 1000, n) for n in range(5)}
    grade(source, files)
    save_table(SHEET, [row | {"Points": "4"} for row in table(SHEET)])
    before = snapshot()
    command = [sys.executable, "-m", "varsel_teach", "grade", "copies.zip", "-o", "notes"]
    limited = ["sh", "-c", 'ulimit -f 16; exec "$@"', "-", *command, "--assignment", source]
    result = subprocess.run(limited, capture_output=True, text=True)
    assert "questions_ouvertes" in result.stderr
    assert "dépasse la taille de fichier permise" in result.stderr
    assert snapshot() == before
    assert {outcome(row) for row in grade(source, files).values()} == {("20", "notée")}


@pytest.mark.parametrize("archive", sorted(SAVED.glob("graded_*.zip")), ids=lambda path: path.stem)
def test_a_folder_graded_by_an_earlier_release_gives_the_same_marks(source, archive, capsys):
    ZipFile(archive).extractall()
    text = source.read_text("utf-8")
    Path("second.py").write_text(text.replace('"mon_devoir"', '"second"'), "utf-8")
    assert run_grade("second.py") == 1
    assert "du devoir « mon_devoir »" in capsys.readouterr().err
    for _ in range(2):
        assert run_grade(source, "--worksheet=formulaire.csv") == 0
        sent = table("notes/moodle.csv", ",")
        assert [row["Note"] for row in sent] == ["18.50", "14.50"]
        assert all("Précisez" in row["Feedback par commentaires"] for row in sent)


@pytest.mark.with_office
@pytest.mark.parametrize("language", [1036, 1033], ids=["French", "English"])
def test_sheets_survive_libreoffice(source, language, capsys):
    texts = {"Łukasz": '=1+1 ; "σ²" ≥ 0\n- fin', "=Zoé": "0,50", "007": "1/2"}
    hand_in({f"{n}.ipynb": written(source, t, f"00{i}") for i, (n, t) in enumerate(texts.items())})
    assert run_grade(source) == 0
    save_table(SHEET, [row | {"Points": "2,5", "Commentaire": "'=bien"} for row in table(SHEET)])
    assert run_grade(source) == 0
    before = marks()
    office = [shutil.which("soffice"), f"-env:UserInstallation={Path('profil').resolve().as_uri()}"]
    options = f"59,34,76,1,,{language}"
    for path in (SHEET, Path("notes/notes.csv")):
        original = path.read_bytes()
        opening = [f"--infilter=CSV:{options}", "--convert-to", "ods", path]
        saving = ["--convert-to", f"csv:Text - txt - csv (StarCalc):{options}", "--outdir", "notes"]
        for step in (opening, [*saving, f"{path.stem}.ods"]):
            subprocess.run([*office, "--headless", *step], check=True, capture_output=True)
        assert path.read_bytes() != original
    assert run_grade(source) == 0, capsys.readouterr().err
    assert [row["Commentaire"] for row in table(SHEET)] == ["'=bien"] * 3
    assert marks() == before
    assert {outcome(row) for row in marks().values()} == {("18,5", "notée")}
