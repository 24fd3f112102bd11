"""Try a solver plugin on small problems, and say in plain words what is wrong with it."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from enum import StrEnum
from itertools import product
from typing import Any
from unittest.mock import patch

import numpy as np
from scipy import sparse

from benchmark_lasso.criteria import CRITERIA
from benchmark_lasso.runs.curve import Task, best_suboptimality, prepare, run_prepared
from benchmark_lasso.runs.plugins import Plugin, Selector, find, load
from benchmark_lasso.runs.status import Outcome, Status
from benchmark_lasso.runs.suites import OBJECTIVE
from benchmark_lasso.runs.worker import CallError, Worker, time_limit

# Looser than the accuracy at which a curve ends, so that a float32 solver can pass.
OPTIMAL = 1e-6
# A call that left the first figure, and leaves the second when repeated, had a head start.
FAR, NEAR = 1e-4, 1e-8
# Easy enough for a slow first-order method, and tall, so that no criterion fits y exactly.
DESIGN = dict(n_samples=50, n_features=40, design="autoregressive", rho=0.3, n_nonzero=8)
DENSITIES = {"dense X": 1.0, "sparse X": 0.4}
INTERCEPTS = {"": False, " with an intercept": True}


class Verdict(StrEnum):
    PASS = "ok"
    SKIP = "skip"
    FAIL = "FAIL"


@dataclass(frozen=True)
class Finding:
    heading: str  # the solver and the criterion
    topic: str
    verdict: Verdict
    text: str
    log: str = ""


@dataclass
class Trial:
    """What one problem showed."""

    outcome: Outcome
    changed_inputs: list[str] = field(default_factory=list)
    head_start: str = ""
    log: str = ""


def check_solver(selector: str, worker: Worker, timeout: float = 20) -> Iterator[Finding]:
    """Findings for each combination of the plugin's parameters, on each criterion that it takes."""
    solvers = _plugins("Solver", selector, worker)
    for solver in solvers:
        if solver.failure:
            yield Finding(solver.name, "import", Verdict.FAIL, solver.failure[1], solver.log)
            continue
        reasons = []
        for criterion in CRITERIA:
            trials = dict(_trials(solver, criterion, worker, timeout))
            if all(trial.outcome.status == Status.SKIPPED for trial in trials.values()):
                reasons.append(next(iter(trials.values())).outcome.detail)
            else:
                yield from _findings(f"{solver.name} on {criterion}", trials)
        if len(reasons) == len(CRITERIA):
            yield Finding(solver.name, "problems", Verdict.FAIL, f"skips them all: {reasons[0]}")


def _plugins(kind: str, selector: Selector, worker: Worker) -> list[Plugin]:
    return [plugin for source in find(kind, selector) for plugin in load(source, worker)]


def _trials(
    solver: Plugin, criterion: str, worker: Worker, timeout: float
) -> Iterator[tuple[str, Trial]]:
    for layout, intercept in product(DENSITIES, INTERCEPTS):
        design = DESIGN | dict(density=DENSITIES[layout])
        settings = dict(criterion=criterion, reg=0.1, fit_intercept=INTERCEPTS[intercept])
        (dataset,) = _plugins("Dataset", {"simulated": design}, worker)
        (objective,) = _plugins("Objective", {OBJECTIVE: settings}, worker)
        task = Task(dataset, objective, solver, repetition=0, seed=0, max_runs=200, timeout=timeout)
        try:
            trial = worker.call(_try, task)
        except CallError as error:
            trial = Trial(Outcome(error.status, error.detail), log=error.log)
        yield layout + intercept, trial
        if trial.outcome.status == Status.TIMED_OUT:
            return  # the other problems would only make its author wait as long again


def _findings(heading: str, trials: dict[str, Trial]) -> Iterator[Finding]:
    for case, trial in trials.items():
        yield Finding(heading, case, *_judge(trial.outcome), trial.log)
    finished = [trial for trial in trials.values() if trial.outcome.points]
    if not finished:
        return
    inputs = Finding(heading, "inputs", Verdict.PASS, "left unchanged")
    if changed := sorted({name for trial in finished for name in trial.changed_inputs}):
        text = f"it overwrites {' and '.join(changed)}, so later runs solve another problem"
        inputs = replace(inputs, verdict=Verdict.FAIL, text=f"{text}; work on a copy, made in run")
    yield inputs
    start = Finding(heading, "cold start", Verdict.PASS, "each run starts afresh")
    if evidence := next((trial.head_start for trial in finished if trial.head_start), ""):
        text = f"{evidence}; do all the work in run, from zero"
        start = replace(start, verdict=Verdict.FAIL, text=text)
    yield start


def _judge(outcome: Outcome) -> tuple[Verdict, str]:
    if outcome.status == Status.SKIPPED:
        return Verdict.SKIP, outcome.detail
    if not outcome.points:
        return Verdict.FAIL, f"{outcome.status}: {outcome.detail}"
    if "objective_suboptimality" not in outcome.points[0]:
        return Verdict.PASS, "gives an answer; this criterion has no optimum to reach"
    best = best_suboptimality(outcome.points)
    if best <= OPTIMAL:
        return Verdict.PASS, f"reaches the optimum (suboptimality {best:.0e})"
    return Verdict.FAIL, f"does not reach the optimum: its best value is {100 * best:.2g}% above it"


# The rest runs in the worker.


def _try(task: Task) -> Trial:
    arguments = prepare(task)
    objective, solver = arguments["objective"], arguments["solver"]
    given = objective.get_objective()
    originals = {name: _values(given[name]) for name in given if hasattr(given[name], "shape")}
    with patch.object(objective, "get_objective", lambda: given):
        trial = Trial(run_prepared(task, arguments))
    if not trial.outcome.points:
        return trial

    def changed() -> list[str]:
        return [
            name for name, was in originals.items() if not np.array_equal(_values(given[name]), was)
        ]

    trial.changed_inputs = changed()
    if not trial.changed_inputs:
        with time_limit(task.timeout):
            points = trial.outcome.points
            trial.head_start = _warm_start(solver, objective, points)
            trial.changed_inputs = changed()  # a change can undo itself at every second run
            trial.head_start = trial.head_start or _stored_answer(solver, points[-1]["stop_val"])
    return trial


def _warm_start(solver: Any, objective: Any, points: list[dict[str, Any]]) -> str:
    """Repeat the loosest calls of a finished curve: they should do no better than before."""
    for point in points[:4]:
        before = point.get("objective_suboptimality", 0.0)
        solver.run_once(point["stop_val"])
        after = best_suboptimality(objective(solver.get_result()))
        if before > FAR and after < max(NEAR, FAR * before):
            return (
                f"run({point['stop_val']:g}) left a suboptimality of {before:.0e}, and of "
                f"{after:.0e} when repeated, so it goes on from an earlier run"
            )
    return ""


def _stored_answer(solver: Any, stop_val: Any) -> str:
    """Spoil the answer wherever the solver holds it. One that is worked out again is unharmed."""
    solver.run_once(stop_val)
    returned = solver.get_result()["beta"]
    answer = np.array(returned)
    for held in [returned, *vars(solver).values()]:
        spoilable = isinstance(held, np.ndarray) and held.dtype.kind == "f" and held.flags.writeable
        if spoilable and answer.any() and np.array_equal(held, answer):
            held.fill(np.nan)
    solver.run_once(stop_val)
    if np.isnan(np.asarray(solver.get_result()["beta"])).any():
        return "run reuses an answer that was worked out earlier, outside its timer"
    return ""


def _values(array: Any) -> np.ndarray:
    return array.toarray() if sparse.issparse(array) else np.array(array)
