"""P-values after selection: their error rate, their power and the coverage of their intervals."""

import sys
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import click
import numpy as np
import pandas as pd

from benchmark_lasso.data.bundled import load_bundled
from benchmark_lasso.data.simulation import simulate_design
from benchmark_lasso.estimators.tuning import cross_validated_lasso
from benchmark_lasso.inference.corrections import holm
from benchmark_lasso.inference.least_squares import LeastSquares
from benchmark_lasso.inference.splitting import INTERVAL_LEVEL, split_p_values
from benchmark_lasso.recovery.studies import Finding
from benchmark_lasso.recovery.studies.summary import average, highest_rate

TRIALS = 400
N, P, EFFECTS, RHO, SNR, LEVEL = 100, 200, 5, 0.9, 2.0, 0.05
NAIVE, ONE_SPLIT, DEFAULT = "same rows", "one split", "split_p_values"

# The columns tested, their adjusted p-values, and the ends of their intervals.
type Tests = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]
type Planted = tuple[np.ndarray, np.ndarray]  # X and its true coefficients


def measure(trials: int, rng: np.random.Generator) -> pd.DataFrame:
    rows = []
    for design, draw in _designs():
        for _ in _with_progress(trials, design):
            X, coef = draw(rng)
            signal, effects = X @ coef, np.count_nonzero(coef)
            y = signal + (signal.std() / SNR or 1.0) * rng.standard_normal(len(X))
            for procedure, (tested, adjusted, low, high) in _procedures(X, y):
                truth, claimed = coef[tested], adjusted <= LEVEL
                real = truth != 0
                rows.append(
                    dict(
                        design=design,
                        procedure=procedure,
                        error_rate=(claimed & ~real).any(),
                        power=(claimed & real).sum() / effects if effects else np.nan,
                        intervals=(real & np.isfinite(low)).sum(),
                        coverage=(real & np.isfinite(low) & (low <= truth) & (truth <= high)).sum(),
                    )
                )
    table = average(rows, ["design", "procedure"]).drop(columns=["intervals_se", "coverage_se"])
    return table.assign(coverage=table.coverage / table.intervals, trials=trials)


def _with_progress(trials: int, label: str) -> Iterator[int]:
    with click.progressbar(range(trials), label=f"{label:<16}", file=sys.stderr) as bar:
        yield from bar


def _designs() -> Iterator[tuple[str, Callable[[np.random.Generator], Planted]]]:
    yield "pure noise", partial(_simulated, "independent", 0)
    for design in ("independent", "autoregressive", "block"):
        yield design, partial(_simulated, design, EFFECTS)
    yield "total and items", _total_and_items
    for design in ("diabetes_poly3", "cancer_poly2"):
        yield design, partial(_some_rows, load_bundled(design)[0])


def _simulated(design: str, effects: int, rng: np.random.Generator) -> Planted:
    return _plant(simulate_design(N, P, design, RHO, 1.0, rng), effects, rng)


def _total_and_items(rng: np.random.Generator) -> Planted:
    """A column with no effect is the signal, blurred: closer to y than any true variable."""
    X, coef = _simulated("independent", 2 * EFFECTS, rng)
    signal, total = X @ coef, np.argmax(coef == 0)
    X[:, total] = RHO * signal / signal.std() + np.sqrt(1 - RHO**2) * X[:, total]
    return X, coef


def _some_rows(X: Any, rng: np.random.Generator) -> Planted:
    return _plant(X[rng.choice(len(X), 2 * N, replace=False)], EFFECTS, rng)


def _plant(X: Any, effects: int, rng: np.random.Generator) -> Planted:
    """Effects of one size, since it is the missed ones that make a stand-in significant."""
    coef = np.zeros(X.shape[1])
    coef[rng.choice(len(coef), effects, replace=False)] = rng.choice([-1.0, 1.0], effects)
    return X / X.std(axis=0), coef


def _procedures(X: Any, y: np.ndarray) -> Iterator[tuple[str, Tests]]:
    half = len(y) // 2
    yield NAIVE, _select_then_test(X, y, slice(None), slice(None))
    yield ONE_SPLIT, _select_then_test(X, y, slice(half), slice(half, None))
    result = split_p_values(X, y)
    yield DEFAULT, (result.selected, result.adjusted, result.ci_low, result.ci_high)


def _select_then_test(X: Any, y: np.ndarray, choosing: slice, testing: slice) -> Tests:
    sizes = np.abs(cross_validated_lasso(X[choosing], y[choosing], True).coef_)
    tested = np.argsort(-sizes)[: min(np.count_nonzero(sizes), len(y[testing]) // 2)]
    if len(tested) == 0:
        return tested, np.zeros(0), np.zeros(0), np.zeros(0)
    fit = LeastSquares(X[testing], y[testing], tested, True).estimates()
    return tested, holm(fit.p_values()), *fit.interval(INTERVAL_LEVEL)


def conclude(table: pd.DataFrame) -> Finding:
    worst = table.groupby("procedure", sort=False).error_rate.max()
    allowed = highest_rate(LEVEL, table.trials.max())
    figures = "; ".join(f"{name} {rate:.1%}" for name, rate in worst.items())
    return Finding(
        "P-values from the rows that selected break their level; split_p_values holds it.",
        bool(worst[DEFAULT] <= allowed < worst[NAIVE]),
        f"Trials with a false discovery at level {LEVEL:.0%}, on the worst design: {figures}.",
    )


def draw(table: pd.DataFrame, figure: Any) -> None:
    panels = figure.subplots(1, 2, sharey=True)
    designs = table.design.unique()
    for axes, metric in zip(panels, ["error_rate", "power"], strict=True):
        for shift, (procedure, rows) in enumerate(table.groupby("procedure", sort=False), -1):
            places, errors = np.arange(len(designs)) + shift / 4, 2 * rows[f"{metric}_se"]
            axes.barh(places, rows[metric], 1 / 4, xerr=errors, label=procedure)
    panels[0].axvline(LEVEL, color="grey", linestyle="--", label=f"level {LEVEL:.0%}")
    panels[0].set_yticks(range(len(designs)), designs)
    panels[0].set(
        xlabel="chance of a false discovery", xlim=(0, 1), ylim=(len(designs) - 0.5, -0.5)
    )
    panels[1].set(xlabel="power", xlim=(0, 1))
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside upper center", ncols=4)
