import json
from pathlib import Path
from zipfile import ZipFile

import psutil
import pytest

from tests.classroom.copies import (
    NO_TEXT,
    WRONG_AIC,
    answered,
    cell_of,
    grade,
    hand_in,
    outcome,
    run_grade,
    snapshot,
    table,
)
from varsel_teach.classroom.homework import Homework, shipped
from varsel_teach.cli import main
from varsel_teach.exercises.saved import MIME_TYPE


def test_marks_come_from_the_values_alone(source):
    forged = answered(source, "3", [WRONG_AIC, NO_TEXT])
    cell_of(forged, "1")["outputs"][0]["data"][MIME_TYPE] |= {"status": "right", "points": 20}
    mangled = answered(source, "6", [NO_TEXT])
    cell_of(mangled, "3")["outputs"][0]["data"][MIME_TYPE]["answer"] = {"correct": True}
    copied = json.loads(
        json.dumps(answered(source, "1")).replace('"student": "1"', '"student": "4"')
    )
    hostile = answered(source, "5", [NO_TEXT])
    hostile["cells"][1]["source"] = f"open({str(source.parent / 'ran')!r}, 'w')"
    rows = grade(
        source,
        {
            "a.ipynb": answered(source, "001"),
            "b.ipynb": answered(source, "2", [WRONG_AIC, NO_TEXT]),
            "forged.ipynb": forged,
            "mangled.ipynb": mangled,
            "copied.ipynb": copied,
            "hostile.ipynb": hostile,
        },
    )
    marks = {name: row["Note sur 20"] for name, row in rows.items()}
    assert marks == {
        "a": "20",
        "b": "12",
        "forged": "12",
        "mangled": "",
        "copied": "",
        "hostile": "16",
    }
    assert (rows["a"]["État"], rows["a"]["Numéro d'étudiant"]) == ("provisoire", "n° 001")
    assert not (source.parent / "ran").exists()
    for name in ("bilan.html", "retours/b_retour.html"):
        assert "statsmodels" in (source.parent / "notes" / name).read_text("utf-8")


def test_last_answer_counts_wherever_its_cell_is(source):
    copy = answered(source, "1", [WRONG_AIC])
    copy["cells"].insert(0, cell_of(answered(source, "1"), "1"))
    copy["cells"].append(cell_of(answered(source, "1", solved=False), "1"))
    row = grade(source, {"a.ipynb": copy})["a"]
    assert (row["Q1 (sur 4)"], row["Q2 (sur 6)"]) == ("4", "6")


def test_no_bad_copy_stops_the_batch_or_becomes_a_zero(source):
    good = answered(source, "1")
    future = json.dumps(good).replace('"format": 1', '"format": 99')
    cases = {
        "corrupt.ipynb": (json.dumps(good)[:500], "abîmé"),
        "list.ipynb": ("[" * 100_000, "abîmé"),
        "empty.ipynb": ("", "vide"),
        "huge.ipynb": (" " * 26_000_000, "25 Mo"),
        "future.ipynb": (future, "plus récente"),
        "other.ipynb": (answered(source, "2", [('"mon_devoir"', '"autre"')]), "autre devoir"),
        "anonymous.ipynb": (answered(source, "..."), "numéro"),
        "blank.ipynb": (answered(source, "3", solved=False), "Aucune réponse"),
        "report.pdf": ("%PDF", "Aucun notebook"),
        "several/1.ipynb": (good, "Plusieurs"),
    }
    files = {name: content for name, (content, _) in cases.items()}
    files |= {"several/2.ipynb": answered(source, "4"), "good/a.ipynb": good, "twin.ipynb": good}
    files |= {
        "good/.ipynb_checkpoints/a.ipynb": "{}",
        "__MACOSX/._a.ipynb": "",
        "../outside.ipynb": "{}",
    }
    rows = grade(source, files)
    for name, (_, cause) in cases.items():
        row = rows[name.partition("/")[0].removesuffix(".ipynb")]
        assert (row["Note sur 20"], row["État"]) == ("", "non notée")
        assert cause in row["Remarques"]
    assert rows["good"]["Note sur 20"] == "20"
    assert "même numéro" in rows["twin"]["Remarques"]
    assert rows["twin"]["État"] == "provisoire, à vérifier"
    assert rows[".."]["État"] == "non notée"
    assert not list(source.parent.parent.glob("outside*"))


