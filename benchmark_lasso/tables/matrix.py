"""The layouts in which a design is held. The solvers import this module, so it stays light."""

from typing import Any

import numpy as np
from scipy import sparse

type Matrix = Any  # a Fortran-ordered float64 array, or a canonical float64 CSC matrix


def canonical_csc(X: Any) -> sparse.csc_array:
    """A sparse X as checked CSC, sorted and without repeats. X itself is never changed.

    The result shares X's arrays if they are in that form already, and is float64 if they had to
    be sorted or summed.
    """
    try:
        if X.format == "coo":  # converting it sums its repeats, which a narrow type cannot hold
            X = sparse.coo_array((X.data.astype(np.float64, copy=False), X.coords), shape=X.shape)
        X = X.tocsc()
        X = sparse.csc_array((X.data, X.indices, X.indptr), shape=X.shape)
        X.check_format(full_check=True)
    except ValueError as error:
        raise ValueError(f"X is not a valid sparse matrix: {error}") from error
    if not X.has_canonical_format:
        parts = X.data.astype(np.float64), X.indices.copy(), X.indptr.copy()
        X = sparse.csc_array(parts, shape=X.shape)
        X.sum_duplicates()
    return X


def solver_layout(X: Any) -> Matrix:
    """The layout that the peers prefer, with no copy if X has it already."""
    if sparse.issparse(X):
        return sparse.csc_matrix(canonical_csc(X), dtype=np.float64)
    return np.asfortranarray(X, dtype=np.float64)
