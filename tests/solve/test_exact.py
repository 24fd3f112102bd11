import warnings

import matplotlib.figure
import numpy as np
import pytest
from scipy import sparse
from sklearn.datasets import load_diabetes

from benchmark_lasso import exact_path, lasso_path, plot_path
from benchmark_lasso.data.adversarial import load_adversarial

pytestmark = pytest.mark.filterwarnings("error")


def test_diabetes_path_of_efron_et_al():
    path = exact_path(*load_diabetes(return_X_y=True))
    entry = (path.coefs != 0).argmax(axis=0).argsort() + 1
    assert entry.tolist() == [3, 9, 4, 7, 2, 10, 5, 8, 6, 1]
    assert len(path.alphas) - 1 == 12
    assert path.l1_norms[-1] == pytest.approx(3460.0, abs=0.05)
    at_1000, _ = path.solution_at(path.alpha_at(1000))
    assert (np.flatnonzero(at_1000) + 1).tolist() == [3, 4, 7, 9]
    assert path.radius_at(0.01 * path.alphas[0]) == pytest.approx(2060.015656)


def assert_optimal_along(X, y, path):
    X, y = X - X.mean(axis=0), y - y.mean()
    assert (np.diff(path.alphas) < 0).all()
    for alpha in np.r_[path.alphas, (path.alphas[1:] + path.alphas[:-1]) / 2]:
        w, _ = path.solution_at(alpha)
        pull, slack = X.T @ (y - X @ w) / len(y), 1e-9 * path.alphas[0] + 1e-14
        assert np.abs(pull).max() <= alpha + slack
        support = np.abs(w) > 1e-10 * np.abs(w).max()
        np.testing.assert_allclose(pull[support], alpha * np.sign(w[support]), atol=slack)


def test_every_knot_and_midpoint_is_optimal(awkward, layout):
    for seed in range(60):
        X, y, _ = awkward(seed, largest=40)
        assert_optimal_along(X, y, exact_path(layout(X), y))


def test_wide_design_with_duplicates(layout):
    rng = np.random.default_rng(0)
    X = rng.standard_normal((40, 1500)) + rng.standard_normal((40, 1))
    X, y = np.hstack([X, -X]), rng.standard_normal(40)
    assert_optimal_along(X, y, exact_path(layout(X), y))


def test_ties_enter_at_one_knot():
    path = exact_path(np.eye(3), np.ones(3), fit_intercept=False)
    np.testing.assert_allclose(path.alphas, [1 / 3, 0])
    np.testing.assert_allclose(path.solution_at(0.1 / 3)[0], 0.9)


@pytest.mark.parametrize(("design", "p"), [("mairal_yu", 6), ("mairal_yu_8", 8)])
def test_worst_case_path_of_mairal_and_yu(design, p):
    X, y = load_adversarial(design)
    knots = slice(1, None, 3 ** (p - 3))
    with warnings.catch_warnings(action="ignore"):  # the last knots, at 1e-12, defy a certificate
        path = exact_path(X, y)
        fits = lasso_path(X, y, alphas=path.alphas[knots], tol=1e-10)
    assert len(path.alphas) == (3**p + 1) // 2
    np.testing.assert_allclose(fits.objectives, path.objectives[knots], rtol=1e-8)


def test_stops_at_alpha_min(gaussian):
    path = exact_path(*gaussian, alpha_min=0.05)
    fit = lasso_path(*gaussian, alphas=[0.05], tol=1e-12)
    np.testing.assert_allclose(path.coefs[-1], fit.coefs[0], atol=1e-9)
    assert path.intercepts[-1] == pytest.approx(fit.intercepts[0])
    with pytest.raises(ValueError, match="where this path ends"):
        path.radius_at(0.01)
    with pytest.raises(ValueError, match="where this path ends"):
        path.alpha_at(1e6)


def test_nothing_to_fit(gaussian):
    path = exact_path(gaussian[0], np.ones(30))
    assert path.alphas.tolist() == [0] and not path.coefs.any() and path.intercepts[0] == 1


def test_a_path_too_large_to_hold_is_refused():
    with pytest.raises(ValueError, match="raise alpha_min"):
        exact_path(sparse.eye_array(50_000, format="csc"), np.arange(50_000.0))


@pytest.mark.parametrize("against", ["alpha", "radius"])
def test_plot_has_a_line_for_each_feature(against):
    path = exact_path(*load_diabetes(return_X_y=True))
    ax = plot_path(path, against, list("abcdefghi$"), matplotlib.figure.Figure().subplots())
    assert len(ax.lines) == 10
    ends = path.alphas[0] if against == "alpha" else path.l1_norms[-1]
    assert ax.lines[0].get_xdata()[-1] == ends