@pytest.mark.parametrize(
    ("header", "maximum", "expected"),
    [
        (
            "Identifiant,Nom complet,Note,Note maximale,Feedback par commentaires",
            '"20,00"',
            "12,00",
        ),
        ("Identifier,Full name,Grade,Maximum Grade,Feedback comments", "100.00", "60.00"),
    ],
)
def test_moodle_worksheet(source, header, maximum, expected):
    lines = [
        header,
        f"Participant71,Zoé Lê,,{maximum},",
        f"Participant 72,B,,{maximum},",
        f"Participant73,C,9,{maximum},vu",
    ]
    (source.parent / "form.csv").write_text("\n".join(lines), "utf-8-sig")
    files = {
        "Zoé Lê_71_assignsubmission_file/devoir.ipynb": answered(
            source, "72", [WRONG_AIC, NO_TEXT]
        ),
        "B_72_assignsubmission_file_devoir.ipynb": "{",
    }
    assert list(grade(source, files, "--worksheet", "form.csv")) == ["B (72)", "Zoé Lê (71)"]
    rows = [list(row.values()) for row in table(source.parent / "notes" / "moodle.csv", ",")]
    assert [row[2] for row in rows] == [expected]
    assert "statsmodels" in rows[0][4]


def test_open_answers_are_marked_in_a_sheet_that_excel_has_saved(source):
    files = {"Zoé.ipynb": answered(source, "1")}
    grade(source, files)
    sheet = source.parent / "notes" / "questions_ouvertes.csv"
    sheet.write_text(sheet.read_text("utf-8-sig").replace("4;;;", "4;2,5;Précisez;"), "cp1252")
    for _ in range(2):
        row = grade(source, files)["Zoé"]
        assert (row["Note sur 20"], row["État"]) == ("18,5", "notée")
    assert "Précisez" in (source.parent / "notes/retours/Zoé_retour.html").read_text("utf-8")
    assert table(source.parent / "notes" / "notes.ancien-1.csv")[0]["État"] == "provisoire"


def test_names_and_answers_stay_text(source):
    copy = answered(source, "1", [("Le R²", "=1+1 <script>")])
    assert list(grade(source, {"=<i>A.ipynb": copy})) == ["'=<i>A"]
    notes = source.parent / "notes"
    assert table(notes / "questions_ouvertes.csv")[0]["Réponse"].startswith("'=1+1")
    for page in notes.rglob("*.html"):
        assert "&lt;script&gt;" in page.read_text("utf-8")
        assert "<i>" not in page.read_text("utf-8")


def test_run_recovers_cleared_outputs_confirms_answers_and_leaves_no_process(source):
    cleared, pasted, greedy = (answered(source, student) for student in "123")
    for cell in cleared["cells"]:
        cell.get("outputs", []).clear()
    witness = source.parent / "pid"
    cell_of(pasted, "1")["source"] = (
        "import subprocess, sys\n"
        "command = [sys.executable, '-c', 'import time; time.sleep(99)']\n"
        "child = subprocess.Popen(command, start_new_session=True)\n"
        f"open({str(witness)!r}, 'w').write(str(child.pid))\n"
        'devoir.number("1", 0)'
    )
    greedy["cells"][1]["source"] = "import time\nhoard = b'x' * 1_200_000_000\ntime.sleep(99)"
    files = {"cleared.ipynb": cleared, "pasted.ipynb": pasted, "greedy.ipynb": greedy}
    rows = grade(source, files, "--run", "--memory=1100")
    for later in (rows, grade(source, files)):  # the second time, without --run
        assert (later["cleared"]["Note sur 20"], later["cleared"]["Remarques"]) == ("20", "")
        assert "« 1 ». Réexécuté, le code ne redonne pas" in later["pasted"]["Remarques"]
        assert outcome(later["pasted"]) == ("", "provisoire, à vérifier")
    assert rows["greedy"]["Note sur 20"] == "20"
    assert "1100 Mo" in rows["greedy"]["Remarques"]
    pid = int(witness.read_text())
    assert not psutil.pid_exists(pid) or psutil.Process(pid).status() == psutil.STATUS_ZOMBIE


def test_endless_loop_is_stopped(source):
    endless = answered(source, "1", solved=False)
    endless["cells"][1]["source"] = "while True: pass"
    row = grade(source, {"endless.ipynb": endless}, "--run", "--timeout=3")["endless"]
    assert outcome(row) == ("", "non notée")
    assert "L'exécution a dépassé 3 secondes." in row["Remarques"]


