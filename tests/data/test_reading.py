import numpy as np
import pandas as pd
import pytest
from openpyxl import Workbook

import varsel_teach as vt
from varsel_teach.data import grids

CLEAN = pd.DataFrame(
    {
        "code": ["01", "2A", "33", "75"],
        "variété": ["Blé d'été", "None", "Maïs; œil", "Orge"],
        "Part (%)": [1234.5, np.nan, -0.25, 7.0],
        "NG/m²": [12000, 850, 3, 40],
    }
)
FRENCH = CLEAN.to_csv(index=False, sep=";", decimal=",", lineterminator="\n")
FORMS = {
    "plain": CLEAN.to_csv(index=False).encode(),
    "excel": FRENCH.replace("\n", "\r\n").encode("cp1252"),
    "bom": FRENCH.encode("utf-8-sig"),
    "unicode text": CLEAN.to_csv(index=False, sep="\t", decimal=",").encode("utf-16"),
    "quoted decimal commas": CLEAN.to_csv(index=False, decimal=",").encode(),
    "spaces": CLEAN.to_csv(index=False, sep=" ", na_rep="NA").encode(),
    "thousands": FRENCH.replace("1234,5", "1\u202f234,5").replace("12000", "12 000").encode(),
    "dotted thousands": FRENCH.replace("1234,5", "1.234,5").encode(),
    "trailing separators": FRENCH.replace("\n", ";;\n").encode(),
    "empty rows": FRENCH.replace("\n", "\n;;;\n\n").encode(),
    "title": f"sep=;\nEssai de 2024;;;\n\n{FRENCH}".encode(),
    "footer": f"{FRENCH}Total;;1241,25;12893\n\nSource : notre essai\n".encode(),
    "typed by hand": FRENCH.replace("-0,25", " −0.25 ").replace("None;", "None;n.d.").encode(),
    "formula error": FRENCH.replace("None;", "None;#DIV/0!").encode(),
}


@pytest.fixture
def read(tmp_path):
    def read(content, name="mesures.csv", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return vt.read_table(tmp_path / name, **options)

    return read


@pytest.mark.parametrize("form", FORMS)
def test_ordinary_file_reads_like_its_clean_twin(read, form):
    pd.testing.assert_frame_equal(read(FORMS[form]), CLEAN)


@pytest.mark.parametrize(
    "content",
    [
        '"y" "x"\n"a" 1.5 2\n"b" NA 3\n',
        '"";"y";"x"\n"a";1,5;2\n"b";NA;3\n',
        "y,x\na,1.5,2\nb,,3\n",
        "   y   x \na  1.5   2 \nb   NA   3 \n",
    ],
)
def test_row_names_become_the_index(read, content):
    expected = pd.DataFrame({"y": [1.5, np.nan], "x": [2, 3]}, index=["a", "b"])
    pd.testing.assert_frame_equal(read(content), expected)


def test_what_was_left_out_or_looks_like_a_slip_shows_in_results(read):
    data = read("g;y\nOui;1\noui;2\nnon;4\nnon;3\noui;7\nTotal;17\n")
    assert "ligne 7" in str(vt.lm("y ~ g", data))
    assert "« Oui » et « oui »" in str(vt.lm("y ~ g", data))


def test_workbook(tmp_path):
    book, path = Workbook(), tmp_path / "essai.xlsx"
    for row in [
        ["Un titre"],
        [],
        list(CLEAN),
        *CLEAN.astype(object).where(CLEAN.notna(), None).to_numpy().tolist(),
    ]:
        book.active.append(row)
    book.active["C4"] = "1 234,5"
    notes = book.create_sheet("Notes")
    book.save(path)
    pd.testing.assert_frame_equal(vt.read_table(path), CLEAN)
    notes.append(["autre chose"])
    book.save(path)
    with pytest.raises(vt.VarselError, match=r"« Notes ».*sheet"):
        vt.read_table(path)
    pd.testing.assert_frame_equal(vt.read_table(path, sheet=1), CLEAN)


@pytest.mark.parametrize(
    ("content", "message", "options", "column"),
    [
        (
            "x;y\n1;5\n2;abs\n3;6\n",
            "« y ».*« abs ».*ligne 3.*na_values",
            {"na_values": ["abs"]},
            [5, np.nan, 6],
        ),
        ("x;y\n1;1\n2;2\n3;3+\n", "text", {"text": ["y"]}, ["1", "2", "3+"]),
        ("x;y\nkg;m\n1;5\n2;6\n", "skip_rows", {"skip_rows": [2]}, [5, 6]),
        ("x\ty\n1\t1,234\n2\t5,678\n", "decimal", {"decimal": "."}, [1234, 5678]),
        ("x;y\n1,5;1.234\n2,5;12\n", "decimal", {"decimal": ","}, [1234, 12]),
        ("1;5\n2;6\n", "header=0", {"header": 0}, [5, 6]),
        ("x,y\n1,5\n2,6,5\n3,7\n4,8\n", "ligne 3 a 3 valeurs", {"skip_rows": 3}, [5, 7, 8]),
    ],
)
def test_ambiguous_file_names_the_argument_that_settles_it(read, content, message, options, column):
    with pytest.raises(vt.VarselError, match=message):
        read(content)
    pd.testing.assert_series_equal(
        read(content, **options).iloc[:, 1], pd.Series(column), check_names=False
    )


def test_other_column_types(read):
    data = read("a;a;b;c\nVRAI;12 %;1,234;1\nFAUX;7,5 %;2,345;2\n")
    assert data.to_dict("list") == {
        "a": [True, False],
        "a.1": [12, 7.5],
        "b": [1.234, 2.345],
        "c": [1, 2],
    }
    assert read("y\n1,5\n2,25\n3,5\n", sep=";")["y"].tolist() == [1.5, 2.25, 3.5]


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        (b"", "a.csv", "pas de tableau"),
        (b"x,y\n1,\x002\n", "a.csv", "abîmé|texte"),
        (b"x,y", "a.xlsx", "classeur"),
        (b'x,y\n1,"2\n3,4\n', "a.csv", "guillemet|séparateur"),
    ],
)
def test_unreadable_file(read, content, name, message):
    with pytest.raises(vt.VarselError, match=message):
        read(content, name)


def test_missing_or_oversized_file(read, tmp_path, monkeypatch):
    monkeypatch.setattr(grids, "MAX_TEXT_BYTES", 10)
    with pytest.raises(vt.VarselError, match="limite"):
        read(FRENCH)
    with pytest.raises(vt.VarselError, match=r"Vouliez-vous dire « mesures\.csv »"):
        vt.read_table(tmp_path / "mesure.csv")


@pytest.mark.parametrize("missing", ["", "NA", "-999"])
def test_missing_values_among_plain_numbers(read, missing):
    table = read(f"a;b\n1,5;1\n{missing};2\n0;3\n", na_values=[-999])
    np.testing.assert_array_equal(table["a"], [1.5, np.nan, 0])


@pytest.mark.parametrize("amount", ["{} €", "€ {}", "${}", "{}$", "£{}"])
def test_a_currency_sign_on_either_side(read, amount):
    table = read(f"prix;n\n{amount.format('4,5')};1\n{amount.format(30)};2\n")
    assert table["prix"].tolist() == [4.5, 30]
