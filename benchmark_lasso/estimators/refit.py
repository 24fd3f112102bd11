"""Least squares on a chosen set of columns."""

import numpy as np

from benchmark_lasso.solve.columns import WeightedColumns


def refit(
    columns: WeightedColumns, y: np.ndarray, support: np.ndarray, fit_intercept: bool
) -> tuple[np.ndarray, float]:
    """The coefficients of the columns `support`, and the intercept."""
    mean = np.average(y, weights=columns.counts) if fit_intercept else 0.0
    scales = columns.inverse_norms[support]  # so that no column is lost to the rank cut-off
    block, target = columns.dense(support) * scales, y - mean
    if columns.counts is not None:
        rows = np.flatnonzero(columns.counts)
        roots = np.sqrt(columns.counts[rows])
        block, target = block[rows] * roots[:, None], target[rows] * roots
    coef = scales * np.linalg.lstsq(block, target)[0]
    return coef, float(mean - columns.means[support] @ coef)
