"""Least squares on a chosen set of columns."""

import numpy as np

from benchmark_lasso.solve.columns import Columns


def refit(
    columns: Columns, y: np.ndarray, support: np.ndarray, fit_intercept: bool
) -> tuple[np.ndarray, float]:
    """The coefficients of the columns `support`, and the intercept."""
    mean = y.mean() if fit_intercept else 0.0
    scales = columns.inverse_norms[support]  # so that no column is lost to the rank cut-off
    coef = scales * np.linalg.lstsq(columns.dense(support) * scales, y - mean)[0]
    return coef, float(mean - columns.means[support] @ coef)
