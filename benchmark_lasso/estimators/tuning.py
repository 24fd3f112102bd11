"""Choose a penalty from the data: by cross-validation along a path, or by a theory rule.

Every choice follows the units of y, so the variables selected do not depend on them.
"""

from collections.abc import Callable
from numbers import Integral
from typing import Any

import numpy as np
from scipy import stats
from sklearn.linear_model import RidgeCV
from sklearn.model_selection import KFold, check_cv
from sklearn.utils.extmath import safe_sparse_dot

from benchmark_lasso.estimators.lasso_cv import LassoCV
from benchmark_lasso.solve.columns import Columns

# Selection reads the zeros of a solution, so fits are solved far past what prediction needs.
TOLERANCE = 1e-9
GRID_SIZE = 60
GRID_DEPTH = 1e-3
SHALLOW_SIZE, PAST_THE_BEST = 38, 7  # in points of that grid
# Candidates that differ by rounding alone are tied.
ROUNDING = 1e-9
MAX_RIDGE_SIDE = 5_000

# Fits every candidate to (X, y); returns their coefficients, one row each, and intercepts.
Candidates = Callable[[Any, np.ndarray], tuple[Any, np.ndarray]]


def folds(cv: Any = 5) -> Any:
    """A splitter. A count gives shuffled folds, as tables are often sorted, with a fixed seed."""
    return KFold(cv, shuffle=True, random_state=0) if isinstance(cv, Integral) else check_cv(cv)


def best_candidate(X: Any, y: np.ndarray, candidates: Candidates, cv: Any = 5) -> int:
    """The candidate with the least cross-validated squared error; the first, among ties."""
    errors = np.zeros(1)
    for train, test in folds(cv).split(X, y):
        coefs, intercepts = candidates(X[train], y[train])
        predictions = safe_sparse_dot(X[test], coefs.T, dense_output=True) + intercepts
        errors = errors + ((y[test, None] - predictions) ** 2).sum(axis=0)
    return int(np.argmax(errors <= errors.min() * (1 + ROUNDING)))


def alpha_grid(
    X: Any, y: np.ndarray, fit_intercept: bool, weights: Any = 1.0, depth: float = GRID_DEPTH
) -> np.ndarray:
    """Penalties from just above the one that selects nothing down to `depth` times that."""
    products = Columns(X, fit_intercept).dot(y)
    alpha_max = np.max(np.abs(products) / weights) / len(y)
    if alpha_max == 0:
        return np.ones(1)
    return alpha_max * (1 + ROUNDING) * np.geomspace(1, depth, GRID_SIZE)


def cross_validated_lasso(X: Any, y: np.ndarray, fit_intercept: bool, cv: Any = 5) -> LassoCV:
    """The lasso tuned for prediction.

    The smallest penalties cost the most by far, so they are tried only if the error has not
    clearly turned upwards before them.
    """
    alphas, splits = alpha_grid(X, y, fit_intercept), list(folds(cv).split(X, y))
    model = LassoCV(alphas=alphas[:SHALLOW_SIZE], cv=splits, fit_intercept=fit_intercept)
    model.set_params(tol=TOLERANCE).fit(X, y)
    if np.count_nonzero(model.alphas_ < model.alpha_) < PAST_THE_BEST:
        model.set_params(alphas=alphas).fit(X, y)
    return model


def cross_validated_ridge(X: Any, y: np.ndarray, fit_intercept: bool) -> RidgeCV:
    """Ridge regression tuned by leave-one-out, which costs one decomposition of X."""
    if reason := ridge_refusal(X):
        raise ValueError(reason)
    scale = np.mean(Columns(X, fit_intercept).norms ** 2) or 1.0
    penalties = scale * np.geomspace(1e-4, 1e3, 29)
    return fit_ridge(RidgeCV(penalties, fit_intercept=fit_intercept), X, y)


def fit_ridge(model: Any, X: Any, y: np.ndarray) -> Any:
    """Fit a scikit-learn ridge model, whose own centring of sparse X cancels on large means."""
    columns = Columns(X, model.fit_intercept)
    shifted, remaining_means = columns.block(slice(None))
    model.fit(shifted, y)
    model.intercept_ -= (columns.means - remaining_means) @ model.coef_
    return model


def ridge_refusal(X: Any) -> str | None:
    """Why ridge cannot be tuned on X, if it cannot."""
    if min(X.shape) <= MAX_RIDGE_SIDE:
        return None
    return f"Tuning ridge is limited to X with at most {MAX_RIDGE_SIDE:,} rows or columns."


def estimate_noise(X: Any, y: np.ndarray, fit_intercept: bool, cv: Any = 5) -> float:
    """The noise level, from the cross-validated lasso's residual and degrees of freedom."""
    lasso = cross_validated_lasso(X, y, fit_intercept, cv)
    freedom = max(len(y) - int(np.count_nonzero(lasso.coef_)) - fit_intercept, 1)
    return float(np.linalg.norm(y - lasso.predict(X)) / np.sqrt(freedom))


def universal_alpha(columns: Columns, sigma: float) -> float:
    """The penalty that pure noise rarely exceeds: lambda = sigma ||x_j|| sqrt(2 log p)."""
    level = np.sqrt(2 * np.log(max(columns.n_features, 2)))
    return float(sigma * columns.norms.max() * level / columns.n_samples)


def pivotal_alpha(columns: Columns, level: float = 0.05, margin: float = 1.1) -> float:
    """The square-root lasso's penalty, which needs no noise level (Belloni and others, 2011)."""
    quantile = stats.norm.isf(level / (2 * columns.n_features))
    return float(margin * quantile * columns.norms.max() / np.sqrt(columns.n_samples))


def graph_alpha(n_samples: int, n_features: int, level: float = 0.05) -> float:
    """On standardised columns, joins independent variables with probability at most `level`."""
    return float(stats.norm.isf(level / (2 * n_features**2)) / np.sqrt(n_samples))
