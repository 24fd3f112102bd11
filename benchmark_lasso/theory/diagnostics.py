"""A design's diagnostics in words, at a cost of a few passes over X whatever its width."""

from typing import Any

import numpy as np

from benchmark_lasso.solve.columns import Columns
from benchmark_lasso.theory.riesz import random_subsets

MOST_COMPARED, FEWEST_COMPARED = 2000, 100
COMPARED_ENTRIES = 20_000_000
SAMPLED_RANK, SAMPLED_SUBSETS = 10, 200
# Correlations this close to 1 count as 1, so that rounding cannot change the text.
ROUNDING = 1e-9


def describe_design(X: Any) -> dict[str, str]:
    """Label -> text. Correlations are those of the centred columns that are not constant."""
    columns = Columns(X, center=True)
    varying = np.flatnonzero(columns.norms)
    lines = {"constant columns": f"{columns.n_features - len(varying):,}"}
    if len(varying):
        spreads = columns.norms[varying] / np.sqrt(columns.n_samples)
        lines["column standard deviations"] = f"{spreads.min():.3g} to {spreads.max():.3g}"
    if len(varying) < 2:
        return lines

    limit = int(np.clip(COMPARED_ENTRIES // columns.n_samples, FEWEST_COMPARED, MOST_COMPARED))
    sampled = len(varying) > limit
    chosen = varying[random_subsets(len(varying), limit, 1, seed=0)[0]] if sampled else varying
    correlations = columns.gram(chosen) / np.outer(columns.norms[chosen], columns.norms[chosen])
    others = np.abs(correlations)
    np.fill_diagonal(others, 0.0)
    if sampled:
        lines["coherence"] = (
            f"at least {others.max():.3f} "
            f"(largest absolute correlation among {limit:,} sampled columns)"
        )
        lines["sparse Riesz, certified"] = "not computed: too many pairs of columns"
    else:
        lines["coherence"] = f"{others.max():.3f} (largest absolute correlation)"
        lines["sparse Riesz, certified"] = _certified_rank(-np.sort(-others, axis=1))
    rank = min(SAMPLED_RANK, len(chosen), columns.n_samples - 1)
    lines["sparse Riesz, sampled"] = _sampled_range(correlations, rank)
    return lines


def _certified_rank(ranked: np.ndarray) -> str:
    """The highest rank that Gershgorin's discs certify, from each row's sorted correlations."""
    deltas = np.cumsum(ranked[:, :-1], axis=1).max(axis=0)
    count = np.count_nonzero(deltas < 1 - ROUNDING)
    if count == 0:
        return "none: two columns are perfectly correlated"
    delta = deltas[count - 1]
    return f"any {count + 1} standardised columns have eigenvalues in {_span(1 - delta, 1 + delta)}"


def _sampled_range(correlations: np.ndarray, rank: int) -> str:
    index = random_subsets(len(correlations), rank, SAMPLED_SUBSETS, seed=0)
    eigenvalues = np.linalg.eigvalsh(correlations[index[:, :, None], index[:, None, :]])
    return (
        f"random sets of {rank} had eigenvalues in {_span(eigenvalues.min(), eigenvalues.max())} "
        "(no certificate)"
    )


def _span(lower: float, upper: float) -> str:
    return f"[{lower if lower > ROUNDING else 0:.3g}, {upper:.3g}]"
