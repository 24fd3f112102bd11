"""Check data that is a matrix already, and settle its gaps."""

from typing import Any

import numpy as np
from scipy import sparse

from benchmark_lasso.tables.gaps import MISSING_LABEL, Gaps, counted, rows_to_keep
from benchmark_lasso.tables.loaded import IMPUTED, ROWS_DROPPED, Loaded
from benchmark_lasso.tables.matrix import Matrix, solver_layout
from benchmark_lasso.tables.options import FileOptions
from benchmark_lasso.tables.table import numbered

# Each column takes memory even if it is empty, and one mistyped svmlight index makes many.
MOST_EMPTY_COLUMNS = 5_000_000


def check_matrix(X: Any, y: Any, options: FileOptions) -> Loaded:
    """Rows and columns are counted from 1 in messages."""
    if options.exclude or options.categorical:
        raise ValueError("This data is a matrix: --exclude and --categorical do not apply.")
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
    X, y = solver_layout(X), y.astype(float).ravel()

    target = options.target or "y"
    gaps = _gaps(X)
    if (unknown := np.flatnonzero(~np.isfinite(y))).size:
        gaps.append(Gaps(target, unknown, str(y[unknown[0]]), in_target=True))
    kept, dropped = rows_to_keep(gaps, np.arange(1, y.size + 1), options)
    if dropped:
        X, y = X[kept] if sparse.issparse(X) else X.T.compress(kept, axis=1).T, y[kept]
    notes = {"target": target, ROWS_DROPPED: dropped or "none"}
    origins: list[tuple[str, str | None]] | None = None
    if options.impute and gaps and (gaps := _gaps(X)):
        notes[IMPUTED] = counted(gaps)
        origins = [(name, None) for name in numbered(X.shape[1])]
        origins += [(column.name, MISSING_LABEL) for column in gaps]
        X = _imputed(X, gaps)
    return Loaded(X, y, notes, np.flatnonzero(kept) + 1, target, origins)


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


def _imputed(X: Matrix, gaps: list[Gaps]) -> Matrix:
    """X with its gaps set to their column's median, and then an indicator for each such column."""
    indicators = sparse.lil_matrix((X.shape[0], len(gaps)))
    for position, column in enumerate(gaps):
        index = int(column.name) - 1
        known = np.delete(_column(X, index), column.rows)
        X[column.rows, index] = np.median(known) if known.size else 0.0
        indicators[column.rows, position] = 1
    if sparse.issparse(X):
        return solver_layout(sparse.hstack([X, indicators]))
    return solver_layout(np.hstack([X, indicators.toarray()]))
