"""Turns what users pass into a native design, or says what is wrong with it."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from benchmark_lasso._native.matrix.column_major import ColumnMajor
from benchmark_lasso._native.matrix.design import Design
from benchmark_lasso._native.matrix.matrix import Matrix
from benchmark_lasso._native.matrix.row_major import RowMajor
from benchmark_lasso._native.matrix.sparse import NotCanonical, Sparse
from benchmark_lasso.solve.threads import allowed_threads
from benchmark_lasso.tables.matrix import canonical_csc

Floats = NDArray[np.float64]

# Within these norms no product of four factors leaves the range of float64.
SMALLEST_NORM, LARGEST_NORM = 1e-70, 1e70
MOST_LINES = 2**31 - 2**12  # rows or columns: BLAS counts in 32 bits

_THREADED_ENTRIES = 2**17  # below this, asking for the thread limit would cost more than it gains
_SPARSE_IN_PLACE = frozenset(map(np.dtype, [np.float64, np.float32]))
_DENSE_IN_PLACE = _SPARSE_IN_PLACE | {np.dtype(np.int8), np.dtype(np.uint8)}


def make_design(
    X: Any,
    y: ArrayLike,
    fit_intercept: bool,
    sample_weight: ArrayLike | None = None,
    standardize: bool = False,
) -> Design:
    """The design for this problem. Its first pass over X is also the check for NaN and inf."""
    X = as_matrix(X)
    n, p = X.shape
    y = as_vector("y", y, n, "row")
    weight = None if sample_weight is None else as_sample_weight(sample_weight, n)
    layout: type[Design] = Sparse
    if type(X) is np.ndarray:
        layout = ColumnMajor if X.strides[0] == X.itemsize or n == 1 else RowMajor
    try:
        design = _open(layout, Matrix(X, n, p, weight, fit_intercept, standardize), y)
    except NotCanonical:
        X = canonical_csc(X)
        design = _open(layout, Matrix(X, n, p, weight, fit_intercept, standardize), y)
    if not SMALLEST_NORM <= design.largest_stored_norm <= LARGEST_NORM:
        _explain_norm("X", X if type(X) is np.ndarray else X.data, design.largest_stored_norm)
    return design


def retarget(design: Design, y: Floats, products: Floats | None) -> Design:
    """A design for another target on the same matrix, which another thread may use."""
    return _open(type(design), design.matrix, y, products)


def _open(
    layout: type[Design], matrix: Matrix, y: Floats, products: Floats | None = None
) -> Design:
    threads = allowed_threads() if matrix.X.size >= _THREADED_ENTRIES else 1
    design = layout(matrix, y, threads, products)
    if not SMALLEST_NORM <= design.target_norm <= LARGEST_NORM:
        _explain_norm("y", y, design.target_norm)
    return design


def column_names(X: Any) -> tuple[str, ...] | None:
    names = getattr(X, "columns", None)
    return None if names is None else tuple(map(str, names))


def column_summary(design: Design) -> Floats:
    """Three rows: each column's mean, and its norm and product with y once that is taken off."""
    summary = np.empty((3, design.p))
    design.summary(summary)
    return summary


def penalty_scales(design: Design) -> Floats | None:
    """The spreads that standardising divides the columns by, or None if it is off."""
    if not design.matrix.standardised:
        return None
    scales = np.empty(design.p)
    design.matrix.write_spreads(scales)
    return scales


def as_matrix(X: Any) -> Any:
    """X itself if it can be read in place, otherwise a float64 array or CSC copy."""
    is_sparse = type(X) is not np.ndarray and sparse.issparse(X)
    if not is_sparse:
        X = np.asarray(X)
    if X.ndim != 2 or 0 in X.shape:
        raise ValueError(f"X must be a matrix with a row and a column at least, got {X.shape}")
    if max(X.shape) > MOST_LINES:
        raise ValueError(f"X has shape {X.shape}; the limit is {MOST_LINES:,} each way")
    if X.dtype not in (_SPARSE_IN_PLACE if is_sparse else _DENSE_IN_PLACE):
        X = _as_float64("X", X)
    if is_sparse:
        X = X.tocsc()
        parts = (X.data, X.indices, X.indptr)
        if X.indices.dtype != X.indptr.dtype or not all(a.flags.c_contiguous for a in parts):
            return canonical_csc(X).copy()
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


def _as_float64(name: str, values: Any) -> Any:
    if values.dtype.kind == "c":
        raise ValueError(f"Complex data not supported: {name} must be real")
    try:
        return values.astype(np.float64)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must hold numbers: {error}") from error


def _explain_norm(name: str, values: NDArray[Any], norm: float) -> None:
    """Raise, unless the norm is zero because the values are zero or constant."""
    largest = float(np.maximum(values.max(initial=0), -float(values.min(initial=0))))
    if not math.isfinite(largest):
        raise ValueError(f"{name} contains {'NaN' if math.isnan(largest) else 'infinity'}")
    if norm != 0 or 0 < largest < SMALLEST_NORM:
        raise ValueError(
            f"{name} has entries up to {largest:.1e}, and its norm must lie between "
            f"{SMALLEST_NORM:g} and {LARGEST_NORM:g}: rescale it"
        )
