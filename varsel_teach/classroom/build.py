"""Write the generated notebooks, or check that they match their sources."""

from collections.abc import Sequence
from pathlib import Path

import nbformat

from varsel_teach.classroom import notebooks
from varsel_teach.errors import VarselError
from varsel_teach.exercises.sources import lesson_sources
from varsel_teach.resources import COURSE, SOURCES, WELCOME
from varsel_teach.writing import write_file


def student_path(source: Path) -> Path:
    return COURSE / f"{source.stem}.ipynb"


def corrige_path(source: Path) -> Path:
    return COURSE / "corriges" / f"{source.stem}.ipynb"


def chosen_lessons(numbers: Sequence[int]) -> list[Path]:
    """The sources of these lessons; all of them if none is named."""
    by_number = {int(source.name[:2]): source for source in lesson_sources()}
    if unknown := [number for number in numbers if number not in by_number]:
        raise VarselError(
            f"Il n'y a pas de leçon {unknown[0]} : la dernière est la {max(by_number)}."
        )
    return [by_number[number] for number in numbers or by_number]


def _with_welcome(numbers: Sequence[int]) -> list[Path]:
    return chosen_lessons(numbers) + ([] if numbers else [SOURCES / f"{WELCOME}.py"])


def build(numbers: Sequence[int]) -> list[Path]:
    outputs = {student_path(s): notebooks.student_notebook(s) for s in _with_welcome(numbers)}
    outputs |= {corrige_path(s): notebooks.executed_notebook(s) for s in chosen_lessons(numbers)}
    for path, notebook in outputs.items():
        write_file(path, notebooks.to_text(notebook))
    return list(outputs)


def stale(numbers: Sequence[int]) -> list[Path]:
    """Generated notebooks that are missing, outdated or left without a source."""

    def inputs(notebook: nbformat.NotebookNode) -> list[object]:
        return [(cell.id, cell.source, cell.metadata) for cell in notebook.cells]

    expected = {student_path(s): notebooks.student_notebook(s) for s in _with_welcome(numbers)}
    expected |= {corrige_path(s): notebooks.corrige_notebook(s) for s in chosen_lessons(numbers)}
    outdated = [
        path
        for path, notebook in expected.items()
        if not path.exists() or inputs(nbformat.read(path, 4)) != inputs(notebook)
    ]
    present = [] if numbers else [*COURSE.glob("*.ipynb"), *COURSE.glob("corriges/*.ipynb")]
    return outdated + [path for path in present if path not in expected]
