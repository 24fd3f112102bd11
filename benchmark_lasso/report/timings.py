"""Each solver's time on each problem, with its noise and its other costs."""

from dataclasses import dataclass

import numpy as np

from benchmark_lasso.report import significance
from benchmark_lasso.report.curves import Curve, Runs, quartiles, split_runs, typical
from benchmark_lasso.report.field import Field
from benchmark_lasso.report.rules import ACCURACIES, MISS_PENALTY, SHIFT
from benchmark_lasso.report.significance import Array, Estimates

_MEASURES = (
    *("time", "time_q1", "time_q3", "time_min", "time_max"),
    *("repetitions", "reached", "busy", "cpu_time", "peak_memory"),
)
COUNTS = ["repetitions", "reached", "busy"]


@dataclass(frozen=True)
class Timings:
    """One field at one accuracy. Arrays are problem by solver, and NaN for an entry not made.

    ``measures`` are as taken, and a time not reached is infinite. ``time`` and ``estimates`` leave
    out the solvers that are unranked; ``estimates`` are shifted, and include the charged misses.
    """

    measures: dict[str, Array]
    time: Array
    estimates: Estimates


def measure(field: Field) -> tuple[list[Timings], list[dict[str, Curve]]]:
    """The timings at each accuracy, and each problem's curves."""
    shape = len(ACCURACIES), *field.entered.shape
    measures, estimates = np.full((len(_MEASURES), *shape), np.nan), np.full((4, *shape), np.nan)
    ranked = field.points[~field.unranked[field.points["entrant"]]]
    longest = ranked.groupby("problem")["time"].max().reindex(range(len(field.problems)))
    charge = np.log(MISS_PENALTY * longest.to_numpy(dtype=float) + SHIFT)
    # Until a curve is found, an entry is a failure, whose charge is not a noisy timing.
    measures[0][:, field.entered] = np.inf
    for estimate, value in zip(estimates, (charge[:, None], 0.0, np.inf, 0.0), strict=True):
        estimate[:] = np.where(field.entered, value, np.nan)
    curves: list[dict[str, Curve]] = [{} for _ in field.problems]
    for problem, solver, runs in split_runs(field):
        curves[problem][field.solvers[solver]] = runs.curve()
        measures[..., problem, solver] = _measures(runs)
        cut_short = field.status[problem, solver] == "timed out"
        estimates[..., problem, solver] = _estimates(runs, charge[problem], cut_short)
    time = np.where(field.unranked, np.nan, measures[0])
    # A problem that defeats everyone separates no one, and its charge would only dilute ratios.
    estimates[:, ~np.isfinite(time).any(axis=2)] = np.nan
    estimates[..., field.unranked] = np.nan
    timings = [
        Timings(
            dict(zip(_MEASURES, measures[:, i], strict=True)),
            time[i],
            significance.steadied(Estimates(*estimates[:, i])),
        )
        for i in range(len(ACCURACIES))
    ]
    return timings, curves


def _measures(runs: Runs) -> list[Array]:
    levels = np.array(ACCURACIES)
    times = runs.at(levels)
    time = typical(times)
    return [
        *(time, *quartiles(times), times.min(axis=0), times.max(axis=0)),
        np.full(len(levels), len(times)),
        np.isfinite(times).sum(axis=0),
        runs.at(levels, "busy").sum(axis=0),
        np.where(np.isfinite(time), typical(runs.at(levels, "cpu_time")), np.nan),
        np.where(np.isfinite(time), significance.median(runs.at(levels, "peak_memory")), np.nan),
    ]


def _estimates(runs: Runs, charge: float, cut_short: bool) -> list[Array]:
    levels = np.array(ACCURACIES)
    times, least = runs.at(levels), runs.at(levels, "undisturbed")
    if cut_short and runs.series["busy"].any():
        # On a quiet machine the next call might have fitted into the limit.
        done = runs.series["undisturbed"]
        least = np.minimum(least, done[np.isfinite(done)].max())
    samples = np.minimum(np.log(times + SHIFT), charge)
    log_time, variance, freedom = significance.median_with_noise(samples)
    log_time = np.where(np.isfinite(typical(times)), log_time, charge)
    doubt = log_time - np.minimum(np.log(typical(least) + SHIFT), log_time)
    return [log_time, variance, np.full(len(levels), freedom), doubt]
