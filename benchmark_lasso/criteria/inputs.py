"""Checks on what datasets, users and solvers hand to a criterion."""

from numbers import Real
from typing import Any

import numpy as np
from scipy import sparse


def check_data(X: Any, y: Any) -> tuple[Any, np.ndarray]:
    """Return finite float64 data, X in Fortran order or canonical CSC. Copies only to convert."""
    X = _as_csc(X) if sparse.issparse(X) else _as_floats("X", X, order="F")
    y = _as_floats("y", y)
    if X.ndim != 2 or 0 in X.shape:
        raise ValueError(f"X must be a matrix with rows and columns, but has shape {X.shape}.")
    if y.shape != X.shape[:1]:
        raise ValueError(f"y has shape {y.shape}, but X has {X.shape[0]} rows: one value a row.")
    _check_finite("X", X.data if sparse.issparse(X) else X)
    _check_finite("y", y)
    return X, y


def check_settings(reg: Any, fit_intercept: Any) -> None:
    if isinstance(reg, bool) or not isinstance(reg, Real) or not 0 <= float(reg) < np.inf:
        raise ValueError(f"reg must be a finite number that is not negative, got {reg!r}.")
    if fit_intercept not in (True, False):
        raise ValueError(f"fit_intercept must be True or False, got {fit_intercept!r}.")


def check_result(name: str, values: Any, shape: tuple[int, ...], layout: str) -> np.ndarray:
    """Return one of a solver's arrays in float64. `layout` says what `shape` stands for."""
    name = f"The solver's {name}"
    values = _as_floats(name, values.toarray() if sparse.issparse(values) else values)
    if values.shape != shape:
        raise ValueError(f"{name} has shape {values.shape}, expected {shape}: {layout}.")
    _check_finite(name, values)
    return values


def _as_floats(name: str, values: Any, order: Any = "C") -> np.ndarray:
    if np.iscomplexobj(values):
        raise ValueError(f"{name} must be real, not complex.")
    try:
        return np.asarray(values, dtype=np.float64, order=order)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be an array of numbers: {error}") from error


def _as_csc(X: Any) -> sparse.csc_matrix:
    if np.iscomplexobj(X):
        raise ValueError("X must be real, not complex.")
    X = X.astype(np.float64, copy=False).tocsc()
    # Built from its parts, the matrix takes 32-bit indices where they fit, as the peers demand.
    X = sparse.csc_matrix((X.data, X.indices, X.indptr), shape=X.shape)
    if not X.has_canonical_format:
        X = X.copy()
        X.sum_duplicates()
    return X


def _check_finite(name: str, values: np.ndarray) -> None:
    # The extremes show NaN and inf without a mask the size of the data.
    if values.size and not np.isfinite([values.min(), values.max()]).all():
        raise ValueError(f"{name} contains {'NaN' if np.isnan(values.min()) else 'inf'}.")
