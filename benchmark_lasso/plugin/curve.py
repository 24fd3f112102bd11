"""Time one solver on one problem. Both commands draw their curves here."""

import math
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import psutil

from . import audit, search
from .audit import Point, Scorer, suboptimality
from .clock import (
    FOREIGN_TICK,
    FREE,
    NEGLIGIBLE,
    THREAD_SECONDS,
    Cost,
    Stopwatch,
    other_threads_rest,
    release_free_memory,
)
from .contestant import Contestant, Entrant, OutOfTime, Problem, Result, Supervisor
from .rehearsal import rehearse, toys
from .stopping import ACCURACIES, CertifiedStop
from .threads import pin_threads, thread_count

# A curve's first call finds the processor's caches cold. It is discarded if it took less than the
# first of these seconds, and so is the next if it took less than the second.
BRIEF = (0.05, 0.002)
# A disturbed timing is taken again this often, or until these seconds have gone into it.
RETAKES, RETAKE_SECONDS = 3, 2.0
# A solver has taken more threads than it may once this many of a curve's calls show it.
OVERRUNS = 2
# A curve's calls together may take this many times the limit for one.
CALLS_IN_BUDGET = 10
# A set-up is put to the test once it is this share of a point's time.
SETUP_SHARE = 0.05

type Key = tuple[Any, ...]

# The audits cost calls, so a process makes them once for a solver on a problem. What the first
# shows on slow calls, or against the solver, holds for the other penalties of that dataset too.
_memories: dict[Key, str] = {}
_needless_setups: dict[Key, bool] = {}
_peaks: dict[Key, float] = {}


@dataclass
class _Timing:
    scores: Point  # with the stop_val
    setup: Cost
    call: Cost

    def rung(self) -> Point:
        """What decides the next call: the set-up is not made again for it."""
        return self.scores | {"time": self.call.wall}

    def point(self) -> Point:
        total = self.setup.then(self.call)
        return self.scores | {
            "time": total.wall,
            "objective_cpu_time": total.cpu,
            "objective_setup_time": self.setup.wall,
            "objective_peak_memory": total.peak_memory,
            "objective_busy": total.disturbed,
        }


