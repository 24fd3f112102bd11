"""The native Dantzig selector against HiGHS, and against its own dual vector."""

import numpy as np
import pytest
from scipy.optimize import linprog
from sklearn.datasets import load_diabetes

from benchmark_lasso import dantzig_path

pytestmark = pytest.mark.filterwarnings("error")


def centred(X, y, intercept=True):
    return X - intercept * X.mean(axis=0), y - intercept * y.mean()


def highs_optimum(X, y, penalty):
    G, c = X.T @ X, X.T @ y
    rows = np.block([[G, -G], [-G, G]])
    tight = {"primal_feasibility_tolerance": 1e-10, "dual_feasibility_tolerance": 1e-10}
    return linprog(np.ones(len(rows)), rows, np.r_[c, -c] + penalty, options=tight).fun


def assert_certified(X, y, path, tol=1e-8):
    for alpha, w, u in zip(path.alphas, path.coefs, path.duals, strict=True):
        penalty = alpha * len(y)
        assert np.abs(X.T @ (y - X @ w)).max() <= penalty * (1 + tol)
        lower = (y @ X @ u - penalty * np.abs(u).sum()) / max(1, np.abs(X.T @ (X @ u)).max())
        assert lower == pytest.approx(np.abs(w).sum(), rel=tol, abs=0)


@pytest.mark.parametrize("block", range(6))
def test_matches_highs_on_random_and_degenerate_problems(awkward, block):
    for seed in range(60 * block, 60 * block + 60):
        X, y, rng = awkward(seed, largest=40)
        intercept = rng.random() < 0.5
        A, z = centred(X, y, intercept)
        penalty = max(np.abs(A.T @ z).max(), 1e-6) * rng.choice([0.5, 0.1, 0.01, 1e-4])
        path = dantzig_path(X, y, alphas=[penalty / len(y)], fit_intercept=intercept)
        assert_certified(A, z, path)
        assert path.objectives[0] == pytest.approx(highs_optimum(A, z, penalty), rel=1e-7)
        assert path.intercepts[0] == pytest.approx(intercept * np.mean(y - X @ path.coefs[0]))


def test_warm_started_paths_are_certified(awkward, layout):
    for seed in range(24):
        X, y, _ = awkward(seed, largest=150)
        path = dantzig_path(layout(X), y, alphas=12, eps=1e-3)
        assert np.abs(path.coefs[0]).max() < 1e-12
        assert_certified(*centred(X, y), dantzig_path(layout(X), y, alphas=path.alphas[:0:-1]))


def test_far_more_columns_than_rows(layout):
    rng = np.random.default_rng(0)
    X, y = rng.standard_normal((40, 5000)) + rng.standard_normal((40, 1)), rng.standard_normal(40)
    for alpha in (0.1, 1e-3, 1e-6):
        assert_certified(*centred(X, y), dantzig_path(layout(X), y, alphas=[alpha]))


def test_ill_conditioned_design_at_a_tiny_penalty():
    rng = np.random.default_rng(0)
    X = rng.standard_normal((120, 80)).cumsum(axis=1).cumsum(axis=1)
    y = X[:, ::20] @ rng.standard_normal(4) + 10 * rng.standard_normal(120)
    A, z = centred(X, y)
    path = dantzig_path(X, y, alphas=[1e-7 * np.abs(A.T @ z).max() / 120], tol=1e-6)
    assert_certified(A, z, path, tol=1e-6)


@pytest.mark.parametrize("tol", [0.5, 0.2, 1e-2])
def test_a_loose_tolerance_is_met_without_a_warning(awkward, tol):
    for seed in range(24):
        X, y, _ = awkward(seed, largest=150)
        assert dantzig_path(X, y, alphas=3, eps=0.01, tol=tol).gaps.max() <= tol


def test_diabetes():
    X, y = load_diabetes(return_X_y=True)
    path = dantzig_path(X, y, alphas=949.43526 * np.array([0.5, 0.1, 0.01]) / len(y))
    np.testing.assert_allclose(path.l1_norms, [633.498069, 1412.467049, 1984.856557], rtol=1e-8)


@pytest.mark.parametrize(
    ("x_scale", "y_scale", "offset"), [(1e25, 1e-25, 0), (1e-25, 1e25, 0), (1, 1, 1e8)]
)
def test_units_and_offsets_do_not_matter(gaussian, layout, x_scale, y_scale, offset):
    X, y = gaussian[0] + offset, gaussian[1] + offset
    path = dantzig_path(layout(X * x_scale), y * y_scale, alphas=[0.02 * x_scale * y_scale])
    plain = dantzig_path(X - offset, y - offset, alphas=[0.02])
    np.testing.assert_allclose(path.coefs * x_scale / y_scale, plain.coefs, atol=1e-8)


@pytest.mark.parametrize("jitter", [0, 1e-7, 1e-10])
def test_duplicate_columns(gaussian, jitter):
    X, y = gaussian
    X = np.hstack([X, -X, X + jitter * np.random.default_rng(3).standard_normal(X.shape)])
    for alpha in (0.1, 0.01, 1e-4):
        assert_certified(*centred(X, y), dantzig_path(X, y, alphas=[alpha]))


def test_extreme_penalties_and_empty_problems(gaussian):
    X, y = gaussian
    A, z = centred(X, y)
    pursuit = linprog(np.ones(100), A_eq=np.hstack([A, -A]), b_eq=z).fun
    path = dantzig_path(X, y, alphas=[100, 0])
    assert not path.coefs[0].any() and path.objectives[1] == pytest.approx(pursuit, rel=1e-8)
    for design, target in [(0 * X, y), (X, np.ones(30)), (X[:1], y[:1])]:
        assert not dantzig_path(design, target, alphas=[0.1, 0]).coefs.any()
    ties = dantzig_path(np.eye(3), np.ones(3), alphas=[0.1 / 3], fit_intercept=False)
    np.testing.assert_allclose(ties.coefs, 0.9)


def test_a_large_basis_starts_from_a_first_order_method(correlated, layout):
    X, y, top = correlated(620, 900, effects=400)
    X = np.column_stack([X, X[:, :30]]) * np.resize([1, 1, 1, 2, 0.7], 930)
    path = dantzig_path(layout(X), y, alphas=[0.02 * top])
    assert_certified(*centred(X, y), path)
    assert path.counters.pivots < 0.7 * np.count_nonzero(path.coefs)
