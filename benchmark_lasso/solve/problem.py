"""Turns what users pass into a native design, or says what is wrong with it."""

import math
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from threadpoolctl import ThreadpoolController

from benchmark_lasso._native.dense import ColumnMajor
from benchmark_lasso._native.design import Design
from benchmark_lasso._native.row_major import RowMajor
from benchmark_lasso._native.sparse import NotCanonical, Sparse

Floats = NDArray[np.float64]

# Within these norms no product of four factors leaves the range of float64.
SMALLEST_NORM, LARGEST_NORM = 1e-70, 1e70
MOST_LINES = 2**31 - 2**12  # rows or columns: BLAS counts in 32 bits

_THREADED_ENTRIES = 2**20
_IN_PLACE = (np.dtype(np.float64), np.dtype(np.float32))


def make_design(
    X: Any, y: ArrayLike, fit_intercept: bool, sample_weight: ArrayLike | None = None
) -> Design:
    """The design for this problem. Its first pass over X is also the check for NaN and inf."""
    X = as_matrix(X)
    n = X.shape[0]
    y = as_vector("y", y, n, "row")
    weight = None if sample_weight is None else as_sample_weight(sample_weight, n)
    design: Design
    if isinstance(X, np.ndarray):
        layout = ColumnMajor if X.strides[0] == X.itemsize or n == 1 else RowMajor
        design = layout(X, y, weight, fit_intercept)
        if X.size >= _THREADED_ENTRIES and _blas_threads() > 1:
            design.share_passes()
    else:
        try:
            design = Sparse(X, y, weight, fit_intercept)
        except NotCanonical:
            X = _canonical_copy(X)
            design = Sparse(X, y, weight, fit_intercept)
    if not SMALLEST_NORM <= design.target_norm <= LARGEST_NORM:
        _explain_norm("y", y, design.target_norm)
    if not SMALLEST_NORM <= design.largest_norm <= LARGEST_NORM:
        _explain_norm("X", X if isinstance(X, np.ndarray) else X.data, design.largest_norm)
    return design


def column_summary(design: Design) -> Floats:
    """Three rows: each column's mean, and its norm and product with y once that is taken off."""
    summary = np.empty((3, design.p))
    design.summary(summary)
    return summary


def as_matrix(X: Any) -> Any:
    """X itself if it can be read in place, otherwise a float64 array or CSC copy."""
    is_sparse = type(X) is not np.ndarray and sparse.issparse(X)
    if not is_sparse:
        X = np.asarray(X)
    if X.ndim != 2 or 0 in X.shape:
        raise ValueError(f"X must be a matrix with a row and a column at least, got {X.shape}")
    if max(X.shape) > MOST_LINES:
        raise ValueError(f"X has shape {X.shape}; the limit is {MOST_LINES:,} each way")
    if X.dtype not in _IN_PLACE:
        X = _as_float64("X", X)
    if is_sparse:
        X = X.tocsc()
        parts = (X.data, X.indices, X.indptr)
        if X.indices.dtype != X.indptr.dtype or not all(a.flags.c_contiguous for a in parts):
            return _canonical_copy(X)
        return X
    return X if X.itemsize in X.strides and X.flags.aligned else np.array(X, order="F")


def as_vector(name: str, values: ArrayLike, length: int, per: str) -> Floats:
    vector = np.asarray(values)
    if vector.dtype != np.float64:
        vector = _as_float64(name, vector)
    if vector.shape != (length,):
        raise ValueError(
            f"{name} must hold one value per {per} of X, {length} in all, got shape {vector.shape}"
        )
    return vector if vector.flags.carray else vector.copy()


def as_sample_weight(sample_weight: ArrayLike, n: int) -> Floats:
    """Weights that sum to n, so that alpha means the same with and without them."""
    given = np.asarray(sample_weight)
    weight = as_vector("sample_weight", given if given.ndim else np.full(n, given), n, "row")
    if not (np.isfinite(weight).all() and weight.min() >= 0):
        raise ValueError("sample_weight must be finite and not negative")
    if weight.max() == 0:
        raise ValueError("sample_weight must contain at least one non-zero number")
    weight = weight / weight.max()
    return weight * (n / weight.sum())


def as_penalty_weights(weights: ArrayLike | None, p: int) -> Floats | None:
    if weights is None:
        return None
    vector = as_vector("weights", weights, p, "column")
    if not vector.min() >= 0:
        raise ValueError("weights must not be negative or NaN")
    return vector


def non_negative(name: str, value: Any) -> float:
    try:
        if 0 <= value < math.inf:
            return float(value)
    except TypeError, ValueError:
        pass
    raise ValueError(f"{name} must be a finite number, zero or more, got {value!r}")


def _blas_threads() -> int:
    return min((pool.num_threads for pool in _blas_pools()), default=1)


@cache
def _blas_pools() -> list[Any]:
    return ThreadpoolController().select(user_api="blas").lib_controllers


def _as_float64(name: str, values: Any) -> Any:
    if values.dtype.kind == "c":
        raise ValueError(f"Complex data not supported: {name} must be real")
    try:
        return values.astype(np.float64)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must hold numbers: {error}") from error


def _canonical_copy(X: Any) -> Any:
    try:
        X = sparse.csc_array((X.data, X.indices, X.indptr), shape=X.shape, copy=True)
        X.check_format(full_check=True)
    except ValueError as error:
        raise ValueError(f"X is not a valid sparse matrix: {error}") from error
    X = X.astype(np.float64, copy=False)
    X.sum_duplicates()
    return X


def _explain_norm(name: str, values: NDArray[Any], norm: float) -> None:
    """Raise, unless the norm is zero because the values are zero or constant."""
    largest = float(np.maximum(values.max(initial=0), -values.min(initial=0)))
    if not math.isfinite(largest):
        raise ValueError(f"{name} contains {'NaN' if math.isnan(largest) else 'infinity'}")
    if norm != 0 or 0 < largest < SMALLEST_NORM:
        raise ValueError(
            f"{name} has entries up to {largest:.1e}, and its norm must lie between "
            f"{SMALLEST_NORM:g} and {LARGEST_NORM:g}: rescale it"
        )
