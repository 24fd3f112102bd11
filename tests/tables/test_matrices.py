import io
from compression import lzma

import numpy as np
import pytest
import xarray
from numpy.testing import assert_array_equal
from scipy import sparse
from scipy.io import savemat

from benchmark_lasso.tables.files import load_content
from benchmark_lasso.tables.options import FileOptions

X = np.array([[1.0, 0, 2], [0, 3, 0], [4, 0, 0], [0, 0, 5]])
LIBSVM = "1 1:1 3:2\n-1 2:3\n2 1:4\n0 3:5\n"
Y = np.array([1.0, -1, 2, 0])


def npz(**arrays):
    buffer = io.BytesIO()
    np.savez(buffer, **arrays)
    return buffer.getvalue()


def mat(**arrays):
    buffer = io.BytesIO()
    savemat(buffer, arrays)
    return buffer.getvalue()


def csc(X):
    matrix = sparse.csc_matrix(X)
    return {key: getattr(matrix, key) for key in ("data", "indices", "indptr", "shape")}


@pytest.mark.parametrize(
    ("name", "content", "is_sparse"),
    [
        ("dense.npz", npz(X=X.astype(np.int8), y=Y[:, None]), False),
        ("sparse.npz", npz(y=Y, **csc(X)), True),
        ("dense.MAT", mat(X=X, Y=Y[:, None]), False),
        ("sparse.mat", mat(A=sparse.csc_array(X), y=Y, author="us"), True),
        ("struct.mat", mat(study=dict(X=X, y=Y)), False),
        ("rows.svm", LIBSVM, True),
        ("rows_scale", LIBSVM, True),
        ("rows.txt", "# Four rows\r\n" + LIBSVM.replace("\n", "\r\n"), True),
        ("rows.t.XZ", lzma.compress(LIBSVM.encode()), True),
    ],
    ids=lambda value: value if isinstance(value, str) and "\n" not in value else "",
)
def test_matrix_formats(read, name, content, is_sparse):
    loaded = read(content, name, target=None)
    assert_array_equal(loaded.X.toarray() if is_sparse else loaded.X, X)
    assert_array_equal(loaded.y, Y)
    assert loaded.X.format == "csc" if is_sparse else loaded.X.flags.f_contiguous


@pytest.mark.parametrize("layout", [csc, lambda X: {"X": X}])
def test_nan_is_located_dropped_or_imputed(read, layout):
    content = npz(y=Y, **layout(np.where(X == 3, np.nan, X)))
    with pytest.raises(ValueError, match="Column '2' lacks a usable value in 1 of 4 rows: row 2"):
        read(content, "a.npz")
    loaded = read(content, "a.npz", drop_missing=True)
    assert_array_equal(sparse.csc_matrix(loaded.X).toarray(), X[[0, 2, 3]])
    assert_array_equal(loaded.y, Y[[0, 2, 3]])
    loaded = read(
        npz(y=Y, **layout(np.where(X == 4, np.nan, X + (X == 0) * [7, 0, 0]))), "a.npz", impute=True
    )
    assert_array_equal(
        sparse.csc_matrix(loaded.X).toarray()[:, [0, 3]].T, [[1, 7, 7, 7], [0, 0, 1, 0]]
    )
    assert loaded.feature_names == ["1", "2", "3", "1=(missing)"]
    assert loaded.sources.tolist() == [0, 1, 2, 0]


def test_a_lone_matrix_has_numbered_columns(read):
    buffer = io.BytesIO()
    np.save(buffer, np.c_[X, Y])
    for name, content in ("a.npy", buffer.getvalue()), ("a.mat", mat(data=np.c_[X, Y])):
        loaded = read(content, name, target=4)
        assert_array_equal(loaded.X, X)
        assert_array_equal(loaded.y, Y)


def test_the_target_chooses_among_arrays(read):
    content = mat(A=X, b=Y, A_test=X[:3], b_test=Y[:3])
    assert_array_equal(read(content, "a.mat", target="b").X, X)
    with pytest.raises(ValueError, match=r"It holds: A \(4, 3\), b \(4,\)"):
        read(content, "a.mat")


@pytest.mark.parametrize(
    ("arrays", "message"),
    [
        (dict(X=X), "must hold X and y"),
        (dict(X=X, y=Y[:3]), "X has 4 rows, but y has shape"),
        (dict(X=X * 1j, y=Y), "real numbers"),
        (dict(X=X.astype(object), y=Y), "allow_pickle"),
        (dict(X=X * 1e200, y=Y), "overflow"),
        (csc(X) | dict(y=Y, indices=np.full(5, 9)), "valid CSC"),
        (csc(X) | dict(y=Y, format=b"csr"), "CSC format"),
    ],
)
def test_bad_archives(read, arrays, message):
    with pytest.raises(ValueError, match=message):
        read(npz(**arrays), "a.npz", standardize=True)


def test_a_mistyped_svmlight_index_is_refused(read):
    with pytest.raises(ValueError, match="the limit is"):
        read("1 1:2\n2 2:1\n3 99999999:1\n", "a.svm")


def test_a_matrix_of_r_keeps_its_column_names():
    genes = xarray.DataArray(X, dims=["dim_0", "dim_1"], coords={"dim_1": ["p53", "myc", "ras"]})
    loaded = load_content("genes", (genes, Y), FileOptions(standardize=False))
    assert loaded.feature_names == ["p53", "myc", "ras"]
    assert_array_equal(loaded.X, X)
