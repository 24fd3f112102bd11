"""Time one curve inside a worker."""

import traceback
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from benchmark_lasso.criteria.inputs import check_data
from benchmark_lasso.plugin import benchopt_hooks
from benchmark_lasso.plugin.audit import suboptimality
from benchmark_lasso.plugin.contestant import Skipped, Supervisor
from benchmark_lasso.plugin.fingerprint import data_hash
from benchmark_lasso.plugin.reference import known_certificates
from benchmark_lasso.plugin.stopping import TARGET
from benchmark_lasso.runs.plugins import SETUP_LIMIT, Plugin, open_benchmark
from benchmark_lasso.runs.status import OF_DATASET, Outcome, Status
from benchmark_lasso.runs.worker import CallError, Worker, explain, note, time_limit


@dataclass(frozen=True)
class Task:
    """One curve to time."""

    dataset: Plugin
    objective: Plugin
    solver: Plugin
    repetition: int
    seed: int
    max_runs: int
    timeout: float
    setup_limit: float = SETUP_LIMIT
    threads: int | None = None
    data_hash: str | None = None  # of the first repetition's data, when the run began


def time_curve(task: Task, worker: Worker, certificates: dict[Any, Any]) -> tuple[Outcome, str]:
    """The outcome, whatever the solver does, and what it printed if it did not end by itself.

    `certificates` collects the problem's reference bounds. They outlive the worker, so that one
    which is started after a kill, or for a user's solver, does not solve the reference again.
    """
    try:
        certificates.update(worker.call(_certify, task, certificates))
        outcome, log = worker.call(run_task, task), ""
    except CallError as error:
        outcome, log = Outcome(error.status, error.detail), error.log
        if error.status == Status.TIMED_OUT:
            outcome = _cut_short(task, error.detail, worker.notes())
    for point in outcome.points:
        point.update(dataset_name=task.dataset.name, solver_name=task.solver.name)
    return outcome, log


def _cut_short(task: Task, how: str, notes: list[list[dict[str, Any]]]) -> Outcome:
    if not notes:
        detail = f"{how} after {task.setup_limit:g} s of set-up, with no point"
        return Outcome(Status.TIMED_OUT, detail, hung_in_setup=True)
    points: list[dict[str, Any]] = []
    for noted in notes:  # an empty note starts a curve
        points = points + noted if noted else []
    return _outcome(points, Status.TIMED_OUT, f"{how} after {task.timeout:g} s, ")


def _outcome(points: list[dict[str, Any]], shortfall: Status, cause: str) -> Outcome:
    if reason := next(filter(None, (point["objective_unranked"] for point in points)), ""):
        return Outcome(Status.UNRANKED, reason, points)
    if not points:
        return Outcome(shortfall, f"{cause}with no point")
    if (best := best_suboptimality(points)) <= TARGET:
        return Outcome(Status.CONVERGED, points=points)
    return Outcome(shortfall, f"{cause}at suboptimality {best:.1e}", points)


def best_suboptimality(points: list[dict[str, Any]]) -> float:
    return min(map(suboptimality, points))


# The rest runs in the worker.


def hash_data(dataset: Plugin, seed: int) -> str:
    """A dataset's code and parameters do not settle a download or a file."""
    return _opened(dataset, seed)[1]


@lru_cache(maxsize=1)
def _opened(dataset: Plugin, seed: int) -> tuple[Any, str]:
    """An instance keeps its data until a repetition needs other data."""
    try:
        instance = dataset.instance()
        data = benchopt_hooks.dataset_data(instance, seed)
        # A dataset that will skip itself has no data.
        digest = data_hash(*check_data(data["X"], data["y"]), data.get("truth")) if data else ""
    except Exception as error:
        traceback.print_exc()
        raise CallError(Status.FAILED, OF_DATASET + explain(error)) from None
    return instance, digest


def posed(task: Task) -> Any:
    """The Objective with its data and its reference solution, which the solvers share."""
    if task.data_hash not in (None, hash_data(task.dataset, task.seed)):
        raise CallError(
            Status.FAILED,
            f"{OF_DATASET}it gives other data than when the run began. Was a file edited, or does "
            "it draw at random without `self.get_seed()`?",
        )
    return _posed(task.dataset, task.objective, task.repetition, task.seed)


@lru_cache(maxsize=1)
def _posed(dataset: Plugin, objective: Plugin, repetition: int, seed: int) -> Any:
    instance = objective.instance()
    try:
        benchopt_hooks.give_dataset(instance, _opened(dataset, seed)[0], repetition, seed)
    except Skipped as skipped:
        raise CallError(Status.SKIPPED, str(skipped)) from None
    except Exception as error:
        raise CallError(Status.FAILED, OF_DATASET + explain(error)) from None
    instance.get_objective()  # solves the reference now, on no solver's clock
    return instance


def _certify(task: Task, known: dict[Any, Any]) -> dict[Any, Any]:
    known_certificates.update(known)
    own = getattr(posed(task).judge, "certificate", None)
    return {
        key: certificate for key, certificate in known_certificates.items() if certificate is own
    }


class _Supervisor(Supervisor):
    def __init__(self, task: Task, restart: Callable[..., None], facts: dict[str, Any]) -> None:
        self.setup_limit, self._restart, self._facts = task.setup_limit, restart, facts

    def allow(self, seconds: float | None) -> None:
        self._restart(seconds)

    def note(self, points: list[dict[str, Any]]) -> None:
        note([self._facts | point for point in points])


def run_task(task: Task) -> Outcome:
    objective, solver = posed(task), task.solver.instance()
    facts = benchopt_hooks.enter(open_benchmark(task.seed), objective, solver, task.repetition)
    with time_limit(None) as restart:
        try:
            points, ending = benchopt_hooks.draw_curve(
                objective,
                solver,
                facts,
                task.timeout,
                task.max_runs,
                _Supervisor(task, restart, facts),
            )
        except Skipped as skipped:
            return Outcome(Status.SKIPPED, str(skipped))
    if ending == "diverged":
        return Outcome(Status.FAILED, "the objective value is NaN, infinite or diverging")
    if ending == "timeout":
        return _outcome(points, Status.TIMED_OUT, f"a call needs over {task.timeout:g} s, ")
    cut = f"stopped after {task.max_runs} points, " if ending == "max_runs" else ""
    return _outcome(points, Status.STALLED, cut)