def test_what_is_not_a_batch_is_refused(source, capsys):
    assert main(["grade", str(source)]) == main(["grade", "absent.zip"]) == 1
    errors = capsys.readouterr().err
    assert "ni un dossier" in errors
    assert "n'existe pas" in errors


def test_points_survive_a_spreadsheet_that_cannot_spell_the_name(source):
    files = {"Łukasz Nguyễn_7_assignsubmission_file/a.ipynb": answered(source, "1")}
    grade(source, files)
    sheet = source.parent / "notes" / "questions_ouvertes.csv"
    marked = sheet.read_text("utf-8-sig").replace("4;;;", "4;1;- Précisez;")
    sheet.write_text(marked, "cp1252", errors="replace")
    for _ in range(2):
        (row,) = grade(source, files).values()
        assert (row["Note sur 20"], len(table(sheet))) == ("17", 1)
        (page,) = (source.parent / "notes" / "retours").iterdir()
        assert ">- Précisez<" in page.read_text("utf-8")


def test_points_given_to_an_earlier_text_are_withdrawn_with_a_remark(source):
    grade(source, {"a.ipynb": answered(source, "1")})
    sheet = source.parent / "notes" / "questions_ouvertes.csv"
    sheet.write_text(sheet.read_text("utf-8").replace("4;;;", "4;1;;"), "utf-8")
    row = grade(source, {"a.ipynb": answered(source, "1", [("jamais", "pas")])})["a"]
    assert row["Q4 (sur 4)"] == ""
    assert "n'est plus celle" in row["Remarques"]


def test_moodle_can_tell_whose_each_feedback_page_is(source):
    names = ["Zoé", "éloïse D’Argent", "Dupont, J.-P."]
    files = {
        f"{name}_{number}_assignsubmission_file/a.ipynb": answered(source, number, [NO_TEXT])
        for number, name in enumerate(names, 1)
    }
    lines = [f'Participant{number},"{name}",' for number, name in enumerate([*names, "Yann"], 1)]
    Path("form.csv").write_text("\n".join(["Identifiant,Nom complet,Note", *lines]), "utf-8")
    files["Yann_4_assignsubmission_file/a.pdf"] = "%PDF"
    rows = grade(source, files, "--worksheet=form.csv")
    assert [label[0] for label in rows] == ["D", "é", "Y", "Z"]
    with ZipFile("notes/retours.zip") as archive:
        assert [name.split("_")[1:] for name in archive.namelist()] == [
            [number, "assignsubmission", "file", "retour.html"] for number in "123"
        ]


def test_a_provisional_mark_reaches_moodle_only_once_it_is_final(source):
    Path("form.csv").write_text("Identifiant,Note\nParticipant1,\n", "utf-8")
    files = {"A_1_assignsubmission_file/a.ipynb": answered(source, "1")}
    sheet = Path("notes/questions_ouvertes.csv")

    def for_moodle():
        grade(source, files, "--worksheet", "form.csv")
        pages = ZipFile("notes/retours.zip").namelist()
        return [row["Note"] for row in table("notes/moodle.csv", ",")], len(pages)

    assert for_moodle() == ([], 0)
    blank = sheet.read_text("utf-8")
    sheet.write_text(blank.replace("4;;;", "4;1;;"), "utf-8")
    assert for_moodle() == (["17.00"], 1)
    sheet.write_text(blank, "utf-8")
    assert for_moodle() == ([], 0)


def test_refused_answer_is_not_a_blank_and_a_refused_text_is_held(source):
    edits = [('"1", aic', '"1", "beaucoup"'), ('"4", reason', '"4", reason * 200')]
    files = {"a.ipynb": answered(source, "1", edits), "b.ipynb": answered(source, "2")}
    assert grade(source, files)["a"]["État"] == "provisoire, à vérifier"
    report = (source.parent / "notes" / "bilan.html").read_text("utf-8")
    assert "50 %</td><td>0</td>" in report
    assert "avec 1 note provisoire" in report


def test_worksheet_needs_a_numeric_grade(source, capsys):
    form = source.parent / "form.csv"
    hand_in({"a.ipynb": answered(source, "1")})
    form.write_text("Identifiant,Note,Barème\nParticipant9,,Acquis\n", "utf-8")
    assert main(["grade", "copies.zip", "--assignment", str(source), "--worksheet=form.csv"]) == 1
    assert "en points" in capsys.readouterr().err


