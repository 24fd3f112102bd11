"""Who wins where: each problem with a truth is a regime, and is judged on its own draws."""

import numpy as np
import pandas as pd

from benchmark_lasso.report.names import count, listing
from benchmark_lasso.report.rules import LEVEL, SCORE_MARGIN
from benchmark_lasso.report.significance import compare_scores

MOST_NAMED = 4
# In F1. A few draws may not show that such a loss is real, but then they show no winner either.
LARGE_SHORTFALL = 0.1


def regime_standings(scores: pd.DataFrame) -> pd.DataFrame:
    """By (problem, solver): the F1 ``shortfall`` from the highest, and ``among_best``.

    A method leaves the best only if one of its rivals beats it, in a one-sided test corrected for
    their number. So each regime's truly best method is among them with a chance of 1 - LEVEL.
    """
    rows: list[tuple[object, ...]] = []
    for problem, draws in scores.groupby(level="problem"):
        draws = draws.dropna(axis=1, how="all")
        tests, means = compare_scores(draws), draws.mean()
        significant = tests.p / 2 * (len(means) - 1) <= LEVEL
        beaten = (significant & (tests.loss >= SCORE_MARGIN)).any(axis=1)
        rows += zip([problem] * len(means), means.index, means.max() - means, ~beaten, strict=True)
    return pd.DataFrame(rows, columns=["problem", "solver", "shortfall", "among_best"])


def with_regimes(table: pd.DataFrame, regimes: pd.DataFrame) -> pd.DataFrame:
    """The leaderboard, in which a leader that some regime contradicts leads only on average."""
    methods = regimes.groupby("solver")
    table = table.assign(
        among_best=table["solver"].map(methods["among_best"].sum()),
        worst_shortfall=table["solver"].map(methods["shortfall"].max()),
    )
    leads = table["standing"].isin(["best", "tie"])
    far_behind = (table["worst_shortfall"] > LARGE_SHORTFALL) & (table["problems"] > 1)
    contradicted = leads & ((table["among_best"] < table["problems"]) | far_behind)
    return table.assign(standing=table["standing"] + np.where(contradicted, " on average", ""))


def verdict(table: pd.DataFrame, n_regimes: int) -> str:
    if table.empty:
        return "These data have no known truth, so no method is declared the winner."
    top = table[table["rank"] == table["rank"].min()]
    if top["standing"].iloc[0] == "unopposed":
        return f"{top['solver'].iloc[0]} had no rival on its problems."
    if top["standing"].isin(["best", "tie"]).all():
        if len(top) == 1:
            return f"{_named(top)} finds the right variables best."
        return f"{_named(top)} tie at finding the right variables."
    most = table["among_best"].max()
    steadiest = table[table["among_best"] == most]
    if most == n_regimes:
        closest = steadiest.nsmallest(1, "worst_shortfall")
        if (shortfall := closest["worst_shortfall"].iloc[0]) > LARGE_SHORTFALL:
            return (
                f"No method is best in every regime. {_named(closest)} is never significantly "
                f"beaten, but falls up to {shortfall:.2f} under the highest F1."
            )
        steadiest = steadiest[steadiest["worst_shortfall"] <= LARGE_SHORTFALL]
    who = f"{_named(steadiest)} {'is' if len(steadiest) == 1 else 'are'} among the best"
    if most == n_regimes:
        return f"{who} in every regime."
    return f"No method is best in every regime. {who} most often: in {most} of {n_regimes}."


def _named(rows: pd.DataFrame) -> str:
    return listing(list(rows["solver"])) if len(rows) <= MOST_NAMED else count(len(rows), "method")
