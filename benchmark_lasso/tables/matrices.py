"""Read and check data that is a matrix already: .npz, svmlight, and downloads."""

import zipfile
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from benchmark_lasso.tables.loaded import Loaded
from benchmark_lasso.tables.matrix import Matrix, solver_layout
from benchmark_lasso.tables.options import FileOptions

MAX_FEATURES = 100_000_000  # one mistyped svmlight index could otherwise take all the memory

_CSC_KEYS = ("data", "indices", "indptr", "shape")


def read_npz(path: Path) -> tuple[Any, Any]:
    if not zipfile.is_zipfile(path):
        raise ValueError("The file is not an .npz archive, or it is cut short.")
    with np.load(path, allow_pickle=False) as archive:
        keys = {key.lower(): key for key in archive}
        if "y" in keys and "x" in keys:
            return archive[keys["x"]], archive[keys["y"]]
        if "y" not in keys or not all(key in archive for key in _CSC_KEYS):
            raise ValueError(
                f"The archive must hold X and y, or {', '.join(_CSC_KEYS)} (CSC) and y. "
                f"It holds: {', '.join(archive) or 'nothing'}."
            )
        if "format" in archive and archive["format"].astype(str) != "csc":
            raise ValueError("The archive's sparse matrix must be in CSC format.")
        data, indices, indptr, shape = (archive[key] for key in _CSC_KEYS)
        try:
            X = sparse.csc_matrix((data, indices, indptr), shape=tuple(shape))
            X.check_format(full_check=True)
        except (ValueError, TypeError) as error:
            raise ValueError(f"The archive does not hold a valid CSC matrix: {error}.") from None
        return X, archive[keys["y"]]


def read_svmlight(path: Path) -> tuple[Any, Any]:
    from sklearn.datasets import load_svmlight_file  # slow to import, and only needed here

    try:
        return load_svmlight_file(path)
    except (ValueError, OverflowError) as error:
        raise ValueError(
            f"The file is not in svmlight format, 'y index:value index:value ...' ({error})."
        ) from None


def check_matrix(X: Any, y: Any, options: FileOptions) -> Loaded:
    """Rows and columns are counted from 1 in messages."""
    if options.exclude or options.categorical or (options.target or "y").lower() != "y":
        raise ValueError(
            "This data has no column names, and its response is y: "
            "--target, --exclude and --categorical do not apply."
        )
    for name, array in (("X", X), ("y", y)):
        if array.dtype.kind not in "biuf":
            raise ValueError(f"{name} must hold real numbers, but its type is {array.dtype}.")
    if X.ndim != 2 or 0 in X.shape:
        raise ValueError(f"X must be a matrix with rows and columns, but its shape is {X.shape}.")
    if X.shape[1] > MAX_FEATURES:
        raise ValueError(f"X has {X.shape[1]:,} columns, and the limit is {MAX_FEATURES:,}.")
    if y.shape not in ((X.shape[0],), (X.shape[0], 1)):
        raise ValueError(f"X has {X.shape[0]:,} rows, but y has shape {y.shape}.")
    X, y = solver_layout(X), y.astype(float).ravel()

    with np.errstate(invalid="ignore"):
        usable = np.isfinite(y) & _finite_rows(X)
    n_dropped = y.size - usable.sum()
    if n_dropped and not (options.drop_missing and usable.any()):
        row = int(usable.argmin())
        values = X[[row]].toarray()[0] if sparse.issparse(X) else X[row]
        column = int(np.isfinite(values).argmin())
        place = "y" if np.isfinite(values[column]) else f"column {column + 1} of X"
        raise ValueError(
            f"Row {row + 1}, {place} is NaN or infinite. In all, {n_dropped:,} of {y.size:,} rows "
            "have such a value. Correct them, or drop those rows with --drop-missing."
        )
    dropped = f"{n_dropped:,} of {y.size:,}, for NaN or infinite values" if n_dropped else "none"
    if n_dropped:
        X, y = X[usable] if sparse.issparse(X) else X.T.compress(usable, axis=1).T, y[usable]
    return Loaded(X, y, {"target": "y", "rows dropped": dropped}, np.flatnonzero(usable) + 1)


def _finite_rows(X: Matrix) -> np.ndarray:
    if not sparse.issparse(X):
        return np.isfinite(X).all(axis=1)
    return np.bincount(X.indices[~np.isfinite(X.data)], minlength=X.shape[0]) == 0
