"""From timed points to the time at which each accuracy is first certified."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from benchmark_lasso.report.field import Field
from benchmark_lasso.report.results import FAILURES
from benchmark_lasso.report.rules import ACCURACIES, FLOOR, SHIFT
from benchmark_lasso.report.significance import Array, median

_LEVELS_PER_DECADE = 3


@dataclass(frozen=True)
class Curve:
    """The median time to each suboptimality, with its quartiles over repetitions.

    Each point is a call of its own, so a tighter one can be quicker. The line joins those that
    are ``in_order``; the others are drawn apart from it.
    """

    suboptimality: Array
    time: Array
    low: Array
    high: Array
    in_order: NDArray[np.bool_]

    def part(self, in_order: bool) -> Curve:
        chosen = self.in_order == in_order
        return Curve(*(values[chosen] for values in vars(self).values()))


@dataclass(frozen=True)
class Runs:
    """One solver's repetitions on one problem. Arrays are repetition by step of effort.

    Each row ends in padding that stands for a level never reached: its ``best`` is minus infinity.
    """

    best: Array  # the least suboptimality so far
    series: dict[str, Array]

    def at(self, levels: Array, name: str = "time") -> Array:
        """Repetition by level: the value at the least effort that reached the level.

        The quickest of all the points that reached it would reward a solver for being sampled
        often, since the minimum of many noisy timings is smaller than any one is expected to be.
        """
        steps = np.array([np.searchsorted(-best, -levels) for best in self.best])
        return np.take_along_axis(self.series[name], steps, axis=1)

    def curve(self) -> Curve:
        """The levels that most repetitions reached, thinned to a few a decade."""
        levels = np.unique(self.best[np.isfinite(self.best)])[::-1]
        times = self.at(levels)
        usual = np.isfinite(typical(times))
        levels, times = levels[usual], times[:, usual]
        # The first level under an accuracy has the very time that is ranked, so it always stays.
        ranked = np.isin(np.arange(len(levels)), np.searchsorted(-levels, -np.array(ACCURACIES)))
        bands = np.floor(np.log10(levels) * _LEVELS_PER_DECADE)
        kept = ranked | (np.diff(bands, append=-np.inf) != 0)
        levels, times, ranked = levels[kept], times[:, kept], ranked[kept]
        ends = np.where(np.isfinite(self.series["time"]), self.series["time"], 0).max(axis=1)
        middle, (low, high) = typical(times), np.minimum(quartiles(times), ends.max())
        columns: list[Any] = [levels, middle, low, high, _in_order(middle, ranked)]
        # Carry the last level on to the longest call, so that a stall shows as one.
        end = np.sort(ends)[(len(ends) - 1) // 2]
        if levels.size and levels[-1] > min(ACCURACIES) and end > 1.01 * middle.max():
            columns = list(map(np.append, columns, (levels[-1], end, end, end, True), strict=True))
        return Curve(*columns)


def typical(times: Array) -> Array:
    """Each column's median, on the scale of the tests: infinite unless most times are finite."""
    return np.exp(median(np.log(times + SHIFT))) - SHIFT


def quartiles(times: Array) -> Array:
    n = len(times)
    return np.sort(times, axis=0)[[n // 4, n - 1 - n // 4]]


def _in_order(times: Array, ranked: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Points whose times never go back, chosen so that the ranked ones have precedence."""

    def unbeaten(eligible: NDArray[np.bool_]) -> NDArray[np.bool_]:
        from_here_on = np.minimum.accumulate(np.where(eligible, times, np.inf)[::-1])[::-1]
        return eligible & (times <= from_here_on)

    return unbeaten(times >= np.maximum.accumulate(np.where(unbeaten(ranked), times, 0)))


def split_runs(field: Field) -> Iterator[tuple[int, int, Runs]]:
    """Yield (problem, solver, runs), by their numbers in the field."""
    curve = ["problem", "entrant", "repetition"]
    points = field.points.sort_values([*curve, "effort"], kind="stable")
    curves = [points[column] for column in curve]
    time = points["time"].clip(lower=1e-9)
    undisturbed = time.mask(points["busy"], np.minimum(time, points["cpu_time"] / field.threads))
    suboptimality = points["objective_suboptimality"].fillna(np.inf).clip(lower=FLOOR)
    columns = {  # each with its padding
        "best": (suboptimality.groupby(curves).cummin(), -np.inf),
        "time": (time, np.inf),
        "undisturbed": (undisturbed, np.inf),
        "cpu_time": (points["cpu_time"], np.inf),
        # A call reuses the memory that earlier ones took from the system.
        "peak_memory": (points["peak_memory"].groupby(curves).cummax(), np.nan),
        "busy": (points["busy"], 0.0),
    }
    values = np.array([column.to_numpy(float) for column, _ in columns.values()])
    padding = np.array([pad for _, pad in columns.values()])[:, None, None]
    step, repetition = time.groupby(curves).cumcount().to_numpy(), points["repetition"].to_numpy()
    repetitions = points.groupby("problem")["repetition"].nunique()
    for (problem, solver), rows in points.groupby(curve[:2]).indices.items():
        row = pd.factorize(repetition[rows])[0]
        # A failure is a repetition that left no curve.
        n = repetitions[problem] if field.status[problem, solver] in FAILURES else row.max() + 1
        grids = np.tile(padding, (1, n, step[rows].max() + 2))
        grids[:, row, step[rows]] = values[:, rows]
        series = dict(zip(columns, grids, strict=True))
        yield problem, solver, Runs(series.pop("best"), series)
