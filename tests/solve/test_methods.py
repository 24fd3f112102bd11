"""Each method of the native core, forced, and the core under a cost model that is wrong."""

import numpy as np
import pytest
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning

from benchmark_lasso import dantzig_path, exact_path, lasso_path
from benchmark_lasso._native import costs
from benchmark_lasso.solve import dantzig
from benchmark_lasso.solve.lasso import lasso_path_from_moments, make_solver, solve_grid
from benchmark_lasso.solve.path import Status
from benchmark_lasso.solve.problem import make_design

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize("l1_ratio", [1.0, 0.5])
@pytest.mark.parametrize("shape", [(150, 600), (600, 150)])
@pytest.mark.parametrize("method", ["active set", "descent"])
def test_each_method_certifies_alone(correlated, assert_true_gaps, layout, method, shape, l1_ratio):
    X, y, top = correlated(*shape)
    solver = make_solver(make_design(layout(X), y, True), None, False, l1_ratio, 1000)
    solver.force(method)
    path = solve_grid(solver, top * np.geomspace(0.5, 0.01, 12), 1e-9)
    assert_true_gaps(X, y, path, 1e-9, l1_ratio)
    ran = path.counters.active_set_solves > 0, path.counters.sweeps > 0
    assert ran == (method == "active set", method == "descent")


def test_a_support_past_the_limit_of_the_gram_block():
    rng = np.random.default_rng(0)
    X = sparse.random_array((30_000, 12_000), density=3e-4, format="csc", rng=rng)
    y = rng.standard_normal(30_000)
    path = lasso_path(X, y, alphas=[1e-6], fit_intercept=False, tol=1e-8)
    w = path.coefs[0]
    gradient = X.T @ (y - X @ w) / (30_000 * 1e-6)
    assert np.count_nonzero(w) > 8192
    assert abs(gradient).max() < 1 + 1e-5
    assert gradient @ w > (1 - 1e-5) * abs(w).sum()


def test_a_lost_simplex_falls_back_on_the_feasible_lasso(gaussian, monkeypatch):
    class Lost:
        rounds = 1

        def __init__(self, members):
            pass

        def solve(self, alphas, tol, coefs, duals, results):
            coefs[:], results[:] = np.nan, np.nan

    monkeypatch.setattr(dantzig, "DantzigSolver", Lost)
    X, y = gaussian
    with pytest.warns(ConvergenceWarning, match="float64"):
        path = dantzig_path(X, y, alphas=[0.1])
    assert path.statuses == (Status.OUT_OF_DIGITS,)
    assert path.gaps[0] == 1
    assert abs(X.T @ (y - X @ path.coefs[0] - path.intercepts[0])).max() <= 0.1 * 30 * (1 + 1e-8)


def test_statuses_say_why_a_solve_stopped(correlated):
    X, y, top = correlated(100, 400)
    with pytest.warns(ConvergenceWarning, match="raise max_iter"):
        path = lasso_path(X, y, alphas=[0.01 * top, 2 * top], max_iter=1)
    assert path.statuses == (Status.OUT_OF_ROUNDS, Status.CERTIFIED)
    with pytest.warns(ConvergenceWarning, match="float64"):
        assert lasso_path(X, y, alphas=[0.1 * top], tol=0).statuses == (Status.OUT_OF_DIGITS,)


@pytest.mark.parametrize("seed", range(8))
def test_answers_do_not_rest_on_the_costs(correlated, assert_true_gaps, set_costs, layout, seed):
    rng = np.random.default_rng(seed)
    X, y, top = correlated(*rng.permutation([70, 260]), rho=0.8, seed=seed)
    alphas = top * np.array([0.3, 0.1, 0.02])
    Z = np.column_stack([X, y, np.ones(len(y))])
    norms, knots = dantzig_path(X, y, alphas=alphas).objectives, exact_path(X, y).alphas
    usual = costs.replace({})
    set_costs(
        {name: cost * 1000 ** rng.uniform(-1, 1) for name, cost in usual.items() if len(name) > 1}
    )

    assert_true_gaps(X, y, lasso_path(layout(X), y, alphas=alphas, tol=1e-9), 1e-9)
    options = dict(fit_intercept=True, tol=1e-9, weights=None, positive=False, max_iter=100)
    assert_true_gaps(X, y, lasso_path_from_moments(Z.T @ Z, alphas, **options), 1e-9)
    np.testing.assert_allclose(dantzig_path(layout(X), y, alphas=alphas).objectives, norms)
    np.testing.assert_allclose(exact_path(layout(X), y).alphas, knots, atol=1e-9)


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
@pytest.mark.parametrize("order", "FC")
@pytest.mark.parametrize("tol", [0.3, 1e-2, 1e-9])
def test_the_shadow_hides_no_violator(correlated, assert_true_gaps, set_costs, order, dtype, tol):
    set_costs({"shadow_build": 0, "gathering_pass": 0, "shadow_column": 0, "shadow_entry": 1e-4})
    for n in (17, 64, 131):
        X, y, _ = correlated(n, 1000 + n)
        X[n // 2, ::3] *= 30  # an outlier leaves the other entries few of the 8 bits
        X = np.asarray(X + 5, dtype, order)
        top = abs(X.T @ (y - y.mean())).max() / n
        for ratios in ([0.02], np.geomspace(1, 0.02, 30)):
            path = lasso_path(X, y, alphas=top * np.array(ratios), tol=tol)
            assert path.counters.shadow_passes > 0
            assert_true_gaps(X, y, path, tol)
