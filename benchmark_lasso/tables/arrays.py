"""Read the files that hold arrays: NumPy's, MATLAB's, R's and LIBSVM's."""

import io
import re
import warnings
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, BinaryIO

import numpy as np
from scipy import sparse
lazy import rdata
lazy from scipy.io import loadmat
lazy from sklearn.datasets import load_svmlight_file

from benchmark_lasso.tables.matrices import column_names
from benchmark_lasso.tables.options import FileOptions
from benchmark_lasso.tables.table import Table, listed, matches, numbered
from benchmark_lasso.tables.typed_tables import choose_part, from_columns

type Content = Table | tuple[Any, Any]  # a table, or X and y

_CSC_KEYS = ("data", "indices", "indptr", "shape")
# LIBSVM's files have any extension or none. Comments, and rows of zeros, may come first.
is_svmlight = re.compile(
    rb"(#.*\n|[-+.\deE]*\s*\n)*+\s*[-+.\deE]+[ \t]+(qid|\d+):[-+.\deE]+\s"
).match


def read_svmlight(stream: BinaryIO, options: FileOptions) -> Content:
    try:
        return load_svmlight_file(stream)
    except (ValueError, OverflowError) as error:
        raise ValueError(
            f"The file is not in svmlight format, 'y index:value index:value ...' ({error})."
        ) from None


def read_numpy(stream: BinaryIO, options: FileOptions) -> Content:
    content = np.load(stream, allow_pickle=False)
    if isinstance(content, np.ndarray):
        return _from_array(content)
    arrays = dict(content)
    if all(key in arrays for key in _CSC_KEYS):
        if str(np.asarray(arrays.pop("format", "csc")).astype(str)) != "csc":
            raise ValueError("The archive's sparse matrix must be in CSC format.")
        data, indices, indptr, shape = (arrays.pop(key) for key in _CSC_KEYS)
        try:
            arrays["X"] = sparse.csc_matrix((data, indices, indptr), shape=tuple(shape))
            arrays["X"].check_format(full_check=True)
        except (ValueError, TypeError) as error:
            raise ValueError(f"The archive does not hold a valid CSC matrix: {error}.") from None
    return _from_named(arrays, options)


def read_matlab(stream: BinaryIO, options: FileOptions) -> Content:
    try:
        content = loadmat(stream, simplify_cells=True, spmatrix=False)
    except NotImplementedError:
        raise ValueError("This is a v7.3 file. Save it in MATLAB with the option -v7.") from None
    return _from_named({k: v for k, v in content.items() if not k.startswith("__")}, options)


def read_r(stream: BinaryIO, options: FileOptions) -> Content:
    """An .rds file holds one object, and an .RData file several by name."""
    # Unlike pandas, a dict can hold a column that is a matrix, as R's frames do.
    classes = {**rdata.conversion.DEFAULT_CLASS_MAP, "data.frame": lambda columns, _: columns}
    with warnings.catch_warnings(action="ignore"):  # of each class that it leaves a plain array
        # The library seeks a real file's name, which a compressed stream may lack.
        content = rdata.read_rds(io.BytesIO(stream.read()), constructor_dict=classes)
    return _from_object(content, options)


def _from_object(content: Any, options: FileOptions) -> Content:
    return _from_named(content, options) if isinstance(content, dict) else _from_array(content)


def _from_array(array: Any) -> Table:
    """A matrix is a table, with its columns' names or numbers."""
    if fields := getattr(getattr(array, "dtype", None), "names", None):
        return from_columns({name: array[name].ravel() for name in fields})
    if np.ndim(array) != 2:
        raise ValueError(f"The file must hold a matrix, but its shape is {np.shape(array)}.")
    if sparse.issparse(array):
        raise ValueError("The file holds a sparse matrix, but no response y.")
    names = column_names(array) or numbered(array.shape[1])
    return from_columns(dict(zip(names, np.asarray(array).T, strict=True)))


def _from_named(arrays: Mapping[str, Any], options: FileOptions) -> Content:
    """A matrix and its response; or one part that holds the data; or a table's columns."""
    arrays = {str(name): array for name, array in arrays.items()}
    names, target = list(arrays), options.target or "y"
    shapes = {name: np.shape(array) for name, array in arrays.items()}
    matrices = [name for name, shape in shapes.items() if len(shape) == 2]
    if found := matches(target, names):
        y = arrays[response := names[found[0]]]
        designs = [matrices[i] for i in matches("X", matrices)] or [
            n for n in matrices if shapes[n][:1] == shapes[response][:1] != () and shapes[n][1] > 1
        ]
        if designs := [name for name in designs if name != response]:
            X = arrays[choose_part("array", names, designs, options.sheet)]
            return X, y.toarray() if sparse.issparse(y) else np.asarray(y)
    elif (parts := [name for name in names if isinstance(arrays[name], dict)]) or (
        options.sheet or (len(names) == 1 and not matches("X", names))
    ):
        likely = [name for name in parts if matches(target, [*map(str, arrays[name])])]
        part = arrays[choose_part("object", names, likely or parts or names, options.sheet)]
        return _from_object(part, replace(options, sheet=None))
    vectors = {
        name: arrays[name] for name in names if shapes[name] and shapes[name][1:] in [(), (1,)]
    }
    if {*matrices} - {*vectors} or len({shapes[name][0] for name in vectors}) != 1:
        raise ValueError(
            "The file must hold X and y, a matrix and the vector that --target names, or vectors "
            f"of one length. It holds: {listed([f'{n} {shapes[n]}' for n in names]) or 'nothing'}."
        )
    return from_columns({n: np.ravel(v) if n in matrices else v for n, v in vectors.items()})
