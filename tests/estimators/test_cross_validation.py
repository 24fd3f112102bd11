"""Held-out errors against one plain fit a fold, where the folds' sums could lose digits."""

import numpy as np
import pytest
from sklearn.model_selection import KFold, LeaveOneOut, TimeSeriesSplit

from benchmark_lasso import LassoCV, lasso_path

pytestmark = pytest.mark.filterwarnings("error")


def outlier(X, y):
    X[3, 0] = 1e10


def large_offsets(X, y):
    X += 1e6
    y += 1e6


def constant_in_training(X, y):
    X[:, 1] = 0.1
    X[:5, 1] = 7


def dependent_columns(X, y):
    X[:, 1] = X[:, 0]
    X[:, 4] = X[:, 2] - X[:, 3]


def exact_fit(X, y):
    y[:] = X[:, 0] - 2 * X[:, 5]


def constant_target_in_training(X, y):
    y[5:] = 0.3


@pytest.mark.parametrize("cv", [KFold(2), KFold(7), LeaveOneOut(), TimeSeriesSplit(3)], ids=str)
@pytest.mark.parametrize(
    "spoil",
    [
        outlier,
        large_offsets,
        constant_in_training,
        dependent_columns,
        exact_fit,
        constant_target_in_training,
    ],
)
def test_errors_match_separate_fits(spoil, cv):
    rng = np.random.default_rng(0)
    X = rng.standard_normal((60, 8))
    y = X[:, :4] @ [2, -1, 1, 0.5] + rng.standard_normal(60)
    spoil(X, y)
    alphas = [0.5, 0.1, 0.01]
    model = LassoCV(alphas=alphas, cv=cv).fit(X, y)
    for errors, (train, test) in zip(model.mse_path_.T, cv.split(X), strict=True):
        path = lasso_path(X[train], y[train], alphas=alphas)
        residuals = X[test] @ path.coefs.T + path.intercepts - y[test, None]
        np.testing.assert_allclose(errors, np.mean(residuals**2, axis=0), rtol=1e-5, atol=1e-9)
    refit = lasso_path(X, y, alphas=[model.alpha_])
    np.testing.assert_allclose(model.predict(X), X @ refit.coefs[0] + refit.intercepts, atol=1e-4)


def test_no_folds_is_an_error():
    with pytest.raises(ValueError, match="no folds"):
        LassoCV(cv=[]).fit(np.eye(4), np.arange(4.0))
