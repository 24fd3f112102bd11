"""Any solver against any other, and against the fastest of the rest on each problem."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from benchmark_lasso.report.significance import Array, Estimates, half_width
from benchmark_lasso.report.timings import Timings

REST = "the fastest of the rest"


@dataclass(frozen=True)
class Duels:
    """A speed-up is the opponent's time over the solver's, where both reached the accuracy.

    ``overall`` has a row for each (solver, opponent). ``rival`` is problem by solver: the number
    of the fastest other solver, or -1. ``against_rival`` has each speed-up over it, and the low
    and high ends of its interval.
    """

    overall: pd.DataFrame
    rival: NDArray[np.int_]
    against_rival: Array

    def against_rest(self, solver: str) -> pd.Series:
        return self.overall.set_index(["solver", "opponent"]).loc[solver, REST]


def duels(solvers: list[str], timings: Timings) -> Duels:
    solved = np.isfinite(timings.time)
    cells = np.where(solved, timings.estimates, np.nan)
    least = np.where(solved, timings.estimates.log_time - timings.estimates.doubt, np.nan)
    problems = np.arange(len(solved))
    rival, against_rival = np.full(solved.shape, -1), np.full((3, *solved.shape), np.nan)
    tables = []
    for i, solver in enumerate(solvers):
        others = np.where(solved & (np.arange(len(solvers)) != i), timings.time, np.inf)
        found = np.isfinite(others).any(axis=1)
        rival[found, i] = others.argmin(axis=1)[found]
        own, rest = cells[..., i], np.where(found, cells[:, problems, rival[:, i]], np.nan)
        # On a quiet machine, another rival might have been the fastest.
        rest[3] = rest[0] - np.fmin.reduce(np.delete(least, i, axis=1), axis=1, initial=np.inf)
        against_rival[..., i] = _on_each_problem(Estimates(*own), Estimates(*rest))
        table = _overall(Estimates(*own[..., None]), Estimates(*np.dstack([cells, rest])))
        table = pd.DataFrame({"solver": solver, "opponent": [*solvers, REST], **table})
        tables.append(table.drop(index=i))
    return Duels(pd.concat(tables, ignore_index=True), rival, against_rival)


def margins(cells: Estimates) -> Array:
    """The half-width of each log time's interval. That of a ratio is their hypotenuse.

    This is Banerjee's interval for two means of unequal variance. It errs on the wide side, and
    lets the page compare any two solvers from one number for each.
    """
    return half_width(cells.variance[None], cells.freedom[None])


def _on_each_problem(own: Estimates, other: Estimates) -> Array:
    gain, margin = other.log_time - own.log_time, np.hypot(margins(own), margins(other))
    return np.exp([gain, gain - margin - other.doubt, gain + margin + own.doubt])


def _overall(own: Estimates, others: Estimates) -> dict[str, Array]:
    """The geometric mean over problems, with Welch's interval, against each column of `others`."""
    own_solved, others_solved = ~np.isnan(own.log_time), ~np.isnan(others.log_time)
    both = own_solved & others_solved
    n = np.where(both.any(axis=0), both.sum(axis=0), np.nan)

    def mean(values: Array) -> Array:
        return np.where(both, values, 0).sum(axis=0) / n

    gain = others.log_time - own.log_time
    variance, freedom = (np.vstack(np.broadcast_arrays(own[i], others[i])) for i in (1, 2))
    margin = half_width(variance, freedom, np.vstack([both, both])) / n
    return {
        "speedup": np.exp(mean(gain)),
        "speedup_low": np.exp(mean(gain - others.doubt) - margin),
        "speedup_high": np.exp(mean(gain + own.doubt) + margin),
        "both_solved": both.sum(axis=0),
        "slower_on": (gain < 0).sum(axis=0),
        "only_solver": (own_solved & ~others_solved).sum(axis=0),
        "only_opponent": (~own_solved & others_solved).sum(axis=0),
    }
