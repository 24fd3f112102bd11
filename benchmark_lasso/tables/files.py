"""Load a user's file: choose the reader by its extension, encode, and standardise."""

import zipfile
from collections.abc import Callable
from compression import bz2, gzip, lzma, zstd
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path, PurePath
from typing import Any, BinaryIO

import numpy as np
from scipy import sparse

from benchmark_lasso.tables import arrays, typed_tables
from benchmark_lasso.tables.delimited import read_delimited
from benchmark_lasso.tables.encoding import Encoder
from benchmark_lasso.tables.loaded import Loaded
from benchmark_lasso.tables.matrices import check_matrix
from benchmark_lasso.tables.options import FileOptions
from benchmark_lasso.tables.refusal import Refusal, read_or_refuse
from benchmark_lasso.tables.scaling import standardize_in_place
from benchmark_lasso.tables.table import Table, listed

# A file with any other extension is text: LIBSVM's format, or else a delimited table.
_READERS: dict[str, Callable[[BinaryIO, FileOptions], arrays.Content]] = {
    **dict.fromkeys([".csv", ".tsv", ".tab"], read_delimited),
    **dict.fromkeys([".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"], typed_tables.read_spreadsheet),
    **dict.fromkeys([".parquet", ".pq"], typed_tables.read_parquet),
    **dict.fromkeys([".feather", ".arrow"], typed_tables.read_feather),
    ".arff": typed_tables.read_arff,
    ".dta": typed_tables.read_stata,
    **dict.fromkeys([".rds", ".rda", ".rdata"], arrays.read_r),
    ".mat": arrays.read_matlab,
    **dict.fromkeys([".npy", ".npz"], arrays.read_numpy),
    **dict.fromkeys([".svm", ".svmlight", ".libsvm"], arrays.read_svmlight),
}
_DECOMPRESSORS: dict[str, Any] = {".gz": gzip, ".bz2": bz2, ".xz": lzma, ".zst": zstd}


def load_file(path: str | Path, options: FileOptions, needs_target: bool = True) -> Loaded:
    """Any fault in the file is a ValueError that starts with the file's name, not its path."""
    path = Path(path).expanduser()
    name = listed([path.name])
    return read_or_refuse(name, lambda now: _design(_read(path, now), now, needs_target), options)


def load_content(name: str, content: Any, options: FileOptions) -> Loaded:
    """As `load_file`, for a data frame or a pair of X and y."""

    def load(now: FileOptions) -> Loaded:
        is_pair = isinstance(content, tuple)
        return _design(content if is_pair else typed_tables.from_columns(content), now, True)

    try:
        return read_or_refuse(name, load, options)
    except Refusal as refusal:  # no command reads this data: the options are a dataset's
        settled = ", ".join(f"{option}={value!r}" for option, value in refusal.remedies)
        raise ValueError(f"{refusal.account}\nThese parameters read it: {settled}") from None


def _design(content: arrays.Content, options: FileOptions, needs_target: bool) -> Loaded:
    if not isinstance(content, Table):
        loaded = check_matrix(*content, options)
    elif needs_target and options.target is None:
        known = listed([column.name for column in content.columns if column.name], 100)
        raise ValueError(f"Name the column to predict with --target. The columns are: {known}.")
    else:
        loaded = Encoder(content, options).encode()
    return _standardized(loaded, options.standardize)


def _read(path: Path, options: FileOptions) -> arrays.Content:
    if not path.is_file():
        raise ValueError("This is a folder." if path.is_dir() else "There is no such file.")
    name = PurePath(path.name.lower())
    try:
        with ExitStack() as stack:
            stream: Any = stack.enter_context(path.open("rb"))
            if name.suffix == ".zip":
                archive = stack.enter_context(zipfile.ZipFile(stream))
                member = _choose_member(archive, options.sheet)
                stream, name = stack.enter_context(archive.open(member)), PurePath(member.lower())
                if options.sheet == member:
                    options = replace(options, sheet=None)
            if name.suffix in _DECOMPRESSORS:
                stream = stack.enter_context(_DECOMPRESSORS[name.suffix].open(stream))
                name = name.with_suffix("")
            as_text = (
                arrays.read_svmlight if arrays.is_svmlight(stream.read(2**16)) else read_delimited
            )
            stream.seek(0)
            return _READERS.get(name.suffix, as_text)(stream, options)
    except ValueError:
        raise
    except Exception as error:  # each library has its own for damaged bytes
        reason = str(getattr(error, "strerror", None) or error) or type(error).__name__
        raise ValueError(f"The file cannot be read ({reason}).") from None


def _choose_member(archive: zipfile.ZipFile, wanted: str | None) -> str:
    files = [name for name in archive.namelist() if not name.endswith("/") and "/._" not in name]
    tables = [
        name for name in files if PurePath(name.lower()).suffix in (*_READERS, ".data", ".dat")
    ]
    if len(files) == 1:
        return files[0]
    return typed_tables.choose_part("archived file", files, tables or files, wanted)


def _standardized(loaded: Loaded, standardize: bool) -> Loaded:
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
