"""Two questions about a finished curve: did the solver remember, and did it need its set-up?"""

import os
import signal
import warnings
from collections.abc import Callable
from itertools import takewhile
from typing import Any

import numpy as np
from scipy import sparse

from .clock import Cost
from .contestant import Contestant, Entrant, Problem, Result
from .stopping import ACCURACIES, TARGET

# A suspicion stands only if it is borne out this many times in a row.
TRIES = 5
# A repeated call may be this much quicker, in the processor's warm caches: a factor, and seconds.
WARM_FACTOR, WARM_SECONDS = 1.5, 1e-4
# After a copy of the data a call is colder still, and may use up either this factor or this time.
COLD_FACTOR, COLD_SECONDS = 5, 5e-4
# A call that left the first suboptimality, and leaves this share of it when repeated, had help.
FAR, HEAD_START = 1e-4, 1e-3
# An answer on a twin of the problem falls short once its suboptimality is this many times larger.
SHORTFALL = 30
# A set-up is needless if without it the call takes at most this much longer.
SAME_FACTOR, SAME_SECONDS = 1.25, 5e-5

type Point = dict[str, Any]
type Scorer = Callable[[Result], Point]


def suboptimality(point: Point) -> float:
    """Zero for a criterion with no optimum to reach, where an answer is all that is asked."""
    return point.get("objective_suboptimality", 0.0)


def head_start(
    contestant: Contestant, pose: Callable[[], Problem], points: list[Point], score: Scorer
) -> str:
    """Repeat a loose call on the instance that drew the curve: it should do no better now."""
    far = [point for point in points[:4] if suboptimality(point) > FAR]
    if not far or contestant.entrant.strategy == "run_once":
        return ""
    stop_val, before = far[-1]["stop_val"], suboptimality(far[-1])
    for _ in range(TRIES):
        after = suboptimality(score(contestant.call(stop_val)[0]))
        if after > HEAD_START * before:
            return ""
    for _ in range(TRIES):  # a solver that steers by the clock or by chance may have been unlucky
        twin = _Twin(pose)
        fresh = Contestant(contestant.entrant, twin.pose()).call(stop_val)[0]
        if twin.reached(fresh, score) < max(after / HEAD_START, FAR / SHORTFALL):
            return ""
    return (
        f"goes on from an earlier call: run({stop_val:g}) left a suboptimality of {before:.0e}, "
        f"and of {after:.0e} when repeated"
    )


def memory(
    entrant: Entrant,
    pose: Callable[[], Problem],
    points: list[Point],
    best: Point,
    score: Scorer,
    compiles: bool,
) -> str:
    """Repeat `points` on twins of the problem, which no solver can have met.

    An honest solver gets as far on a twin, and takes as long the second time as the first.
    """

    def suspicion(point: Point) -> str:
        twin, stop_val = _Twin(pose), point["stop_val"]
        new = Contestant(entrant, twin.pose())
        result, first = new.call(stop_val)
        same_instance = new.call(stop_val)[1]
        if twin.falls_short(result, point, score):
            # Its route may depend on signs or on chance, so it gets the effort to make up for that.
            ample = best["stop_val"] * (1 if entrant.strategy in ("tolerance", "run_once") else 4)
            if twin.falls_short(new.call(ample)[0], best, score):
                return "relies on earlier work: a fresh call on new data falls far short"
        other, cold = Contestant(entrant, twin.pose()), new.setup.then(first)
        if not (_quicker(cold, other.setup.then(same_instance)) or _quicker(first, same_instance)):
            return ""
        second = other.call(stop_val)[1]
        if _quicker(cold, other.setup.then(second)):
            return _remembers(cold, other.setup.then(second))
        # A program has no instance, and its first call after new data is cold in any case.
        if not (compiles or new.elsewhere) and _far_quicker(second, same_instance):
            return _remembers(second, same_instance)
        return ""

    for point in points:
        findings = list(takewhile(bool, map(suspicion, [point] * TRIES)))
        if len(findings) == TRIES:
            return findings[-1]
    return ""


def _quicker(first: Cost, again: Cost) -> bool:
    return first.undisturbed > WARM_FACTOR * again.undisturbed + WARM_SECONDS


