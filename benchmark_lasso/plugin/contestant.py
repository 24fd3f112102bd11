"""One instance of a solver plugin on one problem, with all that it does on the clock."""

import copy
import inspect
from collections.abc import Callable
from dataclasses import dataclass
from itertools import chain, repeat
from typing import Any

import numpy as np
from benchopt import BaseSolver
from scipy import sparse

from .clock import FREE, Cost, Stopwatch, reported

type Problem = dict[str, Any]  # the arguments of set_objective
type Result = dict[str, Any]  # what get_result returns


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


def only_formats[F: Callable[..., Any]](get_result: F) -> F:
    """Mark a `get_result` that merely puts an answer in the layout that the judge wants."""
    get_result.only_formats = True  # type: ignore[attr-defined]
    return get_result


class Contestant:
    """Sets a new instance up. Each call then starts from the attributes that the set-up left."""

    def __init__(self, entrant: Entrant, problem: Problem) -> None:
        self.entrant, self.solver = entrant, entrant.new_solver()
        self.elsewhere = hasattr(self.solver, "cost_elsewhere")
        self._formats = hasattr(self.solver.get_result, "only_formats")
        if reason := _unfit(self.solver, problem):
            raise Skipped(reason)
        if entrant.muted:
            self.solver.run = self.solver.run_once = lambda *_, **__: None
        self.setup = self._preparation(lambda: self._set_up(problem))
        if entrant.muted:
            del self.solver.run, self.solver.run_once
        self._attributes = dict(vars(self.solver))

    def _set_up(self, problem: Problem) -> None:
        skip, reason = self.solver.skip(**problem)
        if skip:
            raise Skipped(reason or "it gave no reason")
        self.solver.set_objective(**problem)
        self.solver.warm_up()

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
        result = None if self._formats else self._result()
        cost = watch.stop()
        self.entrant.supervisor.allow(None)
        return self._result() if result is None else result, cost

    def _result(self) -> Result:
        result = self.solver.get_result()
        if not isinstance(result, dict):
            raise TypeError(f"get_result must return dict(beta=...), got {type(result).__name__}.")
        # An array of a lazy library is only worked out when it is read.
        return {
            key: np.asarray(value) if hasattr(value, "__array__") else value
            for key, value in result.items()
        }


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
