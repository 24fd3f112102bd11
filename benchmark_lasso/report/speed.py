"""The speed leaderboards: times to each accuracy, slow-downs, profiles and verdicts."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from benchmark_lasso.report import significance
from benchmark_lasso.report.curves import Curve, split_runs
from benchmark_lasso.report.field import Field
from benchmark_lasso.report.names import count, format_ratio, listing
from benchmark_lasso.report.results import FAILURES
from benchmark_lasso.report.rules import ACCURACIES, MISS_PENALTY, SHIFT, TIME_MARGIN
from benchmark_lasso.report.significance import Array, Comparisons


@dataclass(frozen=True)
class Race:
    """One field at one accuracy.

    ``time`` is problem by solver: infinite if not reached, NaN if the solver did not enter.
    """

    accuracy: float
    time: Array
    table: pd.DataFrame
    verdict: str

    @property
    def slowdown(self) -> Array:
        """Each time against the best on its problem, both shifted."""
        best = np.fmin.reduce(self.time, axis=1, keepdims=True)
        return (self.time + SHIFT) / (np.where(np.isinf(best), 1.0, best) + SHIFT)

    def profile(self, solver: int) -> tuple[Array, Array]:
        """Dolan and Moré's steps: the share of its problems solved within a factor of the best."""
        slowdown = self.slowdown
        own = slowdown[~np.isnan(slowdown[:, solver]), solver]
        widest = 1.5 * slowdown[np.isfinite(slowdown)].max(initial=7.0)
        factors = np.unique([1.0, *own[np.isfinite(own)], widest])
        return factors, np.searchsorted(np.sort(own), factors, side="right") / len(own)


@dataclass(frozen=True)
class SpeedBoard:
    field: Field
    races: list[Race]
    curves: list[dict[str, Curve]]


@dataclass(frozen=True)
class _Timings:
    """Accuracy by problem by solver. ``log_time`` is shifted, and includes the charged misses."""

    time: Array
    log_time: Array
    variance: Array
    freedom: Array


def speed_boards(fields: Sequence[Field]) -> list[SpeedBoard]:
    """Every pair of solvers, at every accuracy, in every field, is one family of comparisons."""
    measured = [_measure(field) for field in fields]
    family = [
        significance.compare_times(*cells)
        for timings, _ in measured
        for cells in zip(timings.log_time, timings.variance, timings.freedom, strict=True)
    ]
    tests = iter(significance.corrected(family))
    boards = []
    for field, (timings, curves) in zip(fields, measured, strict=True):
        races = []
        for accuracy, time, log_time in zip(
            ACCURACIES, timings.time, timings.log_time, strict=True
        ):
            table = _table(field, time, log_time, next(tests))
            races.append(Race(accuracy, time, table, _verdict(table, field)))
        boards.append(SpeedBoard(field, races, curves))
    return boards


def _measure(field: Field) -> tuple[_Timings, list[dict[str, Curve]]]:
    entered = field.entered
    time, log_time, variance, freedom = np.full((4, len(ACCURACIES), *entered.shape), np.nan)
    longest = field.points.groupby("problem")["time"].max().reindex(range(len(entered)))
    charge = np.log(MISS_PENALTY * longest.to_numpy(dtype=float) + SHIFT)
    repetitions = field.points.groupby("problem")["repetition"].nunique()
    time[:, entered] = np.inf
    curves: list[dict[str, Curve]] = [{} for _ in field.problems]
    for problem, solver, runs in split_runs(field.points):
        curves[problem][field.solvers[solver]] = runs.curve()
        times = runs.time_to(np.array(ACCURACIES))
        if field.status[problem, solver] in FAILURES:  # the repetitions that left no curve
            lost = int(repetitions[problem]) - len(times)
            times = np.pad(times, ((0, lost), (0, 0)), constant_values=np.inf)
        samples = np.minimum(np.log(times + SHIFT), charge[problem])
        cell = np.s_[:, problem, solver]
        log_time[cell], variance[cell], freedom[cell] = significance.median_with_noise(samples)
        solved = 2 * np.isfinite(times).sum(axis=0) > len(times)
        time[cell] = np.where(solved, np.exp(log_time[cell]) - SHIFT, np.inf)
    missed = np.isinf(time)
    log_time = np.where(missed, charge[:, None], log_time)
    # A failure leaves no curve, hence no repetitions, and its charge is not a noisy timing.
    failed = entered & np.array([[s not in drawn for s in field.solvers] for drawn in curves])
    variance[:, failed], freedom[:, failed] = 0.0, np.inf
    # A problem that defeats everyone separates no one, and its charge would only dilute ratios.
    log_time[~np.isfinite(time).any(axis=2)] = np.nan
    return _Timings(time, log_time, variance, freedom), curves


def _table(field: Field, time: Array, log_time: Array, tests: Comparisons) -> pd.DataFrame:
    entered, solved = field.entered.sum(axis=0), np.isfinite(time).sum(axis=0)
    table = pd.DataFrame(
        {
            "solver": field.solvers,
            "solved": solved,
            "not_reached": entered - solved,
            "not_run": len(time) - entered,
            "time": (np.exp(pd.DataFrame(log_time).mean()) - SHIFT).where(solved > 0),
        }
    )
    # A solver that reached nothing has only charges for times, so it gets no rank.
    racing = np.flatnonzero(solved)
    ranks = pd.DataFrame(columns=["rank", "worst_rank", "solver", "standing", "loss", "p_holm"])
    if racing.size:
        pairs = np.ix_(racing, racing)
        ranks = significance.standings(
            [field.solvers[i] for i in racing],
            entered[racing],
            Comparisons(tests.loss[pairs], tests.p[pairs]),
            np.log(TIME_MARGIN),
        )
    table = pd.concat([ranks.merge(table, on="solver"), table[solved == 0]], ignore_index=True)
    table = table.astype({"rank": "Int64", "worst_rank": "Int64", "loss": float, "p_holm": float})
    table["standing"] = table["standing"].fillna("not reached")
    table["slowdown"] = np.exp(table.pop("loss"))
    return table[[*table.columns.drop("p_holm"), "p_holm"]]


def _verdict(table: pd.DataFrame, field: Field) -> str:
    top = table[table["standing"].isin(["best", "tie", "unopposed"])]
    if top.empty:
        return "No solver reached this accuracy."
    first = top.iloc[0]
    if len(table) == 1:
        verdict = f"{first['solver']} ran alone."
    elif first["standing"] == "unopposed":
        verdict = f"Only {first['solver']} reached this accuracy on its problems."
    elif first["standing"] == "best":
        second = table.iloc[1]
        lead = second["slowdown"] / first["slowdown"]
        # A ratio that includes a charge is no speed-up to quote.
        measured = lead > 1 and not (first["not_reached"] or second["not_reached"])
        verdict = f"{first['solver']} is fastest"
        verdict += f", {format_ratio(lead)} ahead of {second['solver']}." if measured else "."
    elif field.repetitions == 1:
        verdict = "A tie: one repetition cannot tell a difference from noise."
    else:
        verdict = f"{listing(list(top['solver']))} tie for fastest."
    if top["solved"].max() < len(field.problems):
        problems = count(len(field.problems), "problem")
        verdict += f" {first['solver']} solved {first['solved']} of {problems}"
        most = table.loc[table["solved"].idxmax()]
        outdone = most["solved"] > top["solved"].max()
        verdict += f"; {most['solver']} solved {most['solved']}." if outdone else "."
    return verdict
