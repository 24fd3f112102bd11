"""What every source of data shares: the layout, checks of parameters, and standardising."""

from collections.abc import Collection, Iterator
from numbers import Integral, Real
from typing import Any

import numpy as np
from scipy import sparse

Design = Any  # a Fortran-ordered float64 array, or a float64 CSC matrix

_BLOCK_ENTRIES = 2**18  # temporaries of this size stay in the processor's cache


def check_choice(name: str, value: Any, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(choices)}; got {value!r}.")


def check_count(name: str, value: Any, minimum: int) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < minimum:
        raise ValueError(f"{name} must be a whole number of at least {minimum}; got {value!r}.")


def check_flag(name: str, value: Any) -> None:
    # The text "false" would count as true.
    if value not in (True, False):
        raise ValueError(f"{name} must be True or False; got {value!r}.")


def as_number(name: str, value: Any) -> float:
    """Accept text too: benchopt's command line passes `inf`, and YAML `1e-3`, as text."""
    try:
        if isinstance(value, Real | str):
            return float(value)
    except ValueError:
        pass
    raise ValueError(f"{name} must be a number; got {value!r}.")


def as_design(X: Any) -> Design:
    """The layout that solvers prefer, with no copy if X has it already."""
    if not sparse.issparse(X):
        return np.asfortranarray(X, dtype=np.float64)
    X = sparse.csc_matrix(X, dtype=np.float64)
    X.sum_duplicates()
    return X


def _column_blocks(X: Design) -> Iterator[slice]:
    # For a sparse matrix, `size` counts the stored entries.
    width = max(1, _BLOCK_ENTRIES * X.shape[1] // max(X.size, 1))
    return (slice(start, start + width) for start in range(0, X.shape[1], width))


def column_deviations(X: Design) -> np.ndarray:
    """Each column's standard deviation, exactly 0 for a constant one, with no copy of X."""
    deviations = np.empty(X.shape[1])
    for block in _column_blocks(X):
        part = X[:, block]
        deviations[block] = (
            _sparse_deviations(part) if sparse.issparse(X) else (part - part[0]).std(axis=0)
        )
    return deviations


def _sparse_deviations(X: Design) -> np.ndarray:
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


def standardize_in_place(X: Design) -> Design:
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
