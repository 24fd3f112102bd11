"""The native lasso against a duality gap computed here, and against closed forms."""

import _thread
import signal
import threading

import numpy as np
import pytest
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import Lasso as ReferenceLasso

from benchmark_lasso import lasso_path

pytestmark = pytest.mark.filterwarnings("error")


def alpha_max(X, y):
    return np.abs(X.T @ (y - y.mean())).max() / len(y)


def objective(X, y, alpha, w, b, weights=1.0):
    return np.mean((y - X @ w - b) ** 2) / 2 + alpha * np.sum(weights * np.abs(w))


def gap(X, y, alpha, w, b, intercept=True, weights=1.0, positive=False):
    n, r = len(y), y - X @ w - b
    theta = r - intercept * r.mean()
    gradient = X.T @ theta if positive else np.abs(X.T @ theta)
    theta = theta / max(1, np.max(gradient / (n * alpha * weights)))
    primal = objective(X, y, alpha, w, b, weights)
    return (primal - (y @ theta - theta @ theta / 2) / n) / max(primal, 1e-300)


def solve(X, y, alpha, tol=1e-10, **options):
    path = lasso_path(X, y, alphas=[alpha], tol=tol, **options)
    return path.coefs[0], path.intercepts[0]


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_random_paths_are_certified(awkward, any_layout, dtype):
    for seed in range(36):
        X, y, rng = awkward(seed)
        X = X.astype(dtype)
        exact = X.astype(float)
        intercept, positive = rng.random() < 0.6, rng.random() < 0.3
        weights = rng.uniform(0.2, 3, X.shape[1]) if seed % 5 == 0 else np.ones(X.shape[1])
        alphas = (alpha_max(exact, y) or 1) * rng.permutation([1.5, 0.5, 0.1, 0.01, 1e-3])
        path = lasso_path(
            any_layout(X),
            y,
            alphas=alphas,
            tol=1e-9,
            fit_intercept=intercept,
            weights=weights,
            positive=positive,
        )
        for alpha, w, b, value in zip(
            alphas, path.coefs, path.intercepts, path.objectives, strict=True
        ):
            assert gap(exact, y, alpha, w, b, intercept, weights, positive) < 2e-9
            assert value == pytest.approx(objective(exact, y, alpha, w, b, weights), rel=1e-8)
            assert not positive or w.min() >= 0


@pytest.mark.parametrize("tol", [1e-1, 1e-3, 1e-9])
@pytest.mark.parametrize("shape", [(300, 2500), (600, 500), (4000, 150)])
def test_reported_gap_is_true_on_large_supports(layout, shape, tol):
    rng = np.random.default_rng(1)
    X = (rng.standard_normal(shape) + 0.5) * (rng.random(shape) < 0.4)
    y = X[:, :100] @ rng.standard_normal(100) + 2 * rng.standard_normal(shape[0])
    for ratios in ([0.02], np.geomspace(1, 0.02, 15)):
        alphas = alpha_max(X, y) * np.array(ratios)
        path = lasso_path(layout(X), y, alphas=alphas, tol=tol)
        for alpha, w, b, claimed in zip(
            alphas, path.coefs, path.intercepts, path.gaps, strict=True
        ):
            assert gap(X, y, alpha, w, b) <= claimed + 1e-12
            assert claimed <= tol


@pytest.mark.parametrize("shape", [(25, 40), (400, 600)])
@pytest.mark.parametrize("intercept", [True, False])
def test_sample_weights_repeat_rows(layout, shape, intercept):
    rng = np.random.default_rng(2)
    X = (rng.standard_normal(shape) + 1) * (rng.random(shape) < 0.5)
    y, counts = rng.standard_normal(shape[0]) + 1, rng.integers(0, 4, shape[0])
    alpha = 0.1 * alpha_max(X, y)
    w, b = solve(layout(X), y, alpha, sample_weight=counts, fit_intercept=intercept)
    assert gap(X.repeat(counts, 0), y.repeat(counts), alpha, w, b, intercept) < 2e-10


def test_agrees_with_scikit_learn(gaussian):
    X, y = gaussian
    reference = ReferenceLasso(0.05, tol=1e-14, max_iter=10**6).fit(X, y)
    w, b = solve(X, y, 0.05)
    np.testing.assert_allclose([*w, b], [*reference.coef_, reference.intercept_], atol=1e-8)


