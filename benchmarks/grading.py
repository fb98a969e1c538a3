"""`varsel grade` on 200 copies, against nbgrader on the same questions."""

import json
import re
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat

from benchmarks.timing import duration, row, wall_seconds
from tests.classroom.copies import answered, guide_example
from varsel_teach.classroom.notebooks import KERNEL

COPIES, NBGRADER_COPIES = 200, 10  # nbgrader's time per copy does not depend on their number
SETUP = """import numpy as np, varsel_teach as vt
data = vt.simulate(80, 6, coef=[1, 0, 0.3, 0.3], rho=0.5, seed=1)"""
CHECKS = (
    'assert abs(aic - vt.aic(vt.lm("y ~ .", data))) < 1e-6',
    'assert set(kept) == set(vt.step("y ~ .", data, "backward", "BIC").terms)',
    "assert abs(bic(3, 20, 1) - 20 * np.log(3 / 20) - 2 * np.log(20)) < 1e-6",
)


def _nbgrader_notebook(source: Path) -> nbformat.NotebookNode:
    cells = [nbformat.v4.new_code_cell(SETUP)]
    solutions = re.findall(
        r"((?:def .*?\n)? *# <solution>\n.*?)# </solution>",
        source.read_text("utf-8").replace("# %%\n", "\0"),
        re.DOTALL,
    )
    for number, (solution, check) in enumerate(zip(solutions, CHECKS, strict=False)):
        for code, graded in ((solution.rpartition("\0")[2], False), (check, True)):
            flags = {
                "grade": graded,
                "solution": not graded,
                "locked": graded,
                "schema_version": 3,
                "grade_id": f"q{number}{graded}",
            }
            cells.append(
                nbformat.v4.new_code_cell(
                    code, metadata={"nbgrader": flags | ({"points": 1} if graded else {})}
                )
            )
    return nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": KERNEL})


def run() -> None:
    with TemporaryDirectory() as root:
        folder = Path(root)
        source = guide_example(folder)
        (folder / "copies").mkdir()
        for student in range(COPIES):
            (folder / "copies" / f"{student}.ipynb").write_text(
                json.dumps(answered(source, student))
            )
        command = [sys.executable, "-m", "varsel_teach", "grade", "copies", "--assignment", source]
        ours = wall_seconds(command, cwd=folder) / COPIES
        assert (folder / "notes-copies" / "notes.csv").read_text("utf-8-sig").count(
            ";20;"
        ) == COPIES

        notebook = _nbgrader_notebook(source)
        for place in ["source", *(f"submitted/s{student}" for student in range(NBGRADER_COPIES))]:
            (folder / place / "devoir").mkdir(parents=True)
            nbformat.write(notebook, folder / place / "devoir" / "devoir.ipynb")
        nbgrader = [sys.executable, "-m", "nbgrader"]
        lenient = "--ClearSolutions.enforce_metadata=False"
        wall_seconds([*nbgrader, "generate_assignment", "devoir", lenient], cwd=folder)
        theirs = wall_seconds([*nbgrader, "autograde", "devoir"], cwd=folder) / NBGRADER_COPIES
        wall_seconds([*nbgrader, "export"], cwd=folder)
        assert (folder / "grades.csv").read_text().count("3.0,3.0") == NBGRADER_COPIES
    row("correction, par copie", duration(ours), duration(theirs), f"{theirs / ours:.0f}×")
