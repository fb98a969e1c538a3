"""Problems, clocks and table rows."""

import json
import subprocess
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

import varsel_teach as vt

ROOT = Path(__file__).parents[1]
SEEDS = (101, 102, 103)


def problem(n: int, p: int, seed: int, family: str = "gaussian") -> pd.DataFrame:
    """Neighbours correlate at 0.5; a quarter of the variables, ten at most, have an effect."""
    generator = np.random.default_rng(seed)
    count = min(max(p // 4, 2), 10)
    coef = np.zeros(p)
    coef[generator.choice(p, count, replace=False)] = generator.choice(
        [-1, 1], count
    ) * generator.uniform(0.15, 0.45, count)
    return vt.simulate(n, p, coef=coef, rho=0.5, family=family, seed=seed)


def cpu_seconds(job: Callable[[], Any]) -> tuple[float, Any]:
    """The mean over calls that fill a second, as peers.R does; and the job's result."""
    started = time.process_time()
    result = job()  # imports and caches; waits.py times first calls
    if (elapsed := time.process_time() - started) > 3:
        return elapsed, result
    calls, started = 0, time.process_time()
    while (elapsed := time.process_time() - started) < 1:
        result = job()
        calls += 1
    return elapsed / calls, result


def wall_seconds(command: Sequence[object], **options: Any) -> float:
    started = time.perf_counter()
    subprocess.run(list(map(str, command)), check=True, capture_output=True, **options)
    return time.perf_counter() - started


def in_r(
    job: str, tables: Sequence[pd.DataFrame], formula: str, family: str
) -> list[dict[str, Any]]:
    with TemporaryDirectory() as folder:
        paths = [f"{folder}/{index}.csv" for index in range(len(tables))]
        for table, path in zip(tables, paths, strict=True):
            table.to_csv(path, index=False)
        command = ["Rscript", "benchmarks/peers.R", job, formula, family, *paths]
        return json.loads(
            subprocess.run(command, check=True, stdout=subprocess.PIPE, cwd=ROOT).stdout
        )


def duration(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 1 else f"{1000 * seconds:.3g} ms"


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def race(
    label: str,
    job: str,
    ours: Callable[[pd.DataFrame], Any],
    same: Callable[[Any, Any], bool],
    tables: Sequence[pd.DataFrame],
    formula: str = "y ~ .",
    family: str = "gaussian",
) -> None:
    """Ours, R, the median ratio over the tables with its range, and whether the answers agree."""
    mine = [cpu_seconds(lambda table=table: ours(table)) for table in tables]
    theirs = in_r(job, tables, formula, family)
    pairs = list(zip(mine, theirs, strict=True))
    ratios = [peer["seconds"] / seconds for (seconds, _), peer in pairs]
    spread = f" ({min(ratios):.3g} à {max(ratios):.3g})" * (len(ratios) > 1)
    agree = all(same(answer, peer["answer"]) for (_, answer), peer in pairs)
    times = median(seconds for seconds, _ in mine), median(peer["seconds"] for peer in theirs)
    row(
        label,
        *map(duration, times),
        f"{median(ratios):.3g}×{spread}",
        "identique" if agree else "DIFFÉRENT",
    )
