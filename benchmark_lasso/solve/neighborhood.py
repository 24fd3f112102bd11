"""The lasso of each variable on all the others."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from benchmark_lasso._native.lasso.neighborhood import Neighborhoods
from benchmark_lasso.solve.path import warn_unless_within
from benchmark_lasso.solve.problem import as_matrix, as_vector, make_design, non_negative

MOST_VARIABLES = 25_000  # their Gram matrix takes 5 GB


def neighborhood_lassos(X: Any, alphas: ArrayLike, *, tol: float = 1e-6) -> sparse.csr_array:
    """Row j is the lasso of column j on the other columns and an intercept, at alphas[j]."""
    X = as_matrix(X)
    n, p = X.shape
    if p > MOST_VARIABLES:
        raise ValueError(f"X has {p:,} variables; a graph is limited to {MOST_VARIABLES:,}")
    alphas, tol = as_vector("alphas", alphas, p, "column"), non_negative("tol", tol)
    for extreme in (alphas.min(), alphas.max()):
        non_negative("alpha", extreme)
    solver = Neighborhoods(make_design(X, np.zeros(n), fit_intercept=True))
    rows, columns, values, gaps = [], [], [], np.zeros(p)
    for j, neighbours, coefs, gap in solver.solve(alphas, tol):
        rows += [j] * len(neighbours)
        columns += neighbours
        values += coefs
        gaps[j] = gap
    warn_unless_within(gaps, tol)
    return sparse.csr_array((values, (rows, columns)), shape=(p, p), dtype=np.float64)
