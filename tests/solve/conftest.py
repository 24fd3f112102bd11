import numpy as np
import pytest
from scipy import sparse


def _wide_indices(X):
    X = sparse.csc_array(X)
    X.indices, X.indptr = X.indices.astype(np.int64), X.indptr.astype(np.int64)
    return X


def _strided(X):
    padded = np.zeros((2 * X.shape[0], 2 * X.shape[1]), X.dtype)
    padded[::2, ::2] = X
    padded.flags.writeable = False
    return padded[::2, ::2]


LAYOUTS = {
    "fortran": np.asfortranarray,
    "c": np.ascontiguousarray,
    "reversed": lambda X: np.ascontiguousarray(X[::-1])[::-1],
    "strided": _strided,
    "csc": sparse.csc_matrix,
    "csc64": _wide_indices,
    "csr": sparse.csr_array,
    "coo": sparse.coo_array,
}


@pytest.fixture(params=LAYOUTS)
def any_layout(request):
    return LAYOUTS[request.param]


@pytest.fixture(params=["fortran", "c", "csc"])
def layout(request):
    return LAYOUTS[request.param]


@pytest.fixture
def gaussian():
    rng = np.random.default_rng(0)
    X = rng.standard_normal((30, 50))
    return X, X[:, :5] @ rng.standard_normal(5) + 0.3 * rng.standard_normal(30)


@pytest.fixture
def awkward():
    """Seeded problems of many shapes, with correlation, ties, zeros, duplicates and scales."""

    def make(seed, largest=60):
        rng = np.random.default_rng(seed)
        n, p = rng.integers(2, largest, 2)
        X = rng.standard_normal((n, p))
        kind = seed % 6
        if kind == 1:
            X = 0.1 * X + rng.standard_normal((n, 1))
        elif kind == 2:
            X = rng.integers(-1, 2, (n, p)).astype(float)
        elif kind == 3:
            X = X[:, rng.integers(0, p, p)] * rng.choice([-1, 1], p)
        elif kind == 4:
            X *= 10 ** rng.uniform(-2, 2, p) * (rng.random((n, p)) < 0.3)
        elif kind == 5:
            X = (rng.random((n, p)) < 0.2).astype(float)
        y = X @ (rng.standard_normal(p) * (rng.random(p) < 0.3)) + rng.standard_normal(n)
        return X, np.round(y) if kind in (2, 5) else y, rng

    return make