def changed(source, old, new):
    """The same assignment, in another file."""
    other = source.with_name("modifié.py")
    assert old in source.read_text("utf-8")
    other.write_text(source.read_text("utf-8").replace(old, new), "utf-8")
    return other


@pytest.mark.parametrize("stamps", ["all", "printed", "of 0.2", "none"])
def test_a_changed_shipped_assignment_is_never_marked_against_the_shipped_key(
    source, stamps, capsys
):
    text = shipped()["devoir1"].read_text("utf-8")
    mine = Path("devoir1.py")
    mine.write_text(
        text.replace("(VIF) d'`azote`", "(VIF) d'`humus`").replace('l)["azote"]', 'l)["humus"]'),
        "utf-8",
    )
    copy = answered(mine, "1")
    if stamps != "all":
        del copy["metadata"]["varsel"]["source"]
    if stamps in ("of 0.2", "none"):
        del copy["cells"][-2:]
    if stamps == "none":
        copy["metadata"] = {}
    hand_in({"a.ipynb": copy})
    assert main(["grade", "copies.zip", "-o", "notes"]) == 1
    assert "le devoir fourni devoir1" in capsys.readouterr().err
    assert snapshot() == {}
    assert outcome(grade(mine, {"a.ipynb": copy})["a"]) == ("20", "provisoire")
    for output in (capsys.readouterr().out, Path("notes/bilan.html").read_text("utf-8")):
        assert str(mine.resolve()) in output


def test_a_corrected_key_grades_the_one_version_that_the_teacher_accepts(source, capsys):
    faulty = changed(source, *WRONG_AIC)
    files = {"a.ipynb": answered(faulty, "1", [WRONG_AIC[::-1], NO_TEXT])}
    version = Homework(faulty).version
    assert outcome(grade(faulty, files)["a"]) == ("12", "notée")
    assert run_grade(source) == 1
    assert "seul le code diffère" in (error := capsys.readouterr().err)
    assert f"--accept {version}" in error
    files["b.ipynb"] = answered(changed(source, "Quel est l'AIC", "Quel est le BIC"), "2")
    for options in (["--accept", version], []):
        rows = grade(source, files, *options)
        assert (outcome(rows["a"]), outcome(rows["b"])) == (("16", "notée"), ("", "non notée"))
        assert f"1 copie de la version {version}" in capsys.readouterr().out


def test_resaving_the_source_on_windows_keeps_its_version(source):
    version = Homework(source).version
    source.write_bytes(source.read_text("utf-8").replace("\n", "\r\n").encode("utf-8-sig"))
    assert Homework(source).version == version


def test_a_folder_holds_one_assignment_and_only_its_current_pages(source, capsys):
    grade(source, {"a.ipynb": answered(source, "1"), "b.ipynb": answered(source, "2")})
    grade(source, {"a.ipynb": answered(source, "1")})
    assert [page.name for page in Path("notes/retours").iterdir()] == ["a_retour.html"]
    before, second = snapshot(), changed(source, '"mon_devoir"', '"second"')
    hand_in({"a.ipynb": answered(second, "1")})
    assert run_grade(second) == 1
    assert "du devoir « mon_devoir »" in capsys.readouterr().err
    assert snapshot() == before


@pytest.mark.parametrize(
    ("solution", "given", "points"),
    [
        ("full.params", "full.params[::-1]", "4"),
        ("full.params", "list(full.params)", "4"),
        ("full.params", "full.params.set_axis(full.params.index[::-1])", "0"),
        ("full.params", "full.params.set_axis(list('abcdefg'))", ""),
        ("list(full.params)", "full.params", ""),
    ],
)
def test_named_values_are_marked_by_name_or_left_to_the_teacher(source, solution, given, points):
    text = source.read_text("utf-8").replace('number("1"', 'numbers("1"')
    source.write_text(text.replace("vt.aic(full)", solution), "utf-8")
    copy = answered(source, "1", [(f"aic = {solution}", f"aic = {given}")])
    assert grade(source, {"a.ipynb": copy})["a"]["Q1 (sur 4)"] == points


def test_an_accepted_version_is_not_judged_on_trials_that_it_never_ran(source):
    copy, version = answered(source, "1", [WRONG_AIC, NO_TEXT]), Homework(source).version
    row = grade(changed(source, "20, 1)", "30, 1)"), {"a.ipynb": copy}, "--accept", version)["a"]
    assert (row["Q1 (sur 4)"], row["Q3 (sur 6)"]) == ("0", "")
