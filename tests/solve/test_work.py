"""Slow-downs, caught by the counters. The bounds leave room for another processor's rounding."""

import numpy as np
import pytest
from scipy import sparse

from benchmark_lasso import dantzig_path, exact_path, lasso_path
from benchmark_lasso.solve import reductions
from benchmark_lasso.solve.path import Counters
from benchmark_lasso.solve.targets import lasso_targets

pytestmark = pytest.mark.filterwarnings("error")


def test_a_wide_path_reads_x_a_few_times(correlated):
    X, y, top = correlated(200, 5000)
    work = lasso_path(X, y, alphas=top * np.geomspace(1, 0.01, 100)).counters
    assert work.passes < 30
    assert work.pivots + work.sweeps < 1500


def test_a_tall_path_reads_x_once_and_forms_each_product_once(correlated):
    X, y, _ = correlated(5000, 60)
    work = lasso_path(X, y).counters
    assert (work.passes, work.columns_read, work.gram_entries) == (1, 0, 60 * 61 // 2)


def test_an_easy_sparse_fit_needs_no_gram_block():
    rng = np.random.default_rng(0)
    X = sparse.random_array((5000, 10_000), density=2e-3, format="csc", rng=rng)
    y = rng.standard_normal(5000)
    path = lasso_path(X, y, alphas=[0.2 * abs(X.T @ y).max() / 5000])
    assert np.count_nonzero(path.coefs) > 1500
    assert path.counters.gram_entries < 50_000
    assert path.counters.sweeps < 150


@pytest.mark.parametrize("distance", [1e-7, 1e-5, 1e-3])
def test_near_copies_stay_out_of_the_gram_block(assert_true_gaps, distance):
    rng = np.random.default_rng(0)
    X = rng.standard_normal((600, 300))[:, rng.integers(300, size=2000)]
    X += distance * rng.standard_normal(X.shape)
    y = X[:, :100] @ rng.standard_normal(100) + 10 * rng.standard_normal(600)
    path = lasso_path(X, y, alphas=[0.01 * abs(X.T @ y).max() / 600])
    assert_true_gaps(X, y, path, 1e-6)
    assert path.counters.gram_entries < 400_000
    assert path.counters.pivots < 400


@pytest.mark.parametrize("ratio", [1e-4, 1e-6, 0])
def test_a_cold_fit_at_a_tiny_penalty_costs_about_a_path(correlated, ratio):
    X, y, top = correlated(120, 3000, rho=0.99)
    cold = lasso_path(X, y, alphas=[ratio * top]).counters
    path = lasso_path(X, y, alphas=20, eps=1e-6).counters
    assert cold.gram_entries < 4 * path.gram_entries
    assert cold.pivots < 3 * path.pivots


def test_the_constrained_lasso_stays_clear_of_least_squares(correlated, monkeypatch):
    X, y, _ = correlated(80, 2000, rho=0.95)
    knots, designs = exact_path(X, y), []
    make_design = reductions.make_design
    monkeypatch.setattr(
        reductions, "make_design", lambda *given: designs.append(make_design(*given)) or designs[0]
    )
    for share in (0.5, 0.999, 1.5):
        reductions.constrained_lasso(X, y, share * knots.l1_norms[-1])
        assert Counters.of(designs.pop()).gram_entries < 400_000


def test_dantzig_among_more_copies_than_the_gram_block_holds():
    rng = np.random.default_rng(0)
    X = (rng.random((60, 1)) > rng.random(12_000)).astype(float)
    y = X[:, :200] @ rng.standard_normal(200) + rng.standard_normal(60)
    alphas = abs(X.T @ (y - y.mean())).max() / 60 * np.array([1e-2, 1e-3])
    path = dantzig_path(X, y, alphas=alphas)
    distinct = dantzig_path(np.unique(X, axis=1), y, alphas=alphas)
    np.testing.assert_allclose(path.objectives, distinct.objectives)
    assert path.counters.gram_entries < 1_000_000


def test_many_targets_share_one_reading_of_x(correlated):
    X, _, _ = correlated(2000, 40)
    Y = X @ np.random.default_rng(0).standard_normal((40, 30)) + X[::-1, :30]
    work = Counters(*np.sum([path.counters for path in lasso_targets(X, Y, 0.05)], axis=0))
    assert (work.passes, work.gram_entries) == (1, 40 * 41 // 2)
