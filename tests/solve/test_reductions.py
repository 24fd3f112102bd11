import numpy as np
import pytest
from scipy.optimize import linprog

from benchmark_lasso import exact_path, lasso_path
from benchmark_lasso.solve.neighborhood import neighborhood_lassos
from benchmark_lasso.solve.reductions import constrained_lasso, sqrt_lasso

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize("alpha", [0.5, 0.1, 0.03])
def test_the_three_forms_agree(gaussian, layout, alpha):
    X, y = gaussian
    lasso = lasso_path(X, y, alphas=[alpha], tol=1e-12)
    w, b = lasso.coefs[0], lasso.intercepts[0]
    root_alpha = len(y) * alpha / np.linalg.norm(y - X @ w - b)
    for fit in (
        constrained_lasso(layout(X), y, np.abs(w).sum(), tol=1e-11),
        sqrt_lasso(layout(X), y, root_alpha, tol=1e-11),
    ):
        np.testing.assert_allclose([*fit.coef, fit.intercept], [*w, b], atol=1e-7)
        assert fit.lasso_alpha == pytest.approx(alpha)


def test_sqrt_lasso_is_certified(awkward):
    for seed in range(120):
        X, y, rng = awkward(seed)
        A, z = X - X.mean(axis=0), y - y.mean()
        top = np.abs(A.T @ z).max() / (np.linalg.norm(z) or 1)
        alpha = max(top, 1e-3) * rng.choice([2, 0.7, 0.3, 0.1, 0.01])
        fit = sqrt_lasso(X, y, alpha, tol=1e-8)
        value = np.linalg.norm(y - X @ fit.coef - fit.intercept) + alpha * np.abs(fit.coef).sum()
        scale = max(np.linalg.norm(fit.dual), np.abs(A.T @ fit.dual).max() / alpha) or 1
        assert value - z @ fit.dual / scale <= 2e-8 * value


def test_constrained_lasso_follows_the_exact_path(awkward):
    for seed in range(120):
        X, y, rng = awkward(seed)
        path = exact_path(X, y)
        radius = path.l1_norms[-1] * rng.choice([0, 0.1, 0.5, 0.9, 1.05, 100])
        fit, (w, b) = constrained_lasso(X, y, radius), path.solution_at(path.alpha_at(radius))
        assert np.abs(fit.coef).sum() <= radius * (1 + 1e-14)
        assert np.sum((y - X @ fit.coef - fit.intercept) ** 2) == pytest.approx(
            np.sum((y - X @ w - b) ** 2), rel=1e-6, abs=1e-12
        )


def test_sqrt_lasso_with_a_zero_residual_is_basis_pursuit(gaussian):
    X, y = gaussian
    fit = sqrt_lasso(X, y, 0.01, fit_intercept=False, tol=1e-9)
    pursuit = linprog(np.ones(100), A_eq=np.hstack([X, -X]), b_eq=y)
    np.testing.assert_allclose(fit.coef, pursuit.x[:50] - pursuit.x[50:], atol=1e-8)


@pytest.mark.parametrize("columns", [10, 50])
def test_sqrt_lasso_without_a_penalty_is_least_squares(gaussian, columns):
    X, y = gaussian[0][:, :columns], gaussian[1]
    fit = sqrt_lasso(X, y, 0, fit_intercept=False)
    np.testing.assert_allclose(X @ fit.coef, X @ np.linalg.lstsq(X, y)[0], atol=1e-9)


def test_neighborhoods_are_lassos(gaussian, layout):
    X = gaussian[0][:, :20].copy()
    X[:, 3] = 1
    alphas = np.linspace(0.02, 0.2, 20)
    coefs = neighborhood_lassos(layout(X), alphas, tol=1e-10).toarray()
    for j in range(20):
        alone = lasso_path(np.delete(X, j, 1), X[:, j], alphas=alphas[[j]], tol=1e-10).coefs[0]
        np.testing.assert_allclose(coefs[j], np.insert(alone, j, 0), atol=1e-8)
