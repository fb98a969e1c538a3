"""The Python libraries that do the same jobs, on the first seed."""

import subprocess
import warnings
from functools import partial
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from mlxtend.feature_selection import SequentialFeatureSelector as Mlxtend
from sklearn.feature_selection import SequentialFeatureSelector
from sklearn.linear_model import LassoCV, LinearRegression

import varsel_teach as vt
from benchmarks.lasso import FAMILIES, SHAPES, best_error
from benchmarks.timing import SEEDS, cpu_seconds, duration, problem, row

# adelie needs numpy < 2, so it runs in an environment of its own.
ADELIE = """
import sys, time, adelie, numpy as np
data = np.load(sys.argv[1])
x, y = np.asfortranarray(data[:, 1:]), data[:, 0].copy()
started = time.process_time()
ratio = 1e-2 if len(x) < x.shape[1] else 1e-4
model = getattr(adelie.glm, sys.argv[2])(y)
adelie.cv_grpnet(x, model, n_folds=10, min_ratio=ratio, progress_bar=False)
print(time.process_time() - started)
"""


def _minus_aic(model: Any, x: np.ndarray, y: np.ndarray) -> float:
    return -len(y) * np.log(np.mean((y - model.predict(x)) ** 2)) - 2 * x.shape[1]


def _adelie(values: np.ndarray, family: str) -> str:
    with TemporaryDirectory() as folder:
        np.save(f"{folder}/data.npy", values)
        command = [
            "uv",
            "run",
            "-q",
            "--isolated",
            "--no-project",
            "--with=adelie",
            "--with=ipython",
            "python",
            "-c",
            ADELIE,
        ]
        try:
            done = subprocess.run(
                [*command, f"{folder}/data.npy", family],
                capture_output=True,
                text=True,
                timeout=60,
                check=True,
            )
        except subprocess.SubprocessError as error:
            return type(error).__name__
    return duration(float(done.stdout.split()[-1]))


def run() -> None:
    warnings.simplefilter("ignore")  # the peers' convergence warnings
    for n, p in ((100, 5), (1000, 50), (10_000, 200)):
        data = problem(n, p, SEEDS[0])
        x, y, rows = data.to_numpy()[:, 1:], data["y"].to_numpy(), np.arange(n)
        ours, path = cpu_seconds(partial(vt.step, "y ~ .", data, "forward"))
        sklearn = SequentialFeatureSelector(
            LinearRegression(), tol=1e-9, scoring=_minus_aic, cv=[(rows, rows)]
        )
        mlxtend = Mlxtend(LinearRegression(), len(path.terms), scoring=_minus_aic, cv=0)
        times = [duration(cpu_seconds(partial(peer.fit, x, y))[0]) for peer in (sklearn, mlxtend)]
        same = (
            set(data.columns[1:][sklearn.support_])
            == {f"x{j + 1}" for j in mlxtend.k_feature_idx_}
            == set(path.terms)
        )
        row(
            f"ascendante {n}×{p}",
            duration(ours),
            f"scikit-learn {times[0]}",
            f"mlxtend {times[1]}",
            same,
        )
    for family in FAMILIES:
        for n, p in SHAPES:
            data = problem(n, p, SEEDS[0], family)
            values, sklearn_time = data.to_numpy(), "–"
            if family == "gaussian":
                peer = LassoCV(eps=1e-2 if n < p else 1e-4, cv=10)
                sklearn_time = duration(
                    cpu_seconds(partial(peer.fit, values[:, 1:], values[:, 0]))[0]
                )
            ours = cpu_seconds(partial(best_error, data, family))[0]
            row(
                f"cv_lasso {family} {n}×{p}",
                duration(ours),
                f"scikit-learn {sklearn_time}",
                f"adelie {_adelie(values, family)}",
            )
