"""Neighbourhood selection on a chain and a grid (Meinshausen and Bühlmann, 2006)."""

from typing import Any

import numpy as np
import pandas as pd

from benchmark_lasso.estimators.neighborhood import NeighborhoodSelection
from benchmark_lasso.recovery.studies import Finding
from benchmark_lasso.recovery.studies.summary import average, draw_curves

TRIALS = 50
SAMPLE_SIZES = (100, 400, 1600, 6400)
SIDE = 10
# A node's partial correlations add up to this; under 1, the precision matrix is positive definite.
COUPLING = 0.8


def _chain(length: int) -> np.ndarray:
    return np.eye(length, k=1) + np.eye(length, k=-1)


def measure(trials: int, rng: np.random.Generator) -> pd.DataFrame:
    grid = np.kron(_chain(SIDE), np.eye(SIDE)) + np.kron(np.eye(SIDE), _chain(SIDE))
    rows = []
    for graph, edges in {"chain": _chain(SIDE**2), "grid": grid}.items():
        precision = np.eye(len(edges)) - COUPLING * edges / edges.sum(axis=0).max()
        mixing, true = np.linalg.cholesky(np.linalg.inv(precision)).T, edges > 0
        for n in np.repeat(SAMPLE_SIZES, trials):
            X = rng.standard_normal((n, len(edges))) @ mixing
            for rule in ("and", "or"):
                found = NeighborhoodSelection(rule=rule).fit(X).adjacency_
                rows.append(
                    dict(
                        setting=f"{graph}, {rule.upper()}",
                        n=n,
                        edges_found=found[true].mean(),
                        false_edges=found[~true].sum() / 2,
                        exact_recovery=np.array_equal(found, true),
                    )
                )
    return average(rows, ["setting", "n"])


def conclude(table: pd.DataFrame) -> Finding:
    last = table[table.n == table.n.max()]
    figures = "; ".join(f"{row.setting} {row.exact_recovery:.0%}" for row in last.itertuples())
    return Finding(
        "Neighbourhood selection recovers a chain and a grid.",
        bool(last.edges_found.min() >= 0.99 and last.false_edges.max() < 1),
        f"At n = {last.n.max():,}, {last.edges_found.mean():.1%} of the edges are found, "
        f"with at most {last.false_edges.max():.2f} false ones on average. Trials with the exact "
        f"graph: {figures}.",
    )


def draw(table: pd.DataFrame, figure: Any) -> None:
    for axes, column in zip(figure.subplots(1, 2), ("edges_found", "exact_recovery"), strict=True):
        draw_curves(axes, table, "n", column, "setting")
        axes.set_ylim(-0.05, 1.05)
