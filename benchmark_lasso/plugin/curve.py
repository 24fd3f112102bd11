"""Time one solver on one problem. Both commands draw their curves here."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import psutil

from . import audit, search
from .audit import Point, Scorer, suboptimality
from .clock import FOREIGN_TICK, FREE, THREAD_SECONDS, Cost, Stopwatch, other_threads_rest
from .contestant import Contestant, Entrant, OutOfTime, Problem, Result, Supervisor
from .rehearsal import rehearse, toys
from .stopping import ACCURACIES, CertifiedStop
from .threads import pin_threads, thread_count

# A curve's first call finds the processor's caches cold. It is discarded if it took less than the
# first of these seconds, and so is the next if it took less than the second.
BRIEF = (0.05, 0.002)
# A disturbed timing is taken again this often, or until these seconds have gone into it.
RETAKES, RETAKE_SECONDS = 3, 2.0
# A curve's calls together may take this many times the limit for one.
CALLS_IN_BUDGET = 10
# A set-up is put to the test once it is this share of a point's time, and these seconds.
SETUP_SHARE, SETUP_SECONDS = 0.05, 1e-4

type Key = tuple[Any, ...]

# Both audits cost calls, so a process makes each once: for a solver on a dataset, or a problem.
_memories: dict[Key, str] = {}
_needless_setups: dict[Key, bool] = {}


@dataclass
class _Timing:
    scores: Point  # with the stop_val
    setup: Cost
    call: Cost

    def rung(self) -> Point:
        """What decides the next call: the set-up is not made again for it."""
        return self.scores | {"time": self.call.wall}

    def point(self, unranked: str = "") -> Point:
        total = self.setup.then(self.call)
        return self.scores | {
            "time": total.wall,
            "objective_cpu_time": total.cpu,
            "objective_setup_time": self.setup.wall,
            "objective_peak_memory": total.peak_memory,
            "objective_busy": total.disturbed,
            "objective_unranked": unranked,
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
        self._unranked = ""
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
        started, children = time.perf_counter(), _children_cpu()
        try:
            if self._entrant.strategy == "callback":
                self._follow(contestant)
            else:
                self._climb(contestant)
        except OutOfTime:
            self.ending = "timeout"
        pool = Cost(time.perf_counter() - started, _children_cpu() - children)
        if not contestant.elsewhere and pool.exceeds(thread_count(), slack=0.05):
            self._blame_threads()
        if self._timings and self.ending != "diverged":
            solver = type(contestant.solver), self._entrant.name, dataset
            with suppress(OutOfTime):
                self._audit(
                    contestant, (*solver, problem.get("criterion")), habits.compiles_each_instance
                )
                self._waive_setup((*solver, objective))
        return self._points()

    def _points(self) -> list[Point]:
        points = [timing.point(self._unranked) for timing in self._timings]
        loosest_first = self._entrant.strategy == "tolerance"
        return sorted(points, key=lambda point: point["stop_val"], reverse=loosest_first)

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
            setup = contestant.ready(stop_val)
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
        self._supervisor.note([timing.point(self._unranked)])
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
            timing = _Timing(self._scored(result, done), setup, spent.then(fetching))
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
        value, cost = take()
        peak = cost.peak_memory  # later calls reuse what the first took from the system
        for brief in BRIEF:
            if cost.compiled or (cold and cost.wall < brief):
                value, cost = take()
        slack = FOREIGN_TICK if elsewhere else THREAD_SECONDS
        for _ in range(2):
            if self._unranked or not cost.exceeds(thread_count(), slack):
                break
            if not other_threads_rest():
                break
            value, cost = take()
        else:
            if cost.exceeds(thread_count(), slack):
                self._blame_threads()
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

    def _blame_threads(self) -> None:
        self._unranked = f"uses more threads than the limit of {thread_count()}"

    def _audit(self, contestant: Contestant, key: Key, compiles: bool) -> None:
        points = self._points()
        ranked = [point for point in points if suboptimality(point) <= max(ACCURACIES)]
        if key not in _memories and ranked:
            _memories[key] = audit.head_start(contestant, points, self._score) or audit.memory(
                self._entrant, self._pose, ranked[0], self._score, compiles
            )
        self._unranked = self._unranked or _memories.get(key, "")

    def _waive_setup(self, key: Key) -> None:
        burdened = [
            timing
            for timing in self._timings
            if timing.setup.wall > max(SETUP_SHARE * timing.call.wall, SETUP_SECONDS)
            and suboptimality(timing.scores) <= max(ACCURACIES)
        ]
        if burdened and key not in _needless_setups:
            best = min(burdened, key=lambda timing: suboptimality(timing.scores))
            unwatched = replace(self._entrant, supervisor=Supervisor())
            _needless_setups[key] = audit.needless_setup(
                unwatched, self._pose, best.point(), best.call, self._score
            )
        if _needless_setups.get(key):
            for timing in self._timings:
                timing.setup = FREE


def _children_cpu() -> float:
    """Of the processes that are still running, such as a pool's."""
    seconds = 0.0
    for child in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            seconds += sum(child.cpu_times()[:2])
    return seconds
