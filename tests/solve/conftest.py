import numpy as np
import pytest
from scipy import sparse
from scipy.signal import lfilter

from benchmark_lasso._native import costs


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


@pytest.fixture
def correlated():
    """Neighbouring columns are correlated by rho. Also gives the alpha at which w leaves zero."""

    def make(n, p, rho=0.5, effects=20, seed=0):
        rng = np.random.default_rng([n, p, seed])
        X = lfilter([np.sqrt(1 - rho**2)], [1, -rho], rng.standard_normal((n, p)), axis=1)
        signal = X[:, rng.choice(p, effects)] @ rng.standard_normal(effects)
        y = signal + 0.5 * signal.std() * rng.standard_normal(n)
        return X, y, np.abs(X.T @ (y - y.mean())).max() / n

    return make


@pytest.fixture
def assert_true_gaps():
    """Holds a path to a duality gap computed here, for the lasso or the elastic net."""

    def check(X, y, path, tol, l1_ratio=1.0, weights=1.0):
        n = len(y)
        X = X.toarray() if sparse.issparse(X) else X.astype(float)
        X, y = X - X.mean(0), y - y.mean()
        for alpha, w, value, gap in zip(
            path.alphas, path.coefs, path.objectives, path.gaps, strict=True
        ):
            l1, l2 = n * alpha * l1_ratio * weights, n * alpha * (1 - l1_ratio) * weights
            r = y - X @ w
            primal = r @ r / 2 + np.sum(l1 * abs(w) + l2 * w**2 / 2)
            dual = -np.inf
            if l1_ratio > 0:
                scale = 1 / max(1, np.max(abs(X.T @ r - l2 * w) / l1))
                dual = scale * (y @ r) - scale**2 * (r @ r + np.sum(l2 * w**2)) / 2
            if l1_ratio < 1:
                excess = np.maximum(abs(X.T @ r) - l1, 0)
                dual = max(dual, y @ r - r @ r / 2 - np.sum(excess**2 / l2) / 2)
            assert value == pytest.approx(primal / n, rel=1e-9)
            assert 1 - dual / primal <= gap + 1e-10
            assert gap <= tol

    return check


@pytest.fixture
def set_costs():
    usual = costs.replace({})
    yield lambda changes: costs.replace(usual | changes)
    costs.replace(usual)
