"""The columns' standard deviations, and standardising by them, with no copy of the design."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from benchmark_lasso.tables.matrix import Matrix

_BLOCK_ENTRIES = 2**18  # temporaries of this size stay in the processor's cache


def _column_blocks(X: Matrix) -> Iterator[slice]:
    # For a sparse matrix, `size` counts the stored entries.
    width = max(1, _BLOCK_ENTRIES * X.shape[1] // max(X.size, 1))
    return (slice(start, start + width) for start in range(0, X.shape[1], width))


def column_deviations(X: Matrix) -> np.ndarray:
    """Each column's standard deviation, exactly 0 for a constant one, with no copy of X."""
    deviations = np.empty(X.shape[1])
    for block in _column_blocks(X):
        part = X[:, block]
        deviations[block] = (
            _sparse_deviations(part) if sparse.issparse(X) else (part - part[0]).std(axis=0)
        )
    return deviations


def _sparse_deviations(X: Matrix) -> np.ndarray:
    n_samples = X.shape[0]
    counts = np.diff(X.indptr)
    filled = counts > 0
    counts, starts = counts[filled], X.indptr[:-1][filled]
    # Shifting a full column by its first entry makes a constant one exactly zero.
    shifted = X.data - np.repeat(np.where(counts == n_samples, X.data[starts], 0.0), counts)
    means = np.add.reduceat(shifted, starts) / n_samples
    shifted -= np.repeat(means, counts)
    squares = np.add.reduceat(np.square(shifted, out=shifted), starts)
    deviations = np.zeros(X.shape[1])
    deviations[filled] = np.sqrt((squares + (n_samples - counts) * means**2) / n_samples)
    return deviations


def standardize_in_place(X: Matrix) -> Matrix:
    """Give the columns unit variance. Centre them too, unless that would fill a sparse X."""
    with np.errstate(over="ignore", invalid="ignore"):
        deviations = column_deviations(X)
    if not np.isfinite(deviations).all():
        column = np.isfinite(deviations).argmin() + 1
        raise ValueError(f"Feature {column} has values so large that their squares overflow.")
    scales = np.where(deviations > 0, deviations, 1.0)
    if sparse.issparse(X):
        X.data /= np.repeat(scales, np.diff(X.indptr))
    else:
        X -= np.where(deviations > 0, X.mean(axis=0), X[0])
        X /= scales
    return X
