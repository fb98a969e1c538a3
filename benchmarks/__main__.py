"""python -m benchmarks [SECTION ...] prints Markdown tables; all sections by default."""

import os
import sys
from importlib import import_module

SECTIONS = (
    "fits",
    "step",
    "glm_searches",
    "replicates",
    "subsets",
    "lasso",
    "factors",
    "ridge",
    "lolo",
    "python_peers",
    "scaling",
    "paint",
    "grading",
    "waits",
    "lessons",
)

if __name__ == "__main__":
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", TQDM_DISABLE="1")
    import_module("varsel_teach.selection.warm_up").warm_up()
    for section in sys.argv[1:] or SECTIONS:
        print(f"\n## {section}\n", flush=True)
        import_module(f"benchmarks.{section}").run()
