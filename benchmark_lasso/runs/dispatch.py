"""Hand curves to benchopt's back ends. Wherever one lands, it runs in a supervised worker."""

import hashlib
import os
import platform
import threading
import time
import uuid
import warnings
from collections import defaultdict
from collections.abc import Generator, Iterable
from contextlib import closing, redirect_stdout, suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import psutil

from benchmark_lasso.plugin.benchopt_hooks import parallel_backends
from benchmark_lasso.plugin.curve import CALLS_IN_BUDGET
from benchmark_lasso.runs.curve import Task, time_curve
from benchmark_lasso.runs.plugins import Source
from benchmark_lasso.runs.status import Outcome, Status
from benchmark_lasso.runs.suites import read_mapping
from benchmark_lasso.runs.worker import Worker, explain

# Back end -> the module that it needs, and the package that holds it.
_NEEDS = {"dask": ("distributed", '"dask[distributed]"'), "submitit": ("submitit", "submitit")}
_REMOTE_DASK = {"dask_address", "dask_scheduler_file", "dask_cluster"}


class Workers:
    """Which worker runs which plugin, in one run.

    Shipped plugins share one, and with it their imports, the data and the reference solution.
    A user's solver has its own, where it can disturb no rival. A solver that has cost the shared
    worker its life moves to a spare one, so that the others do not compile again and again.
    """

    def __init__(self, run: str) -> None:
        self._run = run
        self._workers: dict[tuple[int, int | None, Path | str], Worker] = {}
        self.deadly: set[Path] = set()
        self.certificates: dict[tuple[str, str], dict[Any, Any]] = defaultdict(dict)

    def of(self, source: Source, threads: int | None) -> Worker:
        role: Path | str = "spare" if source.file in self.deadly else "shared"
        if source.kind == "Solver" and not source.shipped:
            role = source.file
        key = threading.get_ident(), threads, role
        if key not in self._workers:
            self._workers[key] = Worker(threads)
        return self._workers[key]

    def close(self) -> None:
        while self._workers:
            self._workers.popitem()[1].close()

    def __reduce__(self) -> tuple[Any, ...]:
        # Each process of a back end keeps its own from job to job, but not from run to run: a
        # cluster that stays up must not time the code that an earlier run imported.
        return _workers_of, (self._run,)


@cache
def _workers_of(run: str) -> Workers:
    return Workers(run)


def new_workers() -> closing[Workers]:
    return closing(_workers_of(uuid.uuid4().hex))


def this_host() -> str:
    return hashlib.sha256(platform.node().encode()).hexdigest()[:12]


def read_parallel_config(path: Path) -> dict[str, Any]:
    backend = read_mapping(path).get("backend")
    if backend not in parallel_backends.DISTRIBUTED_BACKENDS:
        choices = ", ".join(parallel_backends.DISTRIBUTED_BACKENDS)
        raise ValueError(f"{path.name}: backend must be one of {choices}; got {backend!r}")
    if backend in _NEEDS and not find_spec(_NEEDS[backend][0]):
        raise ValueError(f"The {backend} back end needs: pip install {_NEEDS[backend][1]}")
    with redirect_stdout(None):
        return parallel_backends.check_parallel_config(path, n_jobs=None)


def dispatch(
    tasks: Iterable[tuple[str, Task]],
    workers: Workers,
    parallel_config: dict[str, Any] | None,
    scratch: Path,
) -> Generator[tuple[str, Outcome, str]]:
    """Yield each task's key, outcome and log as it ends. `tasks` is read as they start."""
    config = dict(parallel_config or {"backend": "loky", "n_jobs": 1})
    backend = config["backend"]
    if backend != "submitit":
        config["batch_size"] = 1  # a curve is stored as soon as it ends
    if backend == "dask" and not config.keys() & _REMOTE_DASK:
        # Left alone, a local cluster serves its dashboard to the whole network.
        config = dict(dask_dashboard_address=None, dask_local_directory=str(scratch)) | config
    leader = os.getpid() if backend == "loky" else None
    # benchopt sizes a SLURM job from `timeout`.
    jobs = (
        dict(
            key=key,
            task=task,
            workers=workers,
            leader=leader,
            timeout=task.setup_limit + CALLS_IN_BUDGET * task.timeout,
        )
        for key, task in tasks
    )
    benchmark = SimpleNamespace(get_slurm_folder=lambda: scratch / "slurm")
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", r".*tasks .* (cancelled|not used)", UserWarning)
        try:
            for key, outcome, log, _ in parallel_backends.parallel_run(
                benchmark, _run_job, jobs, config
            ):
                yield key, outcome, log
        except Exception as error:
            if parallel_config is None:
                raise
            raise ChildProcessError(
                f"The {backend} back end stopped: {explain(error.__cause__ or error)}\n"
                "Check --parallel-config. Finished curves are kept: the same command resumes."
            ) from error
        finally:
            if client := config.get("client"):  # benchopt puts dask's there, and leaves it open
                with client, suppress(OSError):
                    client.run(workers.close, on_error="ignore")


def _run_job(
    key: str, task: Task, workers: Workers, leader: int | None, timeout: float
) -> tuple[str, Outcome, str]:
    if leader not in (None, os.getpid()):
        _end_with(leader)
    worker, started = workers.of(task.solver.source, task.threads), time.time()
    outcome, log = time_curve(
        task, worker, workers.certificates[task.dataset.name, task.objective.name]
    )
    outcome.host, outcome.started, outcome.ended = this_host(), started, time.time()
    if outcome.status in (Status.TIMED_OUT, Status.CRASHED) and not worker.alive:
        workers.deadly.add(task.solver.source.file)
    return key, outcome, log


@cache
def _end_with(pid: int) -> None:
    """loky's processes outlive a parent that is killed outright."""

    def wait_and_exit() -> None:
        with suppress(psutil.NoSuchProcess):
            parent = psutil.Process(pid)
            while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.5)
        os._exit(1)

    threading.Thread(target=wait_and_exit, daemon=True).start()
