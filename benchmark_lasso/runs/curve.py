"""Time one curve with benchopt's runner, inside a worker."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from typing import Any
from unittest.mock import patch

import joblib
from benchopt._generate_runs import get_solver_kwargs
from benchopt.runner import FailedRun, run_one_to_cvg
from benchopt.stopping_criterion import StoppingCriterion
from benchopt.utils.run_context import RunContext
from benchopt.utils.terminal_output import TerminalOutput

from benchmark_lasso.plugin.reference import _certificates
from benchmark_lasso.plugin.stopping import TARGET
from benchmark_lasso.plugin.threads import pin_threads
from benchmark_lasso.runs.plugins import SETUP_LIMIT, Plugin, open_benchmark
from benchmark_lasso.runs.status import Outcome, Status
from benchmark_lasso.runs.worker import CallError, Worker, note, time_limit

# A curve this brief is run twice, and the first discarded. Its first call finds the processor's
# caches full of the previous solver, which would count against those that need only one call.
BRIEF_SECONDS = 0.02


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


def time_curve(task: Task, worker: Worker, certificates: dict[Any, Any]) -> tuple[Outcome, str]:
    """The outcome, whatever the solver does, and what it printed if it did not end by itself.

    `certificates` collects the problem's reference bounds. They outlive the worker, so that one
    which is started after a kill, or for a user's solver, does not solve the reference again.
    """
    try:
        certificates.update(worker.call(_certify, task, certificates))
        outcome, log = worker.call(_run, task), ""
    except CallError as error:
        outcome, log = Outcome(error.status, error.detail), error.log
    if outcome.status == Status.TIMED_OUT:
        notes = worker.notes()
        for points in notes:  # an empty note starts a curve
            outcome.points = outcome.points + points if points else []
        outcome.hung_in_setup = not notes
        limit = f"{task.timeout:g} s" if notes else f"{task.setup_limit:g} s of set-up"
        outcome.detail = f"{outcome.detail} after {limit}, {_best_reached(outcome.points)}"
    for point in outcome.points:
        point.update(dataset_name=task.dataset.name, solver_name=task.solver.name)
    return outcome, log


def hash_data(dataset: Plugin, seed: int) -> str:
    """Runs in the worker. A dataset's code and parameters do not settle a download or a file."""
    instance = _kept_dataset(dataset)
    RunContext().set_run_context(None, instance, None, 0, seed)
    return joblib.hash(instance._get_data())


@lru_cache(maxsize=1)
def _kept_dataset(dataset: Plugin) -> Any:
    """An instance keeps its data until a repetition needs other data."""
    return dataset.instance()


@lru_cache(maxsize=1)
def _posed(dataset: Plugin, objective: Plugin, repetition: int, seed: int) -> Any:
    """The Objective with its data and its reference solution, which the solvers share."""
    posed, data = objective.instance(), _kept_dataset(dataset)
    RunContext().set_run_context(posed, data, None, repetition, seed)
    posed._repetition = repetition
    skip, reason = posed._set_dataset(data)
    if skip:
        raise CallError(Status.SKIPPED, reason or "")
    posed.get_objective()  # solves the reference now, on no solver's clock
    return posed


def _certify(task: Task, known: dict[Any, Any]) -> dict[Any, Any]:
    _certificates.update(known)
    judge = _posed(task.dataset, task.objective, task.repetition, task.seed).judge
    own = getattr(judge, "certificate", None)
    return {key: certificate for key, certificate in _certificates.items() if certificate is own}


def prepare(task: Task) -> dict[str, Any]:
    """The arguments of benchopt's ``run_one_to_cvg``, with the data loaded."""
    benchmark = open_benchmark(task.seed)
    objective = _posed(task.dataset, task.objective, task.repetition, task.seed)
    dataset, solver = objective._dataset, task.solver.instance()
    pin_threads()
    terminal = TerminalOutput()
    terminal.set(solver=solver)
    (arguments,) = get_solver_kwargs(
        benchmark, dataset, objective, solver, 1, task.max_runs, terminal=terminal
    )
    arguments["meta"]["idx_rep"] = task.repetition
    context = RunContext().set_run_context(objective, dataset, solver, task.repetition, task.seed)
    return arguments | dict(objective=objective, repetition=task.repetition, run_context=context)


def _run(task: Task) -> Outcome:
    outcome = run_prepared(task, prepare(task))
    if outcome.points and sum(point["time"] for point in outcome.points) < BRIEF_SECONDS:
        return run_prepared(task, prepare(task))
    return outcome


def run_prepared(task: Task, arguments: dict[str, Any]) -> Outcome:
    with time_limit(task.setup_limit) as restart, _watched(lambda: restart(task.timeout)):
        try:
            points, _, ending, reason = run_one_to_cvg(**arguments)
        except FailedRun:
            return Outcome(Status.FAILED, "the objective value is NaN, infinite or diverging")
    if ending == "skip":
        return Outcome(Status.SKIPPED, reason or "")
    if best_suboptimality(points) <= TARGET:
        return Outcome(Status.CONVERGED, points=points)
    cut = f"stopped after {task.max_runs} points, " if ending == "max_runs" else ""
    return Outcome(Status.STALLED, cut + _best_reached(points), points)


def best_suboptimality(points: list[dict[str, Any]]) -> float:
    """Zero for a criterion with no optimum to reach, where an answer is all that is asked."""
    return min(point.get("objective_suboptimality", 0.0) for point in points)


def _best_reached(points: list[dict[str, Any]]) -> str:
    return f"at suboptimality {best_suboptimality(points):.1e}" if points else "with no point"


@contextmanager
def _watched(on_start: Callable[[], None]) -> Iterator[None]:
    """Tell when the set-up ends, and note each point as it comes: benchopt has no such hooks."""
    make_criterion = StoppingCriterion.get_runner_instance

    def make_watched_criterion(template: Any, *args: Any, **kwargs: Any) -> Any:
        criterion = make_criterion(template, *args, **kwargs)
        if criterion.run_key is None:  # a warm-up
            return criterion
        init_stop_val, should_stop = criterion.init_stop_val, criterion.should_stop
        noted = 0

        def start() -> Any:
            note([])
            on_start()
            return init_stop_val()

        def note_points(stop_val: Any, curve: list[dict[str, Any]]) -> Any:
            nonlocal noted
            note(curve[noted:])
            noted = len(curve)
            return should_stop(stop_val, curve)

        criterion.init_stop_val, criterion.should_stop = start, note_points
        return criterion

    with patch.object(StoppingCriterion, "get_runner_instance", make_watched_criterion):
        yield
