"""From one lesson source, the student's notebook and the corrigé."""

import hashlib
import json
import os
from base64 import b64decode, b64encode
from collections.abc import Callable
from copy import deepcopy
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import nbformat

from varsel_teach.display.typography import with_french_spacing
from varsel_teach.exercises.saved import MIME_TYPE, cell_digest, digest
from varsel_teach.exercises.sources import (
    checked_exercises,
    read_source,
    tags,
    with_blanks,
    with_solution,
)

WIDGET_MIME_TYPE = "application/vnd.jupyter.widget-view+json"
RUNS_ON = "raises-exception"  # the tag with which an error does not stop "run all"
_PAUSE = (
    "import varsel_teach as vt\n\n"
    "vt.pause_journal()  # ce corrigé ne compte pas dans votre avancement"
)
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}
# Progress bars come and go with the machine's load; threads only fight over small matrices.
QUIET_ENVIRONMENT = {"TQDM_DISABLE": "1", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


def fingerprint(notebook: Any) -> str:
    sources = "\0".join(cell.source for cell in notebook.cells)
    return hashlib.sha256(sources.encode()).hexdigest()[:12]


def generate(source: Any, rewrite: Callable[[str], str], keep_solutions: bool) -> Any:
    notebook = nbformat.v4.new_notebook(
        metadata={"kernelspec": KERNEL, "language_info": {"name": "python"}}
    )
    for position, original in enumerate(source.cells):
        if "solution" in tags(original) and not keep_solutions:
            continue
        cell = deepcopy(original)
        cell.id = f"cell-{position}"  # jupytext draws new ids at each reading
        cell.metadata = {"tags": tags(cell)} if tags(cell) else {}
        # For JupyterLab's presentation mode, where widgets stay live.
        role = next((tag for tag in tags(cell) if tag in ("slide", "fragment")), "skip")
        cell.metadata["slideshow"] = {"slide_type": role}
        if "folded" in tags(cell):
            cell.metadata["jupyter"] = {"source_hidden": True}
        if cell.cell_type == "code":
            cell.source = rewrite(cell.source)
        else:
            cell.source = with_french_spacing(cell.source)
        notebook.cells.append(cell)
    notebook.metadata["varsel"] = {"version": fingerprint(notebook)}
    return notebook


def student_notebook(source: Path) -> Any:
    notebook = generate(read_source(source), with_blanks, keep_solutions=False)
    for cell in notebook.cells:
        cell.metadata["varsel"] = cell_digest(cell.source)
        if cell.cell_type == "code" and checked_exercises(cell.source):
            cell.metadata["tags"] = [*tags(cell), RUNS_ON]
    notebook.metadata["varsel"]["revision"] = digest(json.dumps(notebook.cells, sort_keys=True))
    return notebook


def solved_notebook(source: Path) -> Any:
    return generate(read_source(source), with_solution, keep_solutions=True)


def corrige_notebook(source: Path) -> Any:
    notebook = solved_notebook(source)
    pause = nbformat.v4.new_code_cell(_PAUSE, id="pause")
    pause.metadata["slideshow"] = {"slide_type": "skip"}
    first = next(rank for rank, cell in enumerate(notebook.cells) if cell.cell_type == "code")
    notebook.cells.insert(first, pause)
    return notebook


def execute(notebook: Any, folder: Path | None = None, allow_errors: bool = False) -> Any:
    """In `folder`, or else in an empty one."""
    from nbclient import NotebookClient

    with TemporaryDirectory() as empty:
        client = NotebookClient(
            notebook, timeout=300, record_timing=False, store_widget_state=False
        )
        client.coalesce_streams, client.allow_errors = True, allow_errors
        client.extra_arguments = ["--log-level=ERROR", "--HistoryManager.enabled=False"]
        return client.execute(cwd=str(folder or empty), env=os.environ | QUIET_ENVIRONMENT)


def _smaller_png(encoded: str) -> str:
    from PIL import Image

    smaller = BytesIO()
    image = Image.open(BytesIO(b64decode(encoded))).convert("RGB")
    image.quantize(128, Image.Quantize.FASTOCTREE).save(smaller, "png", optimize=True)
    return b64encode(smaller.getvalue()).decode()


def executed_notebook(source: Path) -> Any:
    """The corrigé, with static views in place of widgets, and nothing that changes between runs."""
    notebook = corrige_notebook(source)
    metadata = deepcopy(notebook.metadata)
    execute(notebook).metadata = metadata
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            data = output.get("data", {})
            data.pop(WIDGET_MIME_TYPE, None)
            data.pop(MIME_TYPE, None)
            if "image/png" in data:
                data["image/png"] = _smaller_png(data["image/png"])
    return notebook


def to_text(notebook: Any) -> str:
    return str(nbformat.writes(nbformat.from_dict(notebook))) + "\n"
