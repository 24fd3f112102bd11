"""The Dantzig selector as one linear program, handed whole to HiGHS."""

from typing import Any

import numpy as np
from scipy import sparse

from .centring import Centred
from .highs import new_model, solve_model

# Past this the interior-point method, with its crossover, is quicker than the dual simplex.
INTERIOR_POINT_ENTRIES = 100_000


def count_entries(X: Any) -> int:
    """The non-zeros of the smaller of the LP's two forms."""
    return min(2 * X.shape[1] ** 2, 3 * X.size)


def solve_whole(data: Centred, lmbd: float) -> tuple[np.ndarray, np.ndarray]:
    """The coefficients, and the multipliers of the constraints."""
    n_samples, n_features = data.X.shape
    correlations = data.correlate(data.y)
    if np.abs(correlations).max() <= lmbd:
        return np.zeros(n_features), np.zeros(n_features)
    # HiGHS's tolerances are absolute, so the longest column and the penalty are scaled to one.
    x_unit = data.norms().max()
    y_unit = max(lmbd, 1e-4 * np.abs(correlations).max()) / x_unit
    X, y, width = data.X / x_unit, data.y / y_unit, lmbd / (x_unit * y_unit)
    means = np.zeros(n_features) if data.pending is None else data.pending / x_unit

    if count_entries(X) == 2 * n_features**2:
        gram = sparse.csc_matrix(np.asarray(X.T @ X - n_samples * np.outer(means, means)))
        matrix = sparse.hstack([gram, -gram])
        centres, widths = X.T @ y, np.full(n_features, width)
    else:
        # The residual r is a variable: |X'r| <= lambda and Xw + r = y.
        X = sparse.csc_matrix(X)
        blocks = [[None, None, -X.T], [X, -X, sparse.identity(n_samples)]]
        centres = np.concatenate([np.zeros(n_features), y])
        widths = np.repeat([width, 0.0], [n_features, n_samples])
        if data.pending is not None:  # a free intercept, and a residual that sums to zero
            ones = sparse.csc_matrix(np.ones((n_samples, 1)))
            blocks = [[*blocks[0], None], [*blocks[1], ones], [None, None, ones.T, None]]
            centres, widths = np.append(centres, 0.0), np.append(widths, 0.0)
        matrix = sparse.bmat(blocks)

    values, multipliers = _minimise_l1(matrix.tocsr(), 2 * n_features, centres, widths)
    coef = values[:n_features] - values[n_features : 2 * n_features]
    return coef * y_unit / x_unit, multipliers[:n_features] / x_unit**2


def _minimise_l1(
    matrix: Any, n_signed: int, centres: np.ndarray, widths: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The first `n_signed` variables are >= 0 and cost 1; the rest are free."""
    model = new_model(solver="ipm" if matrix.nnz > INTERIOR_POINT_ENTRIES else "simplex")
    count = matrix.shape[1]
    signed = np.arange(count) < n_signed
    model.addVars(count, np.where(signed, 0.0, -np.inf), np.full(count, np.inf))
    model.changeColsCost(n_signed, np.arange(n_signed), np.ones(n_signed))
    packed = matrix.nnz, matrix.indptr[:-1], matrix.indices, matrix.data
    model.addRows(len(centres), centres - widths, centres + widths, *packed)
    solution = solve_model(model)
    if solution is None:
        raise RuntimeError(f"HiGHS ended with the status {model.getModelStatus().name}.")
    return solution