def test_ties(layout):
    w, _ = solve(layout(np.eye(3)), np.ones(3), 0.1 / 3, fit_intercept=False)
    np.testing.assert_allclose(w, 0.9)


@pytest.mark.parametrize("x_scale", [1e-25, 1, 1e25])
@pytest.mark.parametrize("y_scale", [1e-25, 1e25])
def test_units_do_not_matter(gaussian, layout, x_scale, y_scale):
    X, y = gaussian
    w, _ = solve(layout(X * x_scale), y * y_scale, 0.05 * x_scale * y_scale)
    np.testing.assert_allclose(w * x_scale / y_scale, solve(X, y, 0.05)[0], atol=1e-8)


@pytest.mark.parametrize(("x_offset", "y_offset"), [(0, 1e8), (1e3, 0), (1e8, 0), (1e8, 1e8)])
def test_offsets_do_not_cancel(gaussian, layout, x_offset, y_offset):
    X, y = gaussian[0] + x_offset, gaussian[1] + y_offset
    w, _ = solve(layout(X), y, 0.05)
    np.testing.assert_allclose(w, solve(X - x_offset, y - y_offset, 0.05)[0], atol=1e-8)


@pytest.mark.parametrize("ratio", [0.1, 1e-3])
@pytest.mark.parametrize("jitter", [0, 1e-7, 1e-10])
def test_duplicate_columns(gaussian, layout, jitter, ratio):
    X, y = gaussian
    X = np.hstack([X, -X, X + jitter * np.random.default_rng(3).standard_normal(X.shape)])
    alpha = ratio * alpha_max(X, y)
    assert gap(X, y, alpha, *solve(layout(X), y, alpha)) < 2e-10


def test_repeated_and_unsorted_sparse_entries(gaussian):
    X, y = gaussian
    rows = np.tile(np.r_[np.arange(30)[::-1], np.arange(30)], 50)
    halves = np.vstack([X[::-1], X]).T.ravel() / 2
    messy = sparse.csc_matrix((halves.copy(), rows.copy(), 60 * np.arange(51)), X.shape)
    np.testing.assert_allclose(solve(messy, y, 0.05)[0], solve(X, y, 0.05)[0], atol=1e-8)
    assert (messy.data == halves).all() and (messy.indices == rows).all()


@pytest.mark.parametrize("dtype", [np.int8, bool, ">f8", np.float16])
def test_other_types(gaussian, dtype):
    X, y = (gaussian[0] > 0).astype(dtype), gaussian[1]
    assert gap(X.astype(float), y, 0.02, *solve(X, y, 0.02)) < 2e-10


@pytest.mark.parametrize("intercept", [True, False])
def test_degenerate_shapes_and_values(gaussian, layout, intercept):
    X, y = gaussian
    flat = np.column_stack([np.zeros(30), np.full(30, 0.1), X])
    for A, z in [(flat, y + 3), (X[:1], y[:1]), (X[:, :1], y), (flat[:, :2], y), (0 * X, y)]:
        w, b = solve(layout(A), z, 0.01, fit_intercept=intercept)
        assert gap(A, z, 0.01, w, b, intercept) < 2e-10
    for level in (0, 0.1 * intercept):
        w, b = solve(layout(X), np.full(30, level), 0.01, fit_intercept=intercept)
        assert not w.any() and b == level


def test_extreme_penalties(gaussian, layout):
    X, y = gaussian
    top = alpha_max(X, y)
    assert not solve(layout(X), y, top)[0].any()
    assert not solve(layout(X[:, :2]), y, 1e308)[0].any()
    assert gap(X, y, 1e-6 * top, *solve(layout(X), y, 1e-6 * top)) < 1e-7
    w, b = solve(layout(X), y, 0)
    np.testing.assert_allclose(X @ w + b, y, atol=1e-9)
    A = np.column_stack([X[:, :10], X[:, 0], np.full(30, 0.1)])
    w, b = solve(layout(A), y, 0)
    ones = np.column_stack([A, np.ones(30)])
    np.testing.assert_allclose(A @ w + b, ones @ np.linalg.lstsq(ones, y)[0], atol=1e-9)


def test_columns_of_very_different_sizes_are_certified(gaussian):
    X, y = gaussian[0][:, :10], gaussian[1]
    scales = np.logspace(0, 13, 10)
    w, _ = solve(X * scales, y, 0.01)
    np.testing.assert_allclose(w * scales, solve(X, y, 0.01, weights=1 / scales)[0], atol=1e-8)


