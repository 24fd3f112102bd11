"""Each way of reading X, on inputs large enough for its blocks, caches and threads."""

import multiprocessing
import warnings
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial

import numpy as np
import pytest
from scipy import sparse
from threadpoolctl import threadpool_limits

from benchmark_lasso import dantzig_path, exact_path, lasso_path
from benchmark_lasso.solve.problem import make_design

pytestmark = pytest.mark.filterwarnings("error")


def problem(n, p, offset=0.5, effects=0.3):
    rng = np.random.default_rng(n + p)
    X = rng.standard_normal((n, p))
    X[:, 1:] += 0.6 * X[:, :-1]
    y = X @ (rng.standard_normal(p) * (rng.random(p) < effects)) + rng.standard_normal(n)
    return X + offset, y, np.abs(X.T @ (y - y.mean())).max() / n


def assert_optimal(X, y, path, sample_weight=None):
    """The optimality conditions, in NumPy."""
    weight = np.ones(len(y)) if sample_weight is None else sample_weight
    weight = weight / weight.sum()
    X, y = X - weight @ X, y - weight @ y
    for alpha, w in zip(path.alphas, path.coefs, strict=True):
        gradient = X.T @ (weight * (y - X @ w)) / alpha
        assert np.abs(gradient).max() < 1 + 1e-7
        assert gradient @ w >= (1 - 1e-7) * np.abs(w).sum()


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("shape", [(9001, 7), (8195, 61), (2002, 403), (483, 1501), (3, 90)])
def test_fits_and_paths_are_optimal(layout, shape, weighted, dtype):
    X, y, top = problem(*shape)
    X = X.astype(dtype)
    weight = np.arange(1, len(y) + 1) % 4.0 if weighted else None
    for ratios in ([0.2], [0.01], np.geomspace(1, 0.02, 12)):
        path = lasso_path(
            layout(X), y, alphas=top * np.array(ratios), sample_weight=weight, tol=1e-9
        )
        assert_optimal(X.astype(float), y, path, weight)


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize("order", "FC")
@pytest.mark.parametrize("shape", [(16, 1000), (16, 8), (200, 8)])
def test_every_remainder_of_the_vector_loops(shape, order, dtype):
    for extra in range(16):
        X, y, top = problem(shape[0] + extra, shape[1] + 3 * extra % 16)
        X = np.asarray(X, dtype=dtype, order=order)
        path = lasso_path(X, y, alphas=top * np.array([0.5, 0.05]), tol=1e-10)
        assert_optimal(X.astype(float), y, path)


def test_long_rows_in_passes_that_pause_for_signals():
    """At this width a pass pauses after 257 groups of rows, in the middle of a pair."""
    X, y, top = problem(1043, 16384, effects=0.001)
    assert_optimal(X, y, lasso_path(X, y, alphas=[0.3 * top], tol=1e-10))
    X, y = X - X.mean(0), y - y.mean()
    assert_optimal(X, y, lasso_path(X, y, alphas=[0.3 * top], tol=1e-10, fit_intercept=False))


@pytest.mark.parametrize("order", "FC")
def test_descent_on_long_columns_reaches_a_tight_optimum(order):
    X, y, top = problem(4101, 700, effects=0.7)
    X, weight = np.asarray(X * np.logspace(-0.3, 0.3, 700), order=order), np.arange(4101) % 3.0
    path = lasso_path(X, y, alphas=[0.02 * top], sample_weight=weight, tol=1e-10)
    assert np.count_nonzero(path.coefs) > 300
    assert_optimal(X, y, path, weight)


def test_rows_that_are_part_of_a_wider_array():
    X, y, top = problem(1203, 150)
    part = X[::-2, 10:113]
    assert_optimal(part, y[::-2], lasso_path(part, y[::-2], alphas=[0.02 * top], tol=1e-9))


@pytest.mark.parametrize("solver", [dantzig_path, exact_path])
def test_the_other_solvers_agree_across_layouts(layout, solver):
    X, y, top = problem(1001, 300, effects=0.1)
    stop = {"alpha_min": 0.03 * top} if solver is exact_path else {"alphas": [0.03 * top]}
    expected = solver(np.asfortranarray(X), y, **stop).coefs[-1]
    np.testing.assert_allclose(solver(layout(X), y, **stop).coefs[-1], expected, atol=1e-8)


@pytest.mark.parametrize("offset", [0.5, 1e7])
@pytest.mark.parametrize("shape", [(301, 1200), (1200, 301)])
def test_threads_give_the_same_optimum_every_time(layout, set_costs, shape, offset):
    set_costs({"thread_share": 1000})  # so that every loop is shared
    X, y, top = problem(*shape, offset, effects=0.05)
    stored, weight = layout(X), np.arange(len(y)) % 3.0
    options = dict(alphas=[0.3 * top, 0.02 * top], sample_weight=weight, tol=1e-9)
    with threadpool_limits(3), ThreadPoolExecutor(2) as pool:
        first, second = pool.map(lambda _: lasso_path(stored, y, **options), range(2))
    assert_optimal(X - offset, y, first, weight)
    np.testing.assert_array_equal(first.coefs, second.coefs)


def test_threads_work_on_both_sides_of_a_fork(set_costs):
    set_costs({"thread_share": 1000})
    X, y, top = problem(300, 600)
    solve = partial(lasso_path, X, y, alphas=[0.1 * top])
    with threadpool_limits(2), warnings.catch_warnings(action="ignore"):  # about fork and threads
        here = solve()
        with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
            np.testing.assert_array_equal(pool.submit(solve).result(60).coefs, here.coefs)


@pytest.mark.parametrize("dtype", [np.int8, np.uint8])
@pytest.mark.parametrize("order", "FC")
def test_bytes_are_read_in_place(tmp_path, order, dtype):
    rng, limits = np.random.default_rng(0), np.iinfo(dtype)
    for extra in range(9):
        X = rng.integers(limits.min, limits.max, (120 + extra, 300 + extra), dtype, endpoint=True)
        y = X[:, :30] @ rng.standard_normal(30) + rng.standard_normal(len(X))
        np.save(tmp_path / f"{extra}.npy", np.asarray(X, order=order))
        mapped = np.load(tmp_path / f"{extra}.npy", mmap_mode="r")
        assert np.shares_memory(make_design(mapped, y, True).matrix.X, mapped)
        assert_optimal(X.astype(float), y, lasso_path(mapped, y, alphas=5, eps=0.01, tol=1e-9))


def test_sparse_columns_that_share_few_rows():
    rng = np.random.default_rng(0)
    X = sparse.random_array((30_000, 60), density=0.004, format="csc", rng=rng)
    y = X @ rng.standard_normal(60) + 0.01 * rng.standard_normal(30_000)
    assert_optimal(X.toarray(), y, lasso_path(X, y, alphas=20, tol=1e-9))


def test_a_warm_start_at_the_optimum_is_returned_as_it_is(layout):
    X, y, top = problem(900, 400)
    first = lasso_path(layout(X), y, alphas=[0.05 * top], tol=1e-10)
    again = lasso_path(layout(X), y, alphas=[0.05 * top], coef_init=first.coefs[0])
    np.testing.assert_array_equal(again.coefs, first.coefs)
    assert again.gaps[0] < 1e-9
