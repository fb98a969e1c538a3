"""Wall time of the commands, from a new process."""

import os
import sys
import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import varsel_teach as vt
from benchmarks.timing import SEEDS, cpu_seconds, duration, problem, row, wall_seconds
from tests.browser.support import chromium, running_lab

FIRST_CALL = "import varsel_teach as vt; vt.{}('y ~ .', vt.simulate())"


def run() -> None:
    python, varsel = [sys.executable, "-c"], [sys.executable, "-m", "varsel_teach"]
    with TemporaryDirectory() as root:
        folder = Path(root)
        for name, shape in (("petit", (100, 10)), ("grand", (100_000, 20))):
            path = folder / f"{name}.csv"
            problem(*shape, SEEDS[0]).round(4).to_csv(path, sep=";", decimal=",", index=False)
            vt.read_table(folder / "petit.csv")
            row(f"read_table {shape}", duration(cpu_seconds(partial(vt.read_table, path))[0]))
            command = [*varsel, "select", path, "--response", "y"]
            row(f"varsel select {shape}", duration(wall_seconds(command)))
            row(
                f"varsel select --report {shape}",
                duration(wall_seconds([*command, "--report", path.with_suffix(".html")])),
            )
        row("import varsel_teach", duration(wall_seconds([*python, "import varsel_teach"])))
        for words in (
            ["--help"],
            ["progress", "."],
            ["slides"],
            ["slides", "6", "--pdf"],
            ["site"],
            ["assign", "devoir1"],
        ):
            row(f"varsel {' '.join(words)}", duration(wall_seconds([*varsel, *words], cwd=folder)))
        for function in ("step", "regsubsets", "cv_lasso"):
            fresh = os.environ | {"NUMBA_CACHE_DIR": str(folder / function)}
            times = [
                wall_seconds([*python, FIRST_CALL.format(function)], env=fresh) for _ in range(2)
            ]
            row(
                f"premier {function} : installation neuve, puis nouveau processus",
                *map(duration, times),
            )
        with chromium() as browser:
            page, started = browser.new_page(), time.perf_counter()
            with running_lab(folder / "cours") as (address, token):
                page.goto(f"{address}/?token={token}")
                page.get_by_role("heading", name="Bienvenue").wait_for()
                row(
                    "varsel lab, jusqu'à la page d'accueil", duration(time.perf_counter() - started)
                )
