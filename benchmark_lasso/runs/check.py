"""Try a solver plugin on small problems, and say in plain words what is wrong with it."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from enum import StrEnum
from itertools import product
from typing import Any

import numpy as np
from scipy import sparse

from benchmark_lasso.criteria import CRITERIA
from benchmark_lasso.plugin import benchopt_hooks
from benchmark_lasso.plugin.contestant import Contestant, Supervisor
from benchmark_lasso.runs.curve import Task, best_suboptimality, posed, run_task
from benchmark_lasso.runs.plugins import Plugin, Selector, find, load, open_benchmark
from benchmark_lasso.runs.status import Outcome, Status, is_of_other_criterion
from benchmark_lasso.runs.suites import OBJECTIVE
from benchmark_lasso.runs.worker import CallError, Worker, time_limit

# Looser than the accuracy at which a curve ends, so that a float32 solver can pass.
OPTIMAL = 1e-6
# Easy enough for a slow first-order method, and tall, so that no criterion fits y exactly.
DESIGN = dict(n_samples=50, n_features=40, design="autoregressive", rho=0.3, n_nonzero=8)
# Large enough for BLAS to use threads, and for a Gram matrix to be worth keeping.
LARGER = DESIGN | dict(n_samples=2000, n_features=300)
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
    log: str = ""


def check_solver(selector: str, worker: Worker, timeout: float = 20) -> Iterator[Finding]:
    """Findings for each combination of the plugin's parameters, on each criterion that it takes."""
    solvers = _plugins("Solver", selector, worker)
    for solver in solvers:
        if solver.failure:
            yield Finding(solver.name, "import", Verdict.FAIL, solver.failure[1], solver.log)
            continue
        reasons: list[str] = []
        for number, criterion in enumerate(CRITERIA):
            trials = dict(_trials(solver, criterion, worker, timeout))
            if all(trial.outcome.status == Status.SKIPPED for trial in trials.values()):
                reasons.append(next(iter(trials.values())).outcome.detail)
                continue
            larger = []
            if number == len(reasons) and _worth_a_larger_trial(trials):  # its first criterion
                settings = dict(criterion=criterion, reg=0.5, fit_intercept=_intercept(trials))
                larger = [_trial(solver, LARGER, settings, worker, min(timeout, 1), max_runs=20)]
            yield from _findings(f"{solver.name} on {criterion}", trials, larger)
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
        trial = _trial(solver, design, settings, worker, timeout)
        yield layout + intercept, trial
        if trial.outcome.status == Status.TIMED_OUT or is_of_other_criterion(trial.outcome.detail):
            return  # the other problems would only make its author wait as long again


def _worth_a_larger_trial(trials: dict[str, Trial]) -> bool:
    outcomes = [trial.outcome for trial in trials.values() if trial.outcome.points]
    return any("objective_suboptimality" in outcome.points[0] for outcome in outcomes)


def _intercept(trials: dict[str, Trial]) -> bool:
    return not trials["dense X"].outcome.points


def _trial(
    solver: Plugin,
    design: dict[str, Any],
    settings: dict[str, Any],
    worker: Worker,
    timeout: float,
    max_runs: int = 200,
) -> Trial:
    (dataset,) = _plugins("Dataset", {"simulated": design}, worker)
    (objective,) = _plugins("Objective", {OBJECTIVE: settings}, worker)
    try:
        return worker.call(_try, Task(dataset, objective, solver, 0, 0, max_runs, timeout))
    except CallError as error:
        return Trial(Outcome(error.status, error.detail), log=error.log)


def _findings(heading: str, trials: dict[str, Trial], larger: list[Trial]) -> Iterator[Finding]:
    for case, trial in trials.items():
        yield Finding(heading, case, *_judge(trial.outcome), trial.log)
    finished = [trial for trial in [*trials.values(), *larger] if trial.outcome.points]
    if not finished:
        return
    inputs = Finding(heading, "inputs", Verdict.PASS, "left unchanged")
    if changed := sorted({name for trial in finished for name in trial.changed_inputs}):
        text = f"it overwrites {' and '.join(changed)}, so later runs solve another problem"
        inputs = replace(inputs, verdict=Verdict.FAIL, text=f"{text}; work on a copy, made in run")
    yield inputs
    timing = Finding(heading, "timing", Verdict.PASS, "each call starts afresh, within its threads")
    outcomes = [trial.outcome for trial in finished]
    if broken := next((o for o in outcomes if o.status == Status.UNRANKED), None):
        timing = replace(timing, verdict=Verdict.FAIL, text=f"it {broken.detail}")
    elif any(_setup_counts(outcome.points[-1]) for outcome in outcomes):
        timing = replace(timing, text=f"{timing.text}; its set-up does work, which is charged")
    yield timing


def _setup_counts(point: dict[str, Any]) -> bool:
    return point["objective_setup_time"] > point["time"] / 4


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
    trial = Trial(run_task(task))
    if trial.outcome.points:
        objective, solver = posed(task), task.solver.instance()
        benchopt_hooks.enter(open_benchmark(task.seed), objective, solver, task.repetition)
        given = objective.get_objective()
        before = {name: _values(given[name]) for name in given if hasattr(given[name], "shape")}
        with time_limit(task.setup_limit):
            contestant = Contestant(benchopt_hooks.entrant(solver, None, Supervisor()), given)
            contestant.call(trial.outcome.points[-1]["stop_val"])
        trial.changed_inputs = [
            name for name, was in before.items() if not np.array_equal(_values(given[name]), was)
        ]
    return trial


def _values(array: Any) -> np.ndarray:
    return array.toarray() if sparse.issparse(array) else np.array(array)
