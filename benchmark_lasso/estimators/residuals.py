"""Predictions and errors of sparse models. They read only the columns in use, a block at a time."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from benchmark_lasso.solve.columns import blocks
from benchmark_lasso.solve.problem import Floats


def predictions(X: Any, coefs: Floats) -> Floats:
    """X @ coefs.T, with no float64 copy of a narrower X."""
    if sparse.issparse(X) or X.dtype == np.float64:
        return X @ coefs.T
    return np.concatenate([X[rows] @ coefs.T for rows in blocks(*X.shape)])


def mean_squared_errors(
    X: Any, y: Floats, weight: NDArray[Any], coefs: Any, intercepts: Floats
) -> Floats:
    """For each row of `coefs`, dense or sparse, over the rows of X that have weight."""
    if sparse.issparse(coefs):
        used = np.unique(coefs.indices)
        slopes = coefs[:, used].toarray().T
    else:
        used = np.flatnonzero(coefs.any(axis=0))
        slopes = coefs[:, used].T
    width = len(intercepts)
    if sparse.issparse(X):
        X, used = X[:, used].tocsr(), np.arange(len(used))
    else:
        width += len(used)
    rows, squares = np.flatnonzero(weight), np.zeros(len(intercepts))
    for block in blocks(len(rows), width):
        some = rows[block]
        errors = X[np.ix_(some, used)] @ slopes + intercepts - y[some, None]
        squares += weight[some] @ errors**2
    return squares / weight.sum()
