"""Many rows on one machine, and resampling on a cluster."""

import tracemalloc
from functools import partial

from distributed import Client
from joblib import parallel_config

import varsel_teach as vt
from benchmarks.timing import SEEDS, cpu_seconds, duration, problem, row


def run() -> None:
    for n in (100_000, 1_000_000):
        clean = problem(n, 50, SEEDS[0])
        untidy = clean.assign(
            x50=(clean["x50"] > 0).map({True: "a", False: "b"}),
            x1=clean["x1"].mask(clean.index % 99 == 0),
        )
        for label, data in (("numérique", clean), ("avec facteur et manquants", untidy)):
            seconds = cpu_seconds(partial(vt.step, "y ~ .", data))[0]
            tracemalloc.start()
            vt.step("y ~ .", data)
            peak = tracemalloc.get_traced_memory()[1] / clean.memory_usage().sum()
            tracemalloc.stop()
            row(
                f"step {n}×50, {label}",
                duration(seconds),
                f"{1 + peak:.2f}× les données, celles-ci comprises",
            )

    data, catches = problem(200, 20, SEEDS[0]), vt.load_data("anopheles")
    jobs = {
        "selection_frequency": lambda n_jobs: (
            vt.selection_frequency("y ~ .", data, n_jobs=n_jobs).selections
        ),
        "lolo_dcv": lambda n_jobs: (
            vt.lolo_dcv(
                "anopheles ~ season + soil + rainfall", catches, "village", n_jobs=n_jobs
            ).predictions
        ),
    }
    with Client(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None):
        for name, job in jobs.items():
            alone = job(1)
            with parallel_config(backend="dask"):
                row(f"{name} sur Dask", "identique" if job(-1).equals(alone) else "DIFFÉRENT")
