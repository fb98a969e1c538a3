"""The process in which one copy is re-executed: worker COPY RESULT."""

import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from varsel_teach.writing import write_file

if __name__ == "__main__":
    notebook = nbformat.read(sys.argv[1], 4)
    for cell in notebook.cells:
        cell.metadata = {}  # a tag could have the cell skipped
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
    NotebookClient(notebook, kernel_name="python3", allow_errors=True).execute()
    write_file(Path(sys.argv[2]), nbformat.writes(notebook))
