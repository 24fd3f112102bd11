"""The elastic net, standardising, weights, many targets and the grid, in every layout."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.linear_model import ElasticNet, Ridge

from benchmark_lasso import dantzig_path, exact_path, lasso_path
from benchmark_lasso.solve.reductions import constrained_lasso, sqrt_lasso
from benchmark_lasso.solve.targets import lasso_targets

pytestmark = pytest.mark.filterwarnings("error")


def last(path):
    return np.append(path.coefs[-1], path.intercepts[-1])


def only(fit):
    return np.append(fit.coef, fit.intercept)


SOLVERS = {
    "lasso": lambda X, y, **o: last(lasso_path(X, y, alphas=5, eps=0.05, tol=1e-12, **o)),
    "elastic net": lambda X, y, **o: last(
        lasso_path(X, y, alphas=5, eps=0.05, tol=1e-14, l1_ratio=0.4, **o)
    ),
    "dantzig": lambda X, y, **o: last(dantzig_path(X, y, alphas=5, eps=0.05, **o)),
    "exact": lambda X, y, **o: last(exact_path(X, y, alpha_min=0.05, **o)),
    "square root": lambda X, y, **o: only(sqrt_lasso(X, y, 1.5, tol=1e-11, **o)),
    "constrained": lambda X, y, **o: only(constrained_lasso(X, y, 1.5, tol=1e-11, **o)),
}


@pytest.mark.parametrize("l1_ratio", [0.01, 0.5, 0.99])
def test_elastic_net_paths_are_certified(awkward, assert_true_gaps, layout, l1_ratio):
    for seed in range(18):
        X, y, rng = awkward(seed)
        weights = rng.uniform(0.2, 3, X.shape[1])
        alphas = rng.permutation([2, 0.5, 0.1, 0.01, 1e-3])
        for tol in (1e-2, 1e-9):
            path = lasso_path(
                layout(X), y, alphas=alphas, l1_ratio=l1_ratio, weights=weights, tol=tol
            )
            assert_true_gaps(X, y, path, tol, l1_ratio, weights)


def test_an_elastic_net_path_reuses_its_factor(correlated, assert_true_gaps):
    X, y, _ = correlated(900, 250, effects=200)
    assert_true_gaps(X, y, lasso_path(X, y, l1_ratio=0.2, tol=1e-10), 1e-10, 0.2)


def test_the_elastic_net_agrees_with_scikit_learn(gaussian):
    X, y = gaussian
    for l1_ratio, theirs in [(0.3, ElasticNet(0.1, l1_ratio=0.3, tol=1e-13)), (0, Ridge(3))]:
        path = lasso_path(X, y, alphas=[0.1], l1_ratio=l1_ratio, tol=1e-14)
        np.testing.assert_allclose(path.coefs[0], theirs.fit(X, y).coef_, atol=1e-6)


@pytest.mark.parametrize("solver", SOLVERS)
def test_standardising_is_solving_on_a_scaled_copy(gaussian, layout, solver):
    X, y = gaussian
    X = np.column_stack([(X + 2) * np.logspace(-4, 4, 50), np.full(30, 0.1)])
    spreads = np.append(X[:, :-1].std(0), np.inf)
    expected = SOLVERS[solver](X / spreads, y)
    found = SOLVERS[solver](layout(X), y, standardize=True)
    assert found[-2] == 0
    np.testing.assert_allclose(found[:-2] * spreads[:-1], expected[:-2], atol=1e-5)
    assert found[-1] == pytest.approx(expected[-1], abs=1e-4)


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize("solver", SOLVERS)
def test_sample_weights_are_repeated_rows(gaussian, layout, solver, standardize):
    X, y = gaussian
    counts = np.arange(30) % 3  # as many rows as before, which the square root's alpha needs
    rows = np.arange(30).repeat(counts)
    np.testing.assert_allclose(
        SOLVERS[solver](layout(X), y, sample_weight=counts, standardize=standardize),
        SOLVERS[solver](X[rows], y[rows], standardize=standardize),
        atol=1e-5,
    )


@pytest.mark.parametrize("seed", range(12))
def test_sparse_agrees_with_dense_at_any_mean_and_scale(seed):
    rng = np.random.default_rng(seed)
    n, p = rng.permutation([60, 150])
    scales, means = 10 ** rng.uniform(-2, 2, 3), 10.0 ** rng.integers(3, 12, 3)
    X = rng.standard_normal((n, p)) * (rng.random((n, p)) < 0.05)
    X[:, :3] = scales * (means + rng.standard_normal((n, 3)))
    centred = X - X[0]
    centred -= centred.mean(0)
    y = centred[:, :20] @ (rng.standard_normal(20) / (centred[:, :20].std(0) + 0.2))
    y += 0.1 * rng.standard_normal(n)
    alphas = np.array([1e-1, 1e-3, 1e-6, 0][: 3 + (n > p)])

    def value(path):
        squares = (y - path.coefs @ centred.T).var(axis=1)
        return squares / 2 + alphas * abs(path.coefs).sum(axis=1)

    path = lasso_path(sparse.csc_array(X), y, alphas=alphas)
    best = value(lasso_path(centred, y, alphas=alphas, tol=1e-7))
    assert np.all(1 - best / value(path) <= path.gaps + 1e-12)
    for solver in ("dantzig", "exact", "constrained"):
        found, expected = SOLVERS[solver](sparse.csc_array(X), y), SOLVERS[solver](centred, y)
        np.testing.assert_allclose(centred @ found[:-1], centred @ expected[:-1], atol=1e-4)


@pytest.mark.parametrize("l1_ratio", [1.0, 0.5])
@pytest.mark.parametrize("positive", [False, True])
def test_the_grid_starts_after_the_unpenalised_columns(gaussian, layout, positive, l1_ratio):
    X, y = gaussian
    weights = np.r_[0, 0, np.inf, np.linspace(0.5, 2, 47)]
    options = dict(weights=weights, positive=positive, l1_ratio=l1_ratio, tol=1e-12)
    path = lasso_path(layout(X), y + 1e4 * X[:, 0], alphas=2, eps=0.999, **options)
    assert abs(path.coefs[0, 2:]).max() < 1e-9
    assert np.count_nonzero(path.coefs[1, 2:]) == 1


@pytest.mark.parametrize("shape", [(300, 20), (40, 200)])
@pytest.mark.parametrize("count", [1, 3, 12])
def test_many_targets_are_one_at_a_time(correlated, layout, shape, count):
    X, y, _ = correlated(*shape)
    X += 1e6
    Y = np.column_stack([1e5 * k + y + 2 * X[:, k] for k in range(count)])
    options = dict(sample_weight=np.arange(len(y)) % 3, standardize=True, tol=1e-10)
    for target, path in zip(Y.T, lasso_targets(layout(X), Y, 0.1, **options), strict=True):
        alone = lasso_path(X, target, alphas=[0.1], **options)
        np.testing.assert_allclose(path.coefs, alone.coefs, atol=1e-6)


def test_a_path_ends_once_its_support_is_too_large(gaussian):
    X, y = gaussian
    whole = lasso_path(X, y, alphas=30)
    count = np.argmax(np.count_nonzero(whole.coefs, axis=1) > 8) + 1
    for order in (slice(None), slice(None, None, -1)):
        short = lasso_path(X, y, alphas=whole.alphas[order], max_support=8)
        np.testing.assert_array_equal(short.alphas, whole.alphas[:count][order])
        np.testing.assert_allclose(short.coefs, whole.coefs[:count][order], atol=1e-4)


def test_names_and_the_order_of_entry():
    X = pd.DataFrame(np.eye(4), columns=list("abcd"))
    path = exact_path(X, [1, 3, 0, -2], fit_intercept=False)
    assert [path.feature_names[j] for j in path.entry_order] == ["b", "d", "a"]


def test_unpacking_a_path_points_to_the_method_that_gives_a_tuple(gaussian):
    with pytest.raises(TypeError, match=r"Lasso\.path"):
        _, _, _ = lasso_path(*gaussian)
