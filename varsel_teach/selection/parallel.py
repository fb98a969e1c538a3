"""Independent fits, through joblib, with a progress bar."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from varsel_teach.errors import VarselError
from varsel_teach.progress_bar import QUIET_SECONDS, with_progress

Output = TypeVar("Output")


def run_all(
    function: Callable[[Any], Output],
    tasks: Sequence[Any],
    label: str,
    n_jobs: int,
    delay: float = QUIET_SECONDS,
) -> list[Output]:
    """In the order of `tasks`. Threads by default: the kernels release the interpreter."""
    from joblib import Parallel, delayed

    if not isinstance(n_jobs, int) or n_jobs == 0:
        raise VarselError("n_jobs doit être un nombre de cœurs, ou -1 pour les utiliser tous.")
    pool = Parallel(n_jobs, prefer="threads", return_as="generator")
    return list(with_progress(pool(map(delayed(function), tasks)), label, len(tasks), delay))
