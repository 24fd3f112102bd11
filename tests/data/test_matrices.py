import io

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy import sparse

X = np.array([[1.0, 0, 2], [0, 3, 0], [4, 0, 0], [0, 0, 5]])
Y = np.array([1.0, -1, 2, 0])


def npz(**arrays):
    buffer = io.BytesIO()
    np.savez(buffer, **arrays)
    return buffer.getvalue()


def csc(X):
    matrix = sparse.csc_matrix(X)
    return {key: getattr(matrix, key) for key in ("data", "indices", "indptr", "shape")}


@pytest.mark.parametrize(
    ("name", "content", "is_sparse"),
    [
        ("dense.npz", npz(X=X.astype(np.int8), y=Y[:, None]), False),
        ("sparse.npz", npz(y=Y, **csc(X)), True),
        ("rows.svm", "1 1:1 3:2\n-1 2:3\n2 1:4\n0 3:5\n", True),
    ],
    ids=["dense", "sparse", "svmlight"],
)
def test_matrix_formats(read, name, content, is_sparse):
    loaded = read(content, name, target=None)
    assert_array_equal(loaded.X.toarray() if is_sparse else loaded.X, X)
    assert_array_equal(loaded.y, Y)
    assert loaded.X.format == "csc" if is_sparse else loaded.X.flags.f_contiguous


@pytest.mark.parametrize("layout", [csc, lambda X: {"X": X}])
def test_nan_is_located_or_dropped(read, layout):
    content = npz(y=Y, **layout(np.where(X == 3, np.nan, X)))
    with pytest.raises(ValueError, match="Row 2, column 2 of X is NaN"):
        read(content, "a.npz")
    loaded = read(content, "a.npz", drop_missing=True)
    assert_array_equal(sparse.csc_matrix(loaded.X).toarray(), X[[0, 2, 3]])
    assert_array_equal(loaded.y, Y[[0, 2, 3]])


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
        read("1 2000000000:1\n", "a.svm")
