"""Check data that is a matrix already, and settle its gaps."""

from typing import Any

import numpy as np
from scipy import sparse
lazy from sklearn.impute import SimpleImputer

from benchmark_lasso.tables.gaps import MISSING_LABEL, Gaps, counted, rows_to_keep
from benchmark_lasso.tables.loaded import IMPUTED, ROWS_DROPPED, Loaded
from benchmark_lasso.tables.matrix import Matrix, solver_layout
from benchmark_lasso.tables.options import FileOptions
from benchmark_lasso.tables.table import numbered

# Each column takes memory even if it is empty, and one mistyped svmlight index makes many.
MOST_EMPTY_COLUMNS = 5_000_000


def column_names(X: Any) -> list[str] | None:
    """Of the matrices that are read, only R's have any."""
    has_names = hasattr(X, "dims") and X.dims[1] in X.coords
    return list(map(str, X[X.dims[1]].values)) if has_names else None


def check_matrix(X: Any, y: Any, options: FileOptions) -> Loaded:
    """Rows and columns are counted from 1 in messages."""
    if options.exclude or options.categorical or options.numeric:
        raise ValueError(
            "This data is a matrix: --exclude, --categorical and --numeric do not apply."
        )
    for name, array in (("X", X), ("y", y)):
        if array.dtype.kind not in "biuf":
            raise ValueError(f"{name} must hold real numbers, but its type is {array.dtype}.")
    if X.ndim != 2 or 0 in X.shape:
        raise ValueError(f"X must be a matrix with rows and columns, but its shape is {X.shape}.")
    if X.shape[1] > X.size + MOST_EMPTY_COLUMNS:
        raise ValueError(
            f"X has {X.shape[1]:,} columns for {X.size:,} values, and the limit is "
            f"{MOST_EMPTY_COLUMNS:,} more columns than values. Look for a mistyped index."
        )
    if y.shape not in ((X.shape[0],), (X.shape[0], 1)):
        raise ValueError(f"X has {X.shape[0]:,} rows, but y has shape {y.shape}.")
    names = column_names(X)
    X, y = solver_layout(X), y.astype(float).ravel()

    target = options.target or "y"
    gaps = _gaps(X)
    if (unknown := np.flatnonzero(~np.isfinite(y))).size:
        gaps.append(Gaps(target, unknown, str(y[unknown[0]]), in_target=True))
    kept, dropped = rows_to_keep(gaps, np.arange(1, y.size + 1), options)
    if dropped:
        X, y = X[kept] if sparse.issparse(X) else X.T.compress(kept, axis=1).T, y[kept]
    notes = {"target": target, ROWS_DROPPED: dropped or "none"}
    origins: list[tuple[str, str | None]] = [(name, None) for name in names or ()]
    if options.impute and gaps and (gaps := _gaps(X)):
        notes[IMPUTED] = counted(gaps)
        origins = origins or [(name, None) for name in numbered(X.shape[1])]
        origins += [(origins[int(column.name) - 1][0], MISSING_LABEL) for column in gaps]
        X = _imputed(X)
    return Loaded(X, y, notes, np.flatnonzero(kept) + 1, target, origins or None)


def _column(X: Matrix, index: int) -> np.ndarray:
    return X[:, [index]].toarray()[:, 0] if sparse.issparse(X) else X[:, index]


def _gaps(X: Matrix) -> list[Gaps]:
    if sparse.issparse(X):
        entries = np.flatnonzero(~np.isfinite(X.data))
        faulty = np.unique(np.searchsorted(X.indptr, entries, side="right") - 1)
    else:
        faulty = np.flatnonzero(~np.isfinite(X).all(axis=0))
    gaps = []
    for index in faulty:
        values = _column(X, index)
        rows = np.flatnonzero(~np.isfinite(values))
        gaps.append(Gaps(str(index + 1), rows, str(values[rows[0]])))
    return gaps


def _imputed(X: Matrix) -> Matrix:
    """X with its gaps set to their column's median, and then an indicator for each such column."""
    values = X.data if sparse.issparse(X) else X
    values[np.isinf(values)] = np.nan
    imputer = SimpleImputer(strategy="median", add_indicator=True, keep_empty_features=True)
    return solver_layout(imputer.fit_transform(X))