def _far_quicker(first: Cost, again: Cost) -> bool:
    seconds = again.undisturbed
    allowed = min(WARM_FACTOR * seconds + COLD_SECONDS, COLD_FACTOR * seconds + WARM_SECONDS)
    return first.undisturbed > allowed


def _remembers(first: Cost, again: Cost) -> str:
    return (
        f"remembers work from an earlier call: {1e3 * first.undisturbed:.3g} ms on new data, "
        f"{1e3 * again.undisturbed:.3g} ms when repeated"
    )


class _Twin:
    """As hard as the problem, in other numbers: columns change sign, and all their last digits."""

    def __init__(self, pose: Callable[[], Problem], signs: tuple[int, ...] = (-1, 1)) -> None:
        rng = np.random.default_rng()  # a seed would let a cache on disk meet the same twin again
        self._pose, self._choices, self._seed = pose, signs, rng.integers(2**63)
        self._scale = 1 + 1e-11 * rng.uniform(1, 2)

    def pose(self) -> Problem:
        problem = self._pose()
        X = problem["X"]
        self._signs = np.random.default_rng(self._seed).choice(self._choices, X.shape[1])
        factors = self._scale * self._signs
        _entries(X)[...] *= np.repeat(factors, np.diff(X.indptr)) if sparse.issparse(X) else factors
        scaled = {"y", "lmbd", "lmbds"} & problem.keys()
        return problem | {name: problem[name] * self._scale for name in scaled}

    def reached(self, result: Result, score: Scorer) -> float:
        beta = result["beta"]
        beta = np.array(beta.toarray() if sparse.issparse(beta) else beta, dtype=float)
        beta[..., : len(self._signs)] *= self._signs
        return suboptimality(score({"beta": beta})) if np.isfinite(beta).all() else np.inf

    def falls_short(self, result: Result, point: Point, score: Scorer) -> bool:
        """Of what the solver reached at `point` on the problem itself."""
        return self.reached(result, score) > max(SHORTFALL * suboptimality(point), max(ACCURACIES))


def needless_setup(
    entrant: Entrant, pose: Callable[[], Problem], calls: list[tuple[Point, Cost]], score: Scorer
) -> bool:
    """Whether a set-up on noise serves as well, the data being put in its place afterwards.

    Then it was a warm-up. If it was not, the solver may hang or crash, so a child finds out.
    """
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # idle threads
        child = os.fork()
    if child:
        return os.waitpid(child, 0)[1] == 0
    needless = False
    try:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        needless = all(_serves_on_noise(entrant, pose, *call, score) for call in calls)
    finally:
        os._exit(not needless)


def _serves_on_noise(
    entrant: Entrant, pose: Callable[[], Problem], point: Point, call: Cost, score: Scorer
) -> bool:
    rng = np.random.default_rng(0)
    for _ in range(TRIES):
        signal.setitimer(signal.ITIMER_REAL, 5 + 10 * point["time"])
        twin = _Twin(pose, signs=(1,))  # what an earlier set-up has stored must be of no help
        problem = twin.pose()
        y = problem["y"].copy()
        for array in (_entries(problem["X"]), problem["y"]):
            # Larger than the data, so that a step size that is taken from it is useless.
            array[...] = 8 * abs(array).max(initial=0) * rng.standard_normal(array.shape)
        contestant = Contestant(entrant, problem)
        contestant.ready(point["stop_val"])
        twin.pose()  # into the same buffer
        problem["y"][:] = y
        signal.setitimer(signal.ITIMER_REAL, 1 + 10 * call.wall)
        result, cost = contestant.run(point["stop_val"])
        signal.setitimer(signal.ITIMER_REAL, 0)
        if not _as_good(score(result), point):
            return False
        if cost.undisturbed <= SAME_FACTOR * call.undisturbed + SAME_SECONDS:
            return True
    return False


def _as_good(scores: Point, point: Point) -> bool:
    if "objective_suboptimality" in scores:
        return suboptimality(scores) <= max(2 * suboptimality(point), TARGET)
    numbers = [name for name, value in scores.items() if not isinstance(value, str)]
    return all(np.isclose(scores[name], point[name], equal_nan=True) for name in numbers)


def _entries(X: Any) -> np.ndarray:
    return X.data if sparse.issparse(X) else X
