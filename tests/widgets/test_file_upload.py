from datetime import UTC, datetime
from html import unescape

import pandas as pd
import pytest

import varsel_teach as vt
from tests.widgets.driving import drive
from varsel_teach.display.typography import with_french_spacing as spaced
from varsel_teach.widgets.file_upload import CHOICE_FILE, EXAMPLE, FileUpload

FRENCH = "Blé;Rendement;size\r\ndur;61,25;1\r\ntendre;;2\r\ndur;70,5;3\r\n".encode("cp1252")
OTHER = b"a,b\n1,2\n3,4\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path / "donnees"


def send(widget, name, content):
    file = {"name": name, "type": "", "size": len(content), "content": memoryview(content)}
    widget.uploader.value = [file | {"last_modified": datetime(2025, 1, 1, tzinfo=UTC)}]
    return widget


def shown(widget):
    return unescape(widget.panel.value)


def test_the_example_says_so_and_writes_nothing(folder):
    widget = FileUpload()
    pd.testing.assert_frame_equal(widget.read(), vt.load_data("ozone"))
    assert "ce ne sont pas vos données" in shown(widget)
    assert not folder.exists()


def test_an_upload_is_saved_read_and_described(folder):
    widget = send(FileUpload(), "blé.csv", FRENCH)
    assert (folder / "blé.csv").read_bytes() == FRENCH
    assert widget.read()["Rendement"].sum() == 131.75
    for text in ("3 lignes, 3 colonnes, 1 valeur manquante", ">texte<", ">nombre<", ">61.25<"):
        assert text in shown(widget)
    assert "Taille" not in shown(widget)
    drive(widget)


def test_a_new_kernel_finds_the_last_choice():
    send(send(FileUpload(), "z.csv", OTHER), "blé.csv", FRENCH)
    assert "Blé" in FileUpload().read()
    FileUpload().choice.value = "z.csv"
    assert list(FileUpload().read()) == ["a", "b"]
    FileUpload().choice.value = EXAMPLE
    assert FileUpload().is_example


def test_the_same_file_can_be_sent_again():
    widget = send(FileUpload(), "a.csv", OTHER)
    widget.choice.value = EXAMPLE
    assert not send(widget, "a.csv", OTHER).is_example


def test_a_file_of_the_same_name_is_kept(folder):
    widget = send(send(FileUpload(), "a.csv", OTHER), "a.csv", FRENCH)
    assert (folder / "a.ancien-1.csv").read_bytes() == OTHER
    assert "Rendement" in shown(widget)
    assert "Rendement" in FileUpload().read()


@pytest.mark.parametrize(
    ("name", "saved"),
    [("../a.csv", "a.csv"), ("C:\\moi\\a.csv", "a.csv"), ("..", "sans_nom"), (".choix", "choix")],
)
def test_only_the_base_name_is_used(folder, name, saved):
    send(FileUpload(), name, OTHER)
    assert {path for path in folder.parent.rglob("*") if path.is_file()} == {
        folder / saved,
        folder / CHOICE_FILE,
    }


def test_an_ambiguous_file_fails_until_an_argument_settles_it():
    widget = send(FileUpload(), "a.tsv", b"nom\tpoids\na\t1,250\nb\t2,500\n")
    assert "argument decimal" in shown(widget)
    with pytest.raises(vt.VarselError, match="argument decimal"):
        FileUpload().read()
    assert list(FileUpload(decimal=",").read()["poids"]) == [1.25, 2.5]


def test_a_vanished_file_is_an_error_and_not_the_example(folder):
    send(FileUpload(), "a.csv", OTHER)
    (folder / "a.csv").unlink()
    with pytest.raises(vt.VarselError, match="n'existe pas"):
        FileUpload().read()


def test_files_copied_by_hand_are_found_but_never_guessed_between(folder):
    folder.mkdir()
    (folder / "a.csv").write_bytes(OTHER)
    (folder / "~$a.xlsx").touch()
    assert list(FileUpload().read()) == ["a", "b"]
    (folder / "b.csv").write_bytes(FRENCH)
    with pytest.raises(vt.VarselError, match="plusieurs fichiers"):
        FileUpload().read()


def test_a_failed_save_is_an_error_and_not_the_example(folder):
    folder.write_text("a file, where the folder should be")
    widget = send(FileUpload(), "a.csv", OTHER)
    assert spaced("Impossible d'enregistrer « a.csv »") in shown(widget)
    with pytest.raises(vt.VarselError, match="Impossible d'enregistrer"):
        widget.read()


def test_names_are_escaped_and_a_wide_table_is_cut():
    table = pd.DataFrame(1, index=range(3), columns=[f"<i>{rank}" for rank in range(80)])
    widget = send(FileUpload(), "a.csv", table.to_csv(index=False).encode())
    assert "<i>" not in widget.panel.value
    assert "80 colonnes" in shown(widget)
    assert "<i>79" not in shown(widget)
