"""Pairwise tests between solvers, and the ranks that survive their correction."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import ndtr, ndtri, stdtr, stdtrit

from benchmark_lasso.inference.corrections import holm
from benchmark_lasso.report.rules import DRIFT, LEVEL

Array = NDArray[np.float64]


class Estimates(NamedTuple):
    """Median log times, with the variance of each and its degrees of freedom.

    A timing that was disturbed would, on a quiet machine, lie anywhere between its processor time
    and its wall time. ``doubt`` is how much lower a median could be for that.
    """

    log_time: Array
    variance: Array
    freedom: Array
    doubt: Array


@dataclass(frozen=True)
class Comparisons:
    """Solver-by-solver matrices, NaN where two solvers share no problem.

    ``loss[a, b]`` is by how much a is worse than b, on the problems that both entered.
    """

    loss: Array
    p: Array


def median_with_noise(samples: Array) -> tuple[Array, Array, float]:
    """Each column's median, the variance of that median, and its degrees of freedom.

    Interruptions only ever add time. So from five repetitions on, a few slow ones are ignored
    (the spread is the median absolute deviation), but a fast one is not: it shows that the median
    was itself slowed. Both are scaled to a normal standard deviation, for the sample's size.
    """
    n = len(samples)
    middle = median(samples)
    if n == 1:
        return middle, np.full_like(middle, np.nan), np.nan
    if n < 5:
        spread, freedom = samples.std(axis=0, ddof=1), n - 1
    else:
        deviation = 1.4826 * n / (n - 0.8) * median(abs(samples - middle))
        shortfall = (middle - samples.min(axis=0)) / ndtri((n - 0.375) / (n + 0.25))
        spread, freedom = np.maximum(deviation, shortfall), n // 2
    return middle, np.pi / 2 * spread**2 / n, freedom


def median(samples: Array) -> Array:
    # np.median's overhead is ten times this, and it is called for every cell.
    ordered = np.sort(samples, axis=0)
    return (ordered[(len(samples) - 1) // 2] + ordered[len(samples) // 2]) / 2


def steadied(cells: Estimates) -> Estimates:
    """A few repetitions often agree by luck, so no cell counts as steadier than the average."""
    variance, freedom = cells.variance, cells.freedom
    measured = variance > 0
    if not measured.any():
        return cells
    average = variance[measured].mean()
    pooled = variance[measured].sum() ** 2 / (variance**2 / freedom)[measured].sum()
    freedom = np.where(variance < average, pooled, freedom)
    return cells._replace(variance=np.maximum(variance, average), freedom=freedom)


def half_width(variance: Array, freedom: Array, counted: Any = True) -> Array:
    """Of the confidence interval for a sum, or difference, of the log times down each column."""
    spread, degrees = _noise_of_sum(variance, freedom, counted)
    return stdtrit(degrees, 1 - LEVEL / 2) * spread


def _noise_of_sum(variance: Array, freedom: Array, counted: Any = True) -> tuple[Array, Array]:
    """The standard deviation, and Satterthwaite's degrees of freedom."""
    total = (variance + DRIFT**2).sum(axis=0, where=counted)
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.sqrt(total), total**2 / (variance**2 / freedom).sum(axis=0, where=counted)


def compare_times(cells: Estimates) -> Comparisons:
    """Welch's test on the mean log ratio over shared problems. Inputs are problem by solver.

    The solver that seems slower has the benefit of all its doubt.
    """
    log_time, variance, freedom, doubt = cells
    loss, p = _untested(log_time.shape[1])
    for a, b in combinations(range(len(p)), 2):
        difference = log_time[:, a] - log_time[:, b]
        shared = ~np.isnan(difference)
        if not shared.any():
            continue
        loss[a, b] = difference[shared].mean()
        loss[b, a] = -loss[a, b]
        slower, faster = (a, b) if loss[a, b] > 0 else (b, a)
        # A problem timed once says nothing about its noise, so it is no evidence.
        repeated = shared & ~np.isnan(variance[:, a] + variance[:, b])
        evidence = (log_time[:, slower] - doubt[:, slower] - log_time[:, faster])[repeated].sum()
        p[a, b] = p[b, a] = 1.0
        if evidence > 0:
            pair = np.ix_(np.flatnonzero(repeated), np.array([a, b]))
            spread, degrees = _noise_of_sum(variance[pair].ravel(), freedom[pair].ravel())
            p[a, b] = p[b, a] = 2 * stdtr(degrees, -evidence / spread)
    return Comparisons(loss, p)


