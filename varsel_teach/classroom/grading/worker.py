"""The process in which one copy is re-executed: worker COPY RESULT."""

import sys

import nbformat
from nbclient import NotebookClient

if __name__ == "__main__":
    notebook = nbformat.read(sys.argv[1], 4)
    for cell in notebook.cells:
        cell.metadata = {}  # a tag could have the cell skipped
        if cell.cell_type == "code":
            cell.outputs = []
    NotebookClient(notebook, kernel_name="python3", allow_errors=True).execute()
    nbformat.write(notebook, sys.argv[2])