@pytest.mark.parametrize("shape", [(30, 50), (500, 900)])
def test_zero_and_infinite_weights(layout, shape):
    rng = np.random.default_rng(4)
    X, y = rng.standard_normal(shape), rng.standard_normal(shape[0])
    weights = np.r_[0, 0, 0, np.inf, np.ones(shape[1] - 4)]
    alpha = 0.2 * alpha_max(X, y)
    w, b = solve(layout(X), y, alpha, weights=weights)
    basis = np.linalg.qr(np.column_stack([X[:, :3], np.ones(len(y))]))[0]
    rest, target = X[:, 4:] - basis @ (basis.T @ X[:, 4:]), y - basis @ (basis.T @ y)
    assert w[3] == 0 and gap(rest, target, alpha, w[4:], 0, intercept=False) < 1e-9
    np.testing.assert_allclose(basis.T @ (y - X @ w - b), 0, atol=1e-10)


def test_default_grid_starts_where_the_solution_leaves_zero(gaussian):
    path = lasso_path(*gaussian, alphas=20, eps=0.01)
    np.testing.assert_allclose(path.alphas, alpha_max(*gaussian) * np.geomspace(1, 0.01, 20))
    assert not path.coefs[0].any() and path.coefs[1].any()


def test_running_out_of_iterations_warns_with_a_true_gap(gaussian):
    X, y = gaussian
    with pytest.warns(ConvergenceWarning, match="duality gap"):
        path = lasso_path(X, y, alphas=[1e-3], max_iter=1)
    assert path.gaps[0] >= min(gap(X, y, 1e-3, path.coefs[0], path.intercepts[0]), 1) - 1e-12


def test_a_tolerance_out_of_reach_warns_and_still_solves(gaussian):
    with pytest.warns(ConvergenceWarning):
        w, b = solve(*gaussian, 0.05, tol=0)
    assert gap(*gaussian, 0.05, w, b) < 1e-12


def test_ctrl_c_interrupts_a_solve(request):
    # A job that is started in the background inherits an ignored SIGINT.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, before))
    rng = np.random.default_rng(5)
    X, y = rng.standard_normal((1500, 3000)), rng.standard_normal(1500)
    timer = threading.Timer(0.1, _thread.interrupt_main)
    with pytest.raises(KeyboardInterrupt) as caught:
        timer.start()
        lasso_path(X, y, alphas=1000, eps=1e-5)
    assert any(entry.name.endswith("poll") for entry in caught.traceback)


@pytest.mark.parametrize(("bad", "word"), [(np.nan, "NaN"), (-np.inf, "infinity")])
@pytest.mark.parametrize("intercept", [True, False])
def test_non_finite_data_is_named(gaussian, layout, bad, word, intercept):
    X, y = gaussian
    for row in (0, 29):
        A, z = X.copy(), y.copy()
        A[row, 7] = z[row] = bad
        with pytest.raises(ValueError, match=f"X contains {word}"):
            solve(layout(A), y, 0.1, fit_intercept=intercept)
        with pytest.raises(ValueError, match=f"y contains {word}"):
            solve(layout(X), z, 0.1, fit_intercept=intercept)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"alphas": [-1.0]}, "alpha must be"),
        ({"alphas": [np.nan]}, "alpha must be"),
        ({"alphas": []}, "alphas must be"),
        ({"alphas": 0}, "alphas >= 1"),
        ({"tol": -1}, "tol must be"),
        ({"y": np.ones(29)}, "y must hold one value per row"),
        ({"X": np.ones(30)}, "X must be a matrix"),
        ({"X": np.full((30, 50), "a")}, "X must hold numbers"),
        ({"X": np.eye(30, 50) * 1e200}, "X has entries up to"),
        ({"X": np.eye(30, 50) * 1e-200}, "X has entries up to"),
        ({"X": sparse.csc_array(([1.0], [99], [0, 1]), (30, 1))}, "not a valid sparse"),
        ({"weights": -np.ones(50)}, "weights must not be negative"),
        ({"sample_weight": np.zeros(30)}, "sample_weight must"),
        ({"coef_init": np.full(50, np.nan)}, "coef_init contains"),
    ],
)
def test_bad_arguments_are_named(gaussian, change, message):
    with pytest.raises(ValueError, match=message):
        lasso_path(**({"X": gaussian[0], "y": gaussian[1], "alphas": [0.1]} | change))
