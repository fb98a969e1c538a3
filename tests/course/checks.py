"""What every lesson owes its reader. Each check returns the faults that it finds."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import nbformat

from varsel_teach.classroom import build, notebooks
from varsel_teach.data.bundled import artificial_nature, dataset_names
from varsel_teach.exercises.bank import Bank, load_bank
from varsel_teach.exercises.saved import cell_records
from varsel_teach.exercises.sources import checked_exercises, tags
from varsel_teach.resources import DATASETS, SOURCES

CONVENTIONAL = {"0.05", "0.01", "0.001", "0.1", "0.10", "0.5", "0.95", "1.96"}
SECTIONS = ("Objectifs", "Prérequis", "Durée", "## À retenir", "## L'équivalent en R", "```r")


@dataclass
class Lesson:
    source: Path
    student: Any
    corrige: Any
    bank: Bank
    welcome: str

    @classmethod
    def of(cls, source):
        paths = build.student_path(source), build.corrige_path(source)
        welcome = (SOURCES / "bienvenue.py").read_text("utf-8")
        student, corrige = (nbformat.read(path, 4) for path in paths)
        return cls(source, student, corrige, load_bank(source.name[:2]), welcome)

    def text(self, kind):
        return "\n".join(cell.source for cell in self.corrige.cells if cell.cell_type == kind)

    @property
    def printed(self):
        views = (
            o.get("text") or o.get("data", {}).get("text/plain", "") for o in outputs(self.corrige)
        )
        return "\n".join(views)

    @property
    def r_code(self):
        return "\n".join(re.findall(r"```r\n(.*?)```", self.text("markdown"), re.DOTALL))


def outputs(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


def failing(**requirements):
    return [name for name, holds in requirements.items() if not holds]


def anatomy(lesson):
    text, cells, names = lesson.text("markdown"), lesson.corrige.cells, list(lesson.bank.problems)
    checked = [name for cell in cells for name in checked_exercises(cell.source)]
    return [section for section in SECTIONS if section not in text] + failing(
        checked_in_order=list(dict.fromkeys(checked)) == names,
        stated_in_order=re.findall(r"### Exercice (\d+\.\d+)", text) == names,
        six_exercises=len(names) >= 6,
        quiz_last=cells[-1].source == f'vt.quiz("{int(lesson.source.name[:2])}")',
        eight_slides=sum("slide" in tags(cell) for cell in cells) >= 8,
        linked=f"({lesson.source.stem}.ipynb)" in lesson.welcome,
    )


def corrige(lesson):
    passed = set(re.findall(r"✓ Exercice (\d+\.\d+)", lesson.printed))
    return failing(
        all_right=passed == set(lesson.bank.problems),
        no_warning=not any(output.get("name") == "stderr" for output in outputs(lesson.corrige)),
        no_error=not any(output.output_type == "error" for output in outputs(lesson.corrige)),
        errors_count=not any(notebooks.RUNS_ON in tags(cell) for cell in lesson.corrige.cells),
        small=len(notebooks.to_text(lesson.corrige).encode()) < 500_000,
    )


def prose_decimals(lesson):
    """(whole part, decimals, whether a power of ten follows), in the prose and its formulas."""

    def commas_of_decimals_only(maths):
        return maths[0].replace("{,}", "§").replace(",", ";")

    found = []
    for cell in lesson.corrige.cells:
        if cell.cell_type == "markdown":
            text = re.sub(r"```.*?```|`.*?`", "", cell.source, flags=re.DOTALL)
            text = re.sub(r"\$\$.+?\$\$|\$[^$]+\$", commas_of_decimals_only, text, flags=re.DOTALL)
            found += re.findall(r"(\d+)[,§](\d+)(\s*\\times\s*10\^)?", text)
    return found


def decimals(lesson):
    """Those of the prose that the notebook does not print."""
    widgets = "".join(o.get("data", {}).get("text/html", "") for o in outputs(lesson.corrige))
    shown = " ".join(
        [lesson.printed, lesson.text("code"), re.sub(r"<style>.*?</style>|<.*?>", " ", widgets)]
    )
    values = {float(text) for text in re.findall(r"\d+\.?\d*(?:e[-+]?\d+)?", shown)}
    unsupported = []
    for whole, digits, scaled in prose_decimals(lesson):
        number, slack = float(f"{whole}.{digits}"), 0.51 * 10 ** -len(digits)
        scales = [10**power for power in range(-12, 60)] if scaled else (1, 100)
        found = any(abs(value * scale - number) <= slack for value in values for scale in scales)
        if not found and f"{whole}.{digits}" not in CONVENTIONAL:
            unsupported.append(f"{whole},{digits}")
    return unsupported


def r_data(lesson):
    """The R code reads each table that it uses, and says if it is artificial."""
    used = [name for name in dataset_names() if re.search(rf"\b{name}\b", lesson.r_code)]
    faults = [] if used else ["no data"]
    for name in used:
        first_use = re.search(rf"^.*\b{name}\b.*$", lesson.r_code, re.MULTILINE)[0]
        path, nature = (
            re.match(rf'{name} <- read\.csv\("(.*?)"', first_use),
            artificial_nature(name),
        )
        faults += failing(
            read=path and (DATASETS.parent / path[1]).is_file(),
            labelled=not nature or f"données {nature}" in first_use,
        )
    return faults


def handed_out(lesson):
    cells = lesson.student.cells
    return failing(
        no_output=outputs(lesson.student) == [],
        no_solution="<solution>" not in json.dumps(lesson.student),
        runs_on=all(notebooks.RUNS_ON in tags(c) for c in cells if checked_exercises(c.source)),
    )


def untouched_run(lesson):
    run = notebooks.execute(lesson.student, allow_errors=True)
    records = [record for cell in run.cells for record in cell_records(cell)]
    statuses = {record["exercise"]: record["status"] for record in records if "exercise" in record}
    return failing(
        no_error=not any(output.output_type == "error" for output in outputs(run)),
        all_untried=statuses == dict.fromkeys(lesson.bank.problems, "untried"),
    )
