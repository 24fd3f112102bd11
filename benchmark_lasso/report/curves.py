"""From timed points to the time at which each accuracy is first certified."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from benchmark_lasso.report.rules import FLOOR
from benchmark_lasso.report.significance import Array

_LEVELS_PER_DECADE = 3


@dataclass(frozen=True)
class Curve:
    """The median time to each suboptimality, with its quartiles over repetitions."""

    suboptimality: Array
    time: Array
    low: Array
    high: Array


@dataclass(frozen=True)
class Runs:
    """One solver's repetitions on one problem, each in order of increasing effort."""

    times: list[Array]
    best_so_far: list[Array]

    @property
    def longest(self) -> float:
        return max(times.max() for times in self.times)

    def time_to(self, levels: Array) -> Array:
        """Repetition by level: the time of the least effort that reached it, or infinity.

        The quickest of all the points that reached it would reward a solver for being sampled
        often, since the minimum of many noisy timings is smaller than any one is expected to be.
        """
        return np.array(
            [
                np.append(times, np.inf)[np.searchsorted(-best, -levels)]
                for times, best in zip(self.times, self.best_so_far, strict=True)
            ]
        )

    def curve(self) -> Curve:
        """Every level that most repetitions reached, thinned to a few a decade."""
        seen = np.unique(np.concatenate(self.best_so_far))
        seen = seen[np.isfinite(seen)]
        times = np.sort(self.time_to(seen), axis=0)
        n = len(times)
        usual = np.isfinite(times[n // 2])
        seen, times = seen[usual], np.minimum(times[:, usual], self.longest)
        band = np.floor(np.log10(seen) * _LEVELS_PER_DECADE)
        kept = np.unique(band, return_index=True)[1][::-1]
        levels, times = seen[kept], times[:, kept]
        median = np.sqrt(times[(n - 1) // 2] * times[n // 2])
        rows = np.array([levels, median, times[n // 4], times[n - 1 - n // 4]])
        # Carry the last level on to the last point, so that a stall shows as one.
        end = np.sort([times[-1] for times in self.times])[(n - 1) // 2]
        if levels.size and levels[-1] > FLOOR and end > rows[3, -1]:
            rows = np.column_stack([rows, [levels[-1], end, end, end]])
        return Curve(*rows)


def split_runs(points: pd.DataFrame) -> Iterator[tuple[int, int, Runs]]:
    """Yield (problem, solver, runs) from points whose problems and solvers are numbered."""
    curve = ["problem", "entrant", "repetition"]
    points = points.sort_values([*curve, "effort"], kind="stable")
    keys = points[curve].to_numpy()
    starts = np.flatnonzero((np.diff(keys, axis=0, prepend=-1) != 0).any(axis=1))
    suboptimality = points["objective_suboptimality"].fillna(np.inf).clip(lower=FLOOR)
    best = suboptimality.groupby([points[column] for column in curve]).cummin().to_numpy()
    times = points["time"].to_numpy(dtype=float).clip(min=1e-9)
    runs: dict[tuple[int, int], Runs] = {}
    for start, stop in zip(starts, [*starts[1:], len(keys)], strict=True):
        entry = runs.setdefault((keys[start, 0], keys[start, 1]), Runs([], []))
        entry.times.append(times[start:stop])
        entry.best_so_far.append(best[start:stop])
    for (problem, solver), entry in runs.items():
        yield problem, solver, entry
