import ast
import subprocess
import sys
from pathlib import Path

import varsel_teach

PACKAGE = Path(varsel_teach.__file__).parent
LAYERS = [
    "cli",
    "classroom",
    "project",
    "exercises",
    "widgets",
    "display",
    "experiments",
    "methods",
    "selection",
    "models",
    "data",
]


def test_imports_only_go_down():
    upward = []
    for depth, layer in enumerate(LAYERS):
        for path in (PACKAGE / layer).rglob("*.py"):
            for node in ast.walk(ast.parse(path.read_text("utf-8"))):
                if isinstance(node, ast.ImportFrom) and node.module.startswith("varsel_teach."):
                    upward += [(path.name, node.module)] * (
                        node.module.split(".")[1] in LAYERS[:depth]
                    )
    assert upward == []


def test_every_public_name_loads_and_is_documented():
    assert [name for name in varsel_teach.__all__ if not getattr(varsel_teach, name).__doc__] == []


def test_showing_progress_loads_no_heavy_library(tmp_path):
    code = "import sys, varsel_teach as vt; print(vt.progress('.'), *sys.modules)"
    shown = subprocess.check_output([sys.executable, "-X", "utf8", "-c", code], cwd=tmp_path)
    assert b"Exercices" in shown
    assert not {b"nbformat", b"pandas"} & set(shown.split())
