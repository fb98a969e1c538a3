"""Students' copies, made by running an assignment's cells, and the teacher's side of grading."""

import csv
import json
import re
from pathlib import Path
from unittest.mock import patch
from zipfile import ZIP_DEFLATED, ZipFile

from varsel_teach.classroom.handout import handout
from varsel_teach.classroom.homework import Homework
from varsel_teach.classroom.notebooks import generate
from varsel_teach.cli import main
from varsel_teach.exercises.sources import with_solution

GUIDE = Path(__file__).parents[2] / "docs" / "devoirs.md"
SHEET = Path("notes/questions_ouvertes.csv")
# Edits of the guide's example, whose questions are worth 4, 6, 6 and 4 points.
WRONG_AIC = ("aic = vt.aic(full)", "aic = full.aic")
NO_TEXT = ('reason = """Le R² ne baisse jamais quand on ajoute une variable."""', "reason = ...")


def guide_example(folder):
    source = folder / "mon_devoir.py"
    source.write_text(
        re.findall(r"```python\n(.*?)```", GUIDE.read_text("utf-8"), re.DOTALL)[0], "utf-8"
    )
    return source


def filled_in(source, student, edits=(), solved=True):
    """The handout, not yet run; `edits` are (old, new) replacements in its code."""
    homework = Homework(source)
    notebook = handout(homework)
    solutions = {c.id: c.source for c in generate(homework.source, with_solution, False).cells}
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.source = solutions.get(cell.id, cell.source) if solved else cell.source
            for old, new in [('student="..."', f'student="{student}"'), *edits]:
                cell.source = cell.source.replace(old, new)
    return notebook


def answered(source, student, edits=(), solved=True):
    """The saved notebook, as a dict. No kernel runs, so its records do not name their code."""
    notebook, namespace = filled_in(source, student, edits, solved), {}
    for cell in notebook.cells:
        if cell.cell_type == "code" and cell.id != "summary":
            with patch("varsel_teach.exercises.assignment.show") as show:
                exec(cell.source, namespace)
            cell.outputs = [
                {"output_type": "display_data", "metadata": {}, "data": call.args[0]}
                for call in show.mock_calls
            ]
    return json.loads(json.dumps(notebook))


def cell_of(notebook, question):
    return next(cell for cell in notebook["cells"] if f'("{question}", ' in cell["source"])


def table(path, delimiter=";"):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter=delimiter))


def save_table(path, rows, delimiter=";", encoding="utf-8-sig"):
    with Path(path).open("w", encoding=encoding, errors="replace", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), delimiter=delimiter)
        writer.writeheader()
        writer.writerows(rows)


def decide(copy, question, points, comment=""):
    """Fill in a row of the teacher's sheet, or add one."""
    rows = table(SHEET)
    row = next((r for r in rows if r["Copie"].startswith(copy) and r["Question"] == question), None)
    if row is None:
        columns = SHEET.read_text("utf-8-sig").splitlines()[0].split(";")
        rows.append(row := dict.fromkeys(columns, "") | {"Copie": copy, "Question": question})
    row |= {"Points": str(points), "Commentaire": comment}
    save_table(SHEET, rows)


def hand_in(files):
    with ZipFile("copies.zip", "w", ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, json.dumps(content) if isinstance(content, dict) else content)


def run_grade(source, *options):
    return main(["grade", "copies.zip", "--assignment", str(source), "-o", "notes", *options])


def marks():
    return {row["Copie"].removesuffix(".ipynb"): row for row in table("notes/notes.csv")}


def grade(source, files, *options):
    hand_in(files)
    assert run_grade(source, *options) == 0
    return marks()


def outcome(row):
    return row["Note sur 20"], row["État"]


def snapshot(folder="notes"):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}
