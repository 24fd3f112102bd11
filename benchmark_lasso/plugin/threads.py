"""One thread count for every solver."""

import os
import sys

from threadpoolctl import threadpool_limits

VARIABLE = "BENCHMARK_LASSO_THREADS"
# As this process was started. Only Linux has the call.
_CORES = os.sched_getaffinity(0) if sys.platform == "linux" else None


def thread_count() -> int:
    text = os.environ.get(VARIABLE, "1")
    if not text.isdecimal() or int(text) < 1:
        raise ValueError(f"{VARIABLE} must be a whole number of at least 1, got {text!r}.")
    return int(text)


def pin_threads() -> None:
    """Limit the thread pools of this process, whatever an earlier solver did to them."""
    count = thread_count()
    if _CORES:
        # Importing adelie sets this, and OpenMP then ties the whole process to one core.
        os.environ.pop("OMP_PROC_BIND", None)
        os.sched_setaffinity(0, _CORES)
    # A library that a solver loads later reads its limit from the environment.
    for library in ("OMP", "OPENBLAS", "MKL", "BLIS"):
        os.environ[f"{library}_NUM_THREADS"] = str(count)
    threadpool_limits(count)
    if numba := sys.modules.get("numba"):
        numba.set_num_threads(min(count, numba.config.NUMBA_NUM_THREADS))
    else:
        os.environ["NUMBA_NUM_THREADS"] = str(count)
