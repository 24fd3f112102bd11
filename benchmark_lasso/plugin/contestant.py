"""One instance of a solver plugin on one problem, with all that it does on the clock."""

import copy
import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import chain, repeat
from types import SimpleNamespace
from typing import Any

import numpy as np
from benchopt import BaseSolver
from scipy import sparse

from .clock import FREE, NEGLIGIBLE, Cost, Stopwatch, reported

type Problem = dict[str, Any]  # the arguments of set_objective
type Result = dict[str, Any]  # what get_result returns

HOOKS = ("set_objective", "warm_up", "pre_run_hook", "run", "get_result")


class Skipped(Exception):
    """The solver declines the problem, for this reason."""


class OutOfTime(BaseException):
    """Not an Exception, so that a solver's own handlers let it through."""


class Supervisor:
    """Under plain benchopt nothing can interrupt a call, or keep the points of a killed curve."""

    setup_limit: float | None = None

    def allow(self, seconds: float | None) -> None:
        """Raise `OutOfTime` in the solver after this long, unless called again before."""

    def note(self, points: list[dict[str, Any]]) -> None:
        """Keep these points. An empty list starts a curve."""


@dataclass(frozen=True)
class Entrant:
    """A solver plugin with its parameters set, and the limits that it runs under."""

    name: str
    new_solver: Callable[[], Any]
    strategy: str
    call_limit: float | None
    supervisor: Supervisor
    # Whether its set-up's calls to its own `run` are left out: the rehearsal has done their job.
    muted: bool = False


class Contestant:
    """Sets a new instance up. Each call then starts from the attributes that the set-up left."""

    def __init__(self, entrant: Entrant, problem: Problem) -> None:
        self.entrant, self.solver = entrant, entrant.new_solver()
        # A program's server times it, unless the plugin has code of its own on this side.
        self.elsewhere = self._inherits("cost_elsewhere", *HOOKS)
        # The base classes' `get_result` only puts an answer in the layout that the judge wants.
        self._formats = self._inherits("get_result")
        self.between_calls = FREE
        if reason := _unfit(self.solver, problem):
            raise Skipped(reason)
        skip = _skip_of(self.solver, problem)
        if entrant.muted:
            self.solver.run = self.solver.run_once = lambda *_, **__: None
        self.setup = self._preparation(lambda: self._set_up(skip, problem))
        if entrant.muted:
            del self.solver.run, self.solver.run_once
        if callable(get_next := getattr(self.solver, "get_next", None)):
            self.solver.get_next = self._on_the_clock(get_next)
        self._attributes = dict(vars(self.solver))

    def _inherits(self, *methods: str) -> bool:
        homes = (getattr(getattr(self.solver, name, None), "__module__", "") for name in methods)
        return all(home.startswith((f"{__package__}.", "benchopt.")) for home in homes)

    def _set_up(self, skip: Callable[[], tuple[bool, str | None]], problem: Problem) -> None:
        skipped, reason = skip()
        if skipped:
            raise Skipped(reason or "it gave no reason")
        self.solver.set_objective(**problem)
        self.solver.warm_up()

    def _on_the_clock(self, get_next: Callable[[Any], Any]) -> Callable[[Any], Any]:
        def timed(stop_val: Any) -> Any:
            watch = Stopwatch()
            watch.start()
            following = get_next(stop_val)
            if (cost := watch.stop()).undisturbed > NEGLIGIBLE:
                self.between_calls = self.between_calls.then(cost)
            return following

        return timed

    def _preparation(self, work: Callable[[], None]) -> Cost:
        watch = Stopwatch()
        self.entrant.supervisor.allow(self.entrant.supervisor.setup_limit)
        watch.start()
        work()
        cost = watch.stop()
        self.entrant.supervisor.allow(None)
        return FREE if self.elsewhere else cost

    def ready(self, stop_val: Any) -> Cost:
        """Forget the last call. Returns the cost of all that comes before `run`."""
        if not self.elsewhere:
            held = vars(self.solver)
            # A function that it has compiled is no data, and may stay.
            functions = {name: value for name, value in held.items() if _is_function(value)}
            held.clear()
            held.update({name: _unshared(value) for name, value in self._attributes.items()})
            held.update(functions)
        if type(self.solver).pre_run_hook is BaseSolver.pre_run_hook:
            return self.setup
        return self.setup.then(self._preparation(lambda: self.solver.pre_run_hook(stop_val)))

    def run(self, stop_val: Any) -> tuple[Result, Cost]:
        """Time `run` and `get_result`. A callback solver gets `stop_val` iterations."""
        if self.entrant.strategy == "callback":
            stop_val = chain(repeat(True, stop_val), repeat(False)).__next__
        watch = Stopwatch()
        self.entrant.supervisor.allow(self.entrant.call_limit)
        watch.start()
        self.solver.run(stop_val)
        result, cost = self.finish(watch)
        return result, reported(self.solver.cost_elsewhere()) if self.elsewhere else cost

    def call(self, stop_val: Any) -> tuple[Result, Cost]:
        self.ready(stop_val)
        return self.run(stop_val)

    def finish(self, watch: Stopwatch) -> tuple[Result, Cost]:
        """Fetch the answer, and stop the watch."""
        result = None
        if self._formats:
            self.solver.fit = tuple(map(_evaluated, self.solver.fit))
        else:
            result = self._result()
        cost = watch.stop()
        self.entrant.supervisor.allow(None)
        return self._result() if result is None else result, cost

    def _result(self) -> Result:
        result = self.solver.get_result()
        if not isinstance(result, dict):
            raise TypeError(f"get_result must return dict(beta=...), got {type(result).__name__}.")
        return {key: _evaluated(value) for key, value in result.items()}


def _evaluated(value: Any) -> Any:
    """An array of a lazy library is only worked out when it is read."""
    return value if value is None or sparse.issparse(value) else np.asarray(value)


def _skip_of(solver: Any, problem: Problem) -> Callable[[], tuple[bool, str | None]]:
    if inspect.signature(solver.skip).parameters:
        return partial(solver.skip, **problem)
    # The public benchmark has moved to a `skip()` that reads these, and returns only a reason.
    solver.objective_ = SimpleNamespace(fit_intercept=problem["fit_intercept"])
    solver.dataset_ = SimpleNamespace(sparse=sparse.issparse(problem["X"]))
    return lambda: (bool(reason := solver.skip()), reason)


def _unfit(solver: Any, problem: Problem) -> str | None:
    """Why a plugin that was written for the public lasso benchmark must not get this problem."""
    knows_criteria = hasattr(solver, "criteria") or (
        "criterion" in inspect.signature(solver.set_objective).parameters
    )
    if "criterion" in problem and not knows_criteria:
        return "solves only the lasso: its set_objective takes no `criterion`"
    if sparse.issparse(problem["X"]) and not getattr(solver, "support_sparse", True):
        return "takes no sparse X: support_sparse is False"
    return None


def _is_function(value: Any) -> bool:
    return callable(value) and hasattr(value, "__name__")


def _unshared(value: Any) -> Any:
    return copy.copy(value) if type(value) in (dict, list, set) else value