def compare_scores(scores: pd.DataFrame) -> Comparisons:
    """A paired sign-flip test, in its normal form, on scores where higher is better.

    Rows are independent draws of the data, indexed by (problem, draw); columns are methods.
    """
    loss, p = _untested(scores.shape[1])
    values = scores.to_numpy()
    problem = pd.factorize(scores.index.get_level_values(0))[0]
    for a, b in combinations(range(len(p)), 2):
        difference = values[:, b] - values[:, a]
        shared = ~np.isnan(difference)
        if not shared.any():
            continue
        draws = np.bincount(problem[shared])
        terms = difference[shared] / draws[problem[shared]] / np.count_nonzero(draws)
        loss[a, b], loss[b, a] = terms.sum(), -terms.sum()
        spread = np.linalg.norm(terms)
        p[a, b] = p[b, a] = 2 * ndtr(-abs(terms.sum()) / spread) if spread else 1.0
    return Comparisons(loss, p)


def corrected(family: Sequence[Comparisons]) -> list[Comparisons]:
    """Holm's correction over every pair of every member, as one family."""
    tested = [np.triu(~np.isnan(member.p), 1) for member in family]
    raw = [member.p[pairs] for member, pairs in zip(family, tested, strict=True)]
    adjusted = np.split(holm(np.concatenate([[], *raw])), np.cumsum([len(p) for p in raw]))
    members = []
    for member, pairs, values in zip(family, tested, adjusted, strict=False):
        p = member.p.copy()
        p[pairs] = p.T[pairs] = values
        members.append(Comparisons(member.loss, p))
    return members


def standings(
    solvers: Sequence[str], entered: NDArray[np.int_], tests: Comparisons, margin: float
) -> pd.DataFrame:
    """Rank, standing, loss against the best and p-value against the first, in order of merit.

    A solver's rank is one more than the number that beat it, significantly and by the margin;
    its worst rank is the last place that those it beats leave open.
    ``entered`` counts each solver's problems; losses are taken through one that entered most.
    """
    beaten_by = (tests.p <= LEVEL) & (tests.loss >= margin)
    widest = np.flatnonzero(entered == entered.max())
    reference = widest[np.nanargmin(tests.loss[widest, widest[0]])]
    loss = tests.loss[:, reference] - np.nanmin(tests.loss[:, reference])
    compared = ~np.isnan(loss)
    rank = np.where(compared, 1.0 + beaten_by.sum(axis=1), np.nan)
    worst = np.where(compared, np.maximum(compared.sum() - beaten_by.sum(axis=0), rank), np.nan)
    top = rank == np.nanmin(rank)
    leading = "tie" if top.sum() > 1 else "best" if compared.sum() > 1 else "unopposed"
    standing = np.where(top, leading, np.where(compared, "behind", "not compared"))
    table = pd.DataFrame(
        {"rank": rank, "worst_rank": worst, "solver": solvers, "standing": standing, "loss": loss}
    )
    table = table.sort_values(["rank", "loss", "solver"])
    return table.assign(p_holm=tests.p[table.index, table.index[0]])


def _untested(n_solvers: int) -> tuple[Array, Array]:
    p = np.full((n_solvers, n_solvers), np.nan)
    return np.where(np.eye(n_solvers, dtype=bool), 0.0, p), p
