"""Load a user's file: choose the reader by its extension, encode, and standardise."""

import zipfile
import zlib
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa
from scipy import sparse

from benchmark_lasso.tables.delimited import read_delimited
from benchmark_lasso.tables.encoding import encode_table
from benchmark_lasso.tables.loaded import Loaded
from benchmark_lasso.tables.matrices import check_matrix, read_npz, read_svmlight
from benchmark_lasso.tables.options import FileOptions
from benchmark_lasso.tables.scaling import standardize_in_place
from benchmark_lasso.tables.table import listed, quoted
from benchmark_lasso.tables.typed_tables import read_parquet, read_spreadsheet

_TABLE_READERS = {
    **dict.fromkeys([".csv", ".tsv", ".tab", ".txt", ".data", ".dat"], read_delimited),
    **dict.fromkeys([".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"], read_spreadsheet),
    **dict.fromkeys([".parquet", ".pq"], read_parquet),
}
_MATRIX_READERS = {
    ".npz": read_npz,
    **dict.fromkeys([".svm", ".svmlight", ".libsvm"], read_svmlight),
}


def load_file(path: str | Path, options: FileOptions, needs_target: bool = True) -> Loaded:
    """Any fault in the file is a ValueError that starts with the file's name, not its path."""
    path = Path(path).expanduser()
    try:
        return standardized(_read(path, options, needs_target), options.standardize)
    except (ValueError, EOFError, zipfile.BadZipFile, zlib.error, pa.ArrowException) as error:
        raise ValueError(f"{listed([path.name], 1)}: {error}") from None
    except OSError as error:
        reason = error.strerror or str(error)
        raise ValueError(
            f"{listed([path.name], 1)}: {reason.replace(str(path), path.name)}"
        ) from None


def _read(path: Path, options: FileOptions, needs_target: bool) -> Loaded:
    if not path.is_file():
        raise ValueError("This is a folder." if path.is_dir() else "There is no such file.")
    suffix = Path(path.name.lower().removesuffix(".gz").removesuffix(".bz2")).suffix
    if suffix in _MATRIX_READERS:
        return check_matrix(*_MATRIX_READERS[suffix](path), options)
    if suffix not in _TABLE_READERS:
        known = ", ".join([*_TABLE_READERS, *_MATRIX_READERS])
        raise ValueError(f"The extension {quoted(suffix)} is not one of {known}.")
    table = _TABLE_READERS[suffix](path, options)
    if needs_target and options.target is None:
        names = [column.name for column in table.columns if column.name]
        known = listed(names, len(names))
        raise ValueError(f"Name the column to predict with --target. The columns are: {known}.")
    return encode_table(table, options)


def standardized(loaded: Loaded, standardize: bool) -> Loaded:
    """Standardise the features in place if asked to, and note what was done."""
    X = loaded.X
    is_sparse = sparse.issparse(X)
    density = np.count_nonzero(X.data if is_sparse else X) / (X.shape[0] * X.shape[1])
    scaling = "as given"
    if standardize:
        standardize_in_place(X)
        scaling = (
            "standardised to variance 1; not centred, to stay sparse"
            if is_sparse
            else "standardised to mean 0 and variance 1"
        )
    storage = f"{100 * density:.3g}% non-zero as read; stored {'sparse' if is_sparse else 'dense'}"
    return replace(loaded, notes={"density": storage, **loaded.notes, "features": scaling})
