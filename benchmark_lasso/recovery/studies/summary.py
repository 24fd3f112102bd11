"""Means over trials, and curves with their error bars."""

from typing import Any

import pandas as pd


def average(rows: list[dict[str, Any]], keys: list[str]) -> pd.DataFrame:
    """For each value of `keys`, the mean of every other column and, as NAME_se, its error."""
    groups = pd.DataFrame(rows).groupby(keys, sort=False)
    return groups.mean().join(groups.sem().add_suffix("_se")).reset_index()


def highest_rate(level: float, trials: int) -> float:
    """The highest measured rate that agrees with `level`: three standard errors above it."""
    return level + 3 * (level * (1 - level) / trials) ** 0.5


def draw_curves(axes: Any, table: pd.DataFrame, x: str, y: str, by: str) -> None:
    """One curve for each value of `by`, with bars of two standard errors, on a log axis."""
    for label, rows in table.groupby(by, sort=False):
        axes.errorbar(rows[x], rows[y], 2 * rows[f"{y}_se"], marker="o", ms=4, label=label)
    ticks = table[x].unique()
    axes.set(xscale="log", xlabel=x, ylabel=y.replace("_", " "))
    axes.set_xticks(ticks, [f"{tick:,}" for tick in ticks])
    axes.minorticks_off()
    axes.legend(fontsize="small")
