"""The speed leaderboards: times to each accuracy, slow-downs, ranks and profiles."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from benchmark_lasso.report import significance
from benchmark_lasso.report.curves import Curve
from benchmark_lasso.report.duels import Duels, duels
from benchmark_lasso.report.field import Field
from benchmark_lasso.report.rules import ACCURACIES, HEADLINE, SHIFT, TIME_MARGIN
from benchmark_lasso.report.significance import Array, Comparisons
from benchmark_lasso.report.timings import Timings, measure


@dataclass(frozen=True)
class Race:
    """One field at one accuracy."""

    field: Field
    accuracy: float
    timings: Timings
    table: pd.DataFrame

    @property
    def time(self) -> Array:
        """Problem by solver: infinite if not reached, NaN if not entered or unranked."""
        return self.timings.time

    @cached_property
    def slowdown(self) -> Array:
        """Each time against the best on its problem, both shifted."""
        best = np.fmin.reduce(self.time, axis=1, keepdims=True)
        return (self.time + SHIFT) / (np.where(np.isinf(best), 1.0, best) + SHIFT)

    @property
    def busy_share(self) -> float:
        """Of the timings that are ranked, the share that other work disturbed."""
        busy, reached = (self.timings.measures[name] for name in ("busy", "reached"))
        ranked = np.isfinite(self.time)
        return busy[ranked].sum() / max(reached[ranked].sum(), 1)

    @cached_property
    def duels(self) -> Duels:
        return duels(self.field.solvers, self.timings)

    def profiles(self) -> dict[str, tuple[Array, Array]]:
        """Dolan and Moré's steps: the share of its problems solved within a factor of the best."""
        widest = 1.5 * self.slowdown[np.isfinite(self.slowdown)].max(initial=7.0)
        steps = {}
        for solver, column in zip(self.field.solvers, self.slowdown.T, strict=True):
            if (own := np.sort(column[~np.isnan(column)])).size:
                factors = np.unique([1.0, *own[np.isfinite(own)], widest])
                steps[solver] = factors, np.searchsorted(own, factors, side="right") / len(own)
        return steps


@dataclass(frozen=True)
class SpeedBoard:
    field: Field
    races: list[Race]
    curves: list[dict[str, Curve]]

    @property
    def headline(self) -> Race:
        return self.races[ACCURACIES.index(HEADLINE)]


def speed_boards(fields: Sequence[Field]) -> list[SpeedBoard]:
    """Every pair of solvers, at every accuracy, in every field, is one family of comparisons."""
    measured = [measure(field) for field in fields]
    family = [significance.compare_times(t.estimates) for timings, _ in measured for t in timings]
    tests = iter(significance.corrected(family))
    boards = []
    for field, (timings, curves) in zip(fields, measured, strict=True):
        races = [
            Race(field, accuracy, each, _table(field, each, next(tests)))
            for accuracy, each in zip(ACCURACIES, timings, strict=True)
        ]
        boards.append(SpeedBoard(field, races, curves))
    return boards


def _table(field: Field, timings: Timings, tests: Comparisons) -> pd.DataFrame:
    entered, measures = field.entered.sum(axis=0), timings.measures
    solved = np.isfinite(measures["time"]).sum(axis=0)
    # A solver that reached nothing has only charges for times, so it gets no rank.
    racing = (solved > 0) & ~field.unranked

    # A miss is charged here too, or the solver that gave up would seem the thriftiest.
    log_cpu = np.log(measures["cpu_time"] + SHIFT)
    log_cpu = np.where(np.isinf(timings.time), timings.estimates.log_time, log_cpu)

    def shifted_mean(logs: Array) -> pd.Series:
        return (np.exp(pd.DataFrame(logs).mean()) - SHIFT).where(racing)

    table = pd.DataFrame(
        {
            "solver": field.solvers,
            "solved": solved,
            "not_reached": entered - solved,
            "not_run": len(field.problems) - entered,
            "time": shifted_mean(timings.estimates.log_time),
            "cpu_time": shifted_mean(log_cpu).where(np.isfinite(measures["cpu_time"]).any(axis=0)),
            "peak_memory": np.where(racing, np.fmax.reduce(measures["peak_memory"]), np.nan),
        }
    )
    ranks = pd.DataFrame(columns=["rank", "worst_rank", "solver", "standing", "loss", "p_holm"])
    if racing.any():
        pairs = np.ix_(racing, racing)
        ranks = significance.standings(
            list(table.loc[racing, "solver"]),
            entered[racing],
            Comparisons(tests.loss[pairs], tests.p[pairs]),
            np.log(TIME_MARGIN),
        )
    rest = table.assign(standing=np.where(field.unranked, "unranked", "not reached"))[~racing]
    table = pd.concat([ranks.merge(table, on="solver"), rest], ignore_index=True)
    table = table.astype({"rank": "Int64", "worst_rank": "Int64", "loss": float, "p_holm": float})
    table["slowdown"] = np.exp(table.pop("loss"))
    last = ["p_holm", "cpu_time", "peak_memory"]
    return table[[*table.columns.drop(last), *last]]
