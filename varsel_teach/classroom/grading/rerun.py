"""Re-executing a copy within limits. This runs the student's code with the teacher's rights."""

import os
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event

import psutil

from varsel_teach.classroom.grading.submissions import MAX_COPY_BYTES
from varsel_teach.classroom.notebooks import QUIET_ENVIRONMENT
from varsel_teach.errors import VarselError
from varsel_teach.writing import write_file

MARKER = "VARSEL_RUN"  # inherited by whatever the copy starts, even once detached


@dataclass(frozen=True)
class Limits:
    seconds: float = 120
    megabytes: float = 2000
    jobs: int = 2


def _marked(folder: str) -> list[psutil.Process]:
    processes = psutil.process_iter(["environ"])
    return [p for p in processes if (p.info["environ"] or {}).get(MARKER) == folder]


def _watch(worker: psutil.Popen, family: set[psutil.Process], limits: Limits, stop: Event) -> None:
    deadline = time.monotonic() + limits.seconds
    while worker.poll() is None and not stop.wait(0.05):
        used = 0
        with suppress(psutil.Error):
            family.update(worker.children(recursive=True))
        for process in family:
            with suppress(psutil.Error):
                used += process.memory_info().rss
        if used > limits.megabytes * 10**6:
            raise VarselError(f"L'exécution a dépassé {limits.megabytes:g} Mo de mémoire.")
        if time.monotonic() > deadline:
            raise VarselError(f"L'exécution a dépassé {limits.seconds:g} secondes.")


def rerun(content: bytes, limits: Limits, stop: Event) -> bytes:
    """The notebook with fresh outputs."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        copy, result = Path(folder, "copie.ipynb"), Path(folder, "resultat.ipynb")
        write_file(copy, content)
        scratch = dict.fromkeys((MARKER, "TMPDIR", "TEMP", "JUPYTER_RUNTIME_DIR"), folder)
        worker = psutil.Popen(
            [sys.executable, "-m", "varsel_teach.classroom.grading.worker", copy, result],
            cwd=folder,
            env=os.environ | QUIET_ENVIRONMENT | scratch,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        family: set[psutil.Process] = {worker}
        try:
            _watch(worker, family, limits, stop)
        finally:
            for _ in range(3):  # a process may start another while it is being killed
                for process in family.union(_marked(folder)):
                    with suppress(psutil.Error):
                        process.kill()
            worker.wait()
        if not result.exists() or result.stat().st_size > MAX_COPY_BYTES:
            raise VarselError(
                "L'exécution s'est arrêtée avant la fin, ou a produit trop de sorties."
            )
        return result.read_bytes()
