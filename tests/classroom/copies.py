"""Students' copies, made by running an assignment's cells as Jupyter would."""

import json
import re
from pathlib import Path
from unittest.mock import patch

from varsel_teach.classroom.notebooks import generate
from varsel_teach.exercises.sources import read_source, with_blanks, with_solution

GUIDE = Path(__file__).parents[2] / "docs" / "devoirs.md"


def guide_example(folder):
    source = folder / "mon_devoir.py"
    source.write_text(
        re.findall(r"```python\n(.*?)```", GUIDE.read_text("utf-8"), re.DOTALL)[0], "utf-8"
    )
    return source


def answered(source, student, edits=(), solved=True):
    """The saved notebook, as a dict; `edits` are (old, new) replacements in its code."""
    notebook = generate(read_source(source), with_solution if solved else with_blanks, False)
    namespace = {}
    for cell in notebook.cells:
        if cell.cell_type == "code":
            for old, new in [('student="..."', f'student="{student}"'), *edits]:
                cell.source = cell.source.replace(old, new)
            with patch("varsel_teach.exercises.assignment.show") as show:
                exec(cell.source, namespace)
            cell.outputs = [
                {"output_type": "display_data", "metadata": {}, "data": call.args[0]}
                for call in show.mock_calls
            ]
    return json.loads(json.dumps(notebook))
