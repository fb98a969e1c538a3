"""By lesson: total, first cell, slowest cell, slowest exercise, slowest control by widget.

A control is timed until its widget first shows something new, and until it has finished.
"""

import json
import os
from datetime import datetime
from tempfile import TemporaryDirectory

import nbformat
from nbclient import NotebookClient

from benchmarks.timing import ROOT, duration, row
from varsel_teach.classroom.notebooks import solved_notebook
from varsel_teach.exercises.sources import checked_exercises, lesson_sources

DRIVE_WIDGETS = """
def _slowest_controls():
    import gc, json, time
    from tests.widgets.driving import controls_of, settings_of
    from varsel_teach.widgets.base import Explorer
    slowest = {}
    for explorer in [item for item in gc.get_objects() if issubclass(type(item), Explorer)]:
        shown = []
        explorer.panel.observe(lambda _, shown=shown: shown.append(time.perf_counter()), "value")
        for control in list(controls_of(explorer)):
            settings = settings_of(control)
            for value in settings[:3] + settings[-1:]:
                shown.clear()
                started = time.perf_counter()
                control.value = value
                shown.append(time.perf_counter())
                times = shown[0] - started, shown[-1] - started
                name = type(explorer).__name__
                slowest[name] = list(map(max, slowest.get(name, times), times))
    print(json.dumps(slowest))
_slowest_controls()
"""


def _seconds(cell: nbformat.NotebookNode) -> float:
    times = cell.metadata["execution"]
    start, end = (
        datetime.fromisoformat(times[f"iopub.status.{state}"]) for state in ("busy", "idle")
    )
    return (end - start).total_seconds()


def run() -> None:
    for source in lesson_sources():
        notebook = solved_notebook(source)
        notebook.cells.append(nbformat.v4.new_code_cell(DRIVE_WIDGETS))
        client = NotebookClient(
            notebook, extra_arguments=["--log-level=ERROR"], store_widget_state=False
        )
        with TemporaryDirectory() as folder:
            client.execute(cwd=folder, env=os.environ | {"PYTHONPATH": str(ROOT)})
        *cells, driver = [cell for cell in notebook.cells if cell.cell_type == "code"]
        times = [_seconds(cell) for cell in cells]
        exercise = max(_seconds(cell) for cell in cells if checked_exercises(cell.source))
        widgets = ", ".join(
            f"{name} {duration(first)}" + f" (fin : {duration(last)})" * (last > first + 0.05)
            for name, (first, last) in json.loads(driver.outputs[-1].text).items()
        )
        row(
            source.name[:2],
            *map(duration, (sum(times), times[0], max(times[1:]), exercise)),
            widgets,
        )