class Curve:
    """`pose` lends the problem anew, and `new_rule` makes benchopt's stopping rule for a solver."""

    def __init__(
        self,
        entrant: Entrant,
        pose: Callable[[], Problem],
        score: Scorer,
        new_rule: Callable[[Any], Any],
    ) -> None:
        self._entrant, self._pose, self._score, self._new_rule = entrant, pose, score, new_rule
        self._supervisor, self._limit = entrant.supervisor, entrant.call_limit or float("inf")
        self._timings: list[_Timing] = []
        self._unranked, self._overruns = "", 0
        self._crowded = False  # retaking a timing has not helped
        self.ending = "running"  # then one of benchopt's: done, max_runs, timeout or diverged

    def draw(self, dataset: str, objective: str) -> list[Point]:
        """The points in order of effort. Raises `Skipped`, or whatever the solver does."""
        problem = self._pose()
        habits = rehearse(self._entrant, problem)
        self._entrant = replace(self._entrant, muted=not habits.needs_warm_up)
        pin_threads()
        contestant = self._steady(lambda: self._set_up(toys(problem)[0]), cold=False)[0]
        self._supervisor.note([])
        started, used = time.perf_counter(), _cpu_with_pools()
        try:
            if self._entrant.strategy == "callback":
                self._follow(contestant)
            else:
                self._climb(contestant)
        except OutOfTime:
            self.ending = "timeout"
        pool = Cost(time.perf_counter() - started, _cpu_with_pools() - used)
        if not contestant.elsewhere and pool.exceeds(thread_count(), slack=0.05):
            self._blame_threads()
        if self._timings and self.ending != "diverged":
            kind = problem.get("criterion"), thread_count()
            on_dataset = type(contestant.solver), self._entrant.name, dataset, *kind
            self._weigh(contestant, (*on_dataset, objective))
            self._audit(contestant, on_dataset, objective, habits.compiles_each_instance)
            self._waive_setup((*on_dataset, objective))
        return self._points()

    def _by_effort(self) -> list[_Timing]:
        loosest_first = self._entrant.strategy == "tolerance"
        return sorted(self._timings, key=lambda t: t.scores["stop_val"], reverse=loosest_first)

    def _row(self, timing: _Timing) -> Point:
        facts = {"objective_unranked": self._unranked, "time_limit": self._entrant.call_limit}
        return timing.point() | facts

    def _points(self) -> list[Point]:
        return [self._row(timing) for timing in self._by_effort()]

    def _ranked(self) -> list[_Timing]:
        """From the first that reaches a ranked accuracy to the first that is the curve's best."""
        ranked = [t for t in self._by_effort() if suboptimality(t.scores) <= max(ACCURACIES)]
        reached = [suboptimality(timing.scores) for timing in ranked]
        return ranked[: reached.index(min(reached)) + 1] if ranked else []

    def _set_up(self, toy: Problem) -> tuple[Contestant, Cost]:
        problem = self._pose()
        with suppress(Exception):  # copying X has pushed the plugin's code out of the caches
            Contestant(self._entrant, toy)
        contestant = Contestant(self._entrant, problem)
        return contestant, contestant.setup._replace(compiled=False)

    def _climb(self, contestant: Contestant) -> None:
        """A fresh call for each point."""
        rule, strategy = self._new_rule(contestant.solver), self._entrant.strategy
        ours = isinstance(rule, CertifiedStop) and not hasattr(contestant.solver, "get_next")
        stop_val, ladder, stop = rule.init_stop_val(), [], False
        steps_back = dict.fromkeys(ACCURACIES, search.STEPS_BACK)
        while not stop:
            ladder.append(self._time(contestant, stop_val))
            stop, self.ending, stop_val = rule.should_stop(stop_val, ladder)
            if ours and strategy != "run_once" and "objective_suboptimality" in ladder[-1]:
                self._step_back(contestant, steps_back)
                if not stop:
                    stop_val = search.leap(ladder, stop_val, strategy, self._entrant.call_limit)
            spent = sum(timing.call.wall for timing in self._timings)
            if not stop and (stop_val is None or spent > CALLS_IN_BUDGET * self._limit):
                raise OutOfTime

    def _step_back(self, contestant: Contestant, steps_left: dict[float, int]) -> None:
        for accuracy in steps_left:
            while steps_left[accuracy]:
                rungs = [timing.rung() for timing in self._timings]
                if not (looser := search.step_back(rungs, accuracy, self._entrant.strategy)):
                    break
                steps_left[accuracy] -= 1
                self._time(contestant, looser)

    def _time(self, contestant: Contestant, stop_val: Any) -> Point:
        def take() -> tuple[_Timing, Cost]:
            setup = contestant.ready(stop_val).then(contestant.between_calls)
            result, cost = contestant.run(stop_val)
            if cost.wall > self._limit:
                raise OutOfTime
            return _Timing(self._scored(result, stop_val), setup, cost), cost

        timing, cost = self._steady(take, not self._timings, contestant.elsewhere)
        return self._keep(replace(timing, call=cost))

    def _scored(self, result: Result, stop_val: Any) -> Point:
        return {"stop_val": stop_val} | self._score(result)

    def _keep(self, timing: _Timing) -> Point:
        self._timings.append(timing)
        self._supervisor.note([self._row(timing)])
        return timing.rung()

    def _follow(self, contestant: Contestant) -> None:
        """One call, which is scored as it goes. It is retaken as a whole."""

        def take() -> tuple[tuple[list[_Timing], str], Cost]:
            self._timings, self.ending = [], "running"
            self._supervisor.note([])
            cost = self._one_pass(contestant)
            return (self._timings, self.ending), cost

        (self._timings, self.ending), _ = self._steady(take, cold=True)

    def _one_pass(self, contestant: Contestant) -> Cost:
        rule, watch = self._new_rule(contestant.solver), Stopwatch()
        points: list[Point] = []
        due, done, spent = rule.init_stop_val(), 0, FREE

        def record() -> None:
            nonlocal spent, due
            spent = spent.then(watch.stop())
            watch.start()
            result, fetching = contestant.finish(watch)  # which only this point pays for
            if spent.wall > self._limit:
                raise OutOfTime
            before = setup.then(contestant.between_calls)
            timing = _Timing(self._scored(result, done), before, spent.then(fetching))
            points.append(self._keep(timing))
            _, self.ending, due = rule.should_stop(due, points)

        def resume() -> None:
            self._supervisor.allow(self._entrant.call_limit and self._limit - spent.wall)
            watch.start()

        def keep_going() -> bool:
            nonlocal done
            if done >= due and self.ending == "running":
                record()
                resume()
            done += 1
            return self.ending == "running"

        setup = contestant.ready(keep_going)
        resume()
        contestant.solver.run(keep_going)
        if self.ending == "running":
            record()
            self.ending = "done" if self.ending == "running" else self.ending
        self._supervisor.allow(None)
        return spent

    def _steady[T](
        self, take: Callable[[], tuple[T, Cost]], cold: bool, elsewhere: bool = False
    ) -> tuple[T, Cost]:
        """Repeat `take` until its timing is warm, undisturbed and surely the solver's own."""
        take = partial(self._within_threads, take, FOREIGN_TICK if elsewhere else THREAD_SECONDS)
        value, cost = take()
        peak = cost.peak_memory  # later calls reuse what the first took from the system
        for brief in BRIEF:
            if cost.compiled or (cold and cost.wall < brief):
                value, cost = take()
        spent = cost.wall
        for _ in range(RETAKES):
            if not cost.disturbed or spent > (BRIEF[0] if self._crowded else RETAKE_SECONDS):
                break
            with suppress(OutOfTime):
                other, again = take()
                spent += again.wall
                if again.wall < cost.wall or not again.disturbed:
                    value, cost = other, again
        self._crowded = cost.disturbed
        return value, cost._replace(peak_memory=max(peak, cost.peak_memory))

    def _within_threads[T](
        self, take: Callable[[], tuple[T, Cost]], slack: float
    ) -> tuple[T, Cost]:
        """Extra processor time is the solver's own only if all threads were at rest before."""
        value, cost = take()
        while not self._unranked and cost.exceeds(thread_count(), slack) and other_threads_rest():
            value, cost = take()
            self._overruns += cost.exceeds(thread_count(), slack)
            if self._overruns == OVERRUNS:
                self._blame_threads()
        return value, cost

    def _blame_threads(self) -> None:
        self._unranked = f"uses more threads than the limit of {thread_count()}"

    def _weigh(self, contestant: Contestant, key: Key) -> None:
        """Repeat the last quick call for its memory alone, since fresh pages would slow it."""
        quick = [timing for timing in self._ranked() if timing.call.wall < search.SLOW_CALL]
        if quick and key not in _peaks and not contestant.elsewhere:
            with suppress(OutOfTime, Exception):
                release_free_memory()
                _peaks[key] = contestant.call(quick[-1].scores["stop_val"])[1].peak_memory
        for timing in self._ranked():
            timing.call = timing.call.then(FREE._replace(peak_memory=_peaks.get(key, math.nan)))

    def _audit(self, contestant: Contestant, on_dataset: Key, objective: str, jits: bool) -> None:
        ranked = self._ranked()
        if ranked and not _memories.keys() & {on_dataset, (*on_dataset, objective)}:
            # A stored Gram matrix shows most in the loosest call, and a stored answer in the last.
            quick = [timing for timing in ranked[1:] if timing.call.wall < search.SLOW_CALL]
            points = [timing.point() for timing in (ranked[0], *quick[-1:])]
            finding = ""
            with suppress(OutOfTime, Exception):  # neither shows that anything was remembered
                finding = audit.head_start(contestant, self._pose, self._points(), self._score)
                finding = finding or audit.memory(
                    self._entrant, self._pose, points, ranked[-1].point(), self._score, jits
                )
            settled = finding or ranked[0].call.wall >= search.SLOW_CALL
            _memories[on_dataset if settled else (*on_dataset, objective)] = finding
        self._unranked = self._unranked or _memories.get(on_dataset, "")

    def _waive_setup(self, key: Key) -> None:
        burdened = [
            timing
            for timing in self._ranked()
            if timing.setup.wall > max(SETUP_SHARE * timing.call.wall, NEGLIGIBLE)
        ]
        if burdened and key not in _needless_setups:
            # A starting point helps the loosest call most, and a wrong Gram matrix spoils the last.
            ends = [(timing.point(), timing.call) for timing in burdened[:1] + burdened[1:][-1:]]
            unwatched = replace(self._entrant, supervisor=Supervisor())
            _needless_setups[key] = audit.needless_setup(unwatched, self._pose, ends, self._score)
        if _needless_setups.get(key):
            for timing in self._timings:
                timing.setup = FREE


def _cpu_with_pools() -> float:
    """Of this thread, and of child processes that are still running, which no call's cost has."""
    seconds = time.thread_time()
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            seconds += sum(child.cpu_times()[:2])
    return seconds
