"""Which columns a split tests, the strongest first."""

from typing import Any

import numpy as np
from scipy import special
from sklearn.base import clone

from benchmark_lasso.estimators.selection import fitted_effects
from benchmark_lasso.solve.columns import Columns
from benchmark_lasso.solve.lasso import lasso_path

# The penalty lets about this many columns of pure noise over the threshold. A missed variable can
# invalidate the tests, whereas a spare one costs only a little power.
NOISE_COLUMNS = 20
LEAST_QUANTILE = 0.5
SETTLED, MOST_STEPS = 0.9, 20
# Far past what the tests need, so that the zeros do not depend on X's layout or units.
TOLERANCE = 1e-9


def generous_lasso(
    X: Any, y: np.ndarray, keep: np.ndarray, most: int, fit_intercept: bool
) -> np.ndarray:
    """The scaled lasso (Sun and Zhang, 2012) on standardised columns, at a low penalty.

    The penalty follows the residual down, until that settles or `most` columns are in. It takes
    a few solves, where cross-validation takes hundreds.
    """
    columns = Columns(X, fit_intercept)
    n, p = X.shape
    weights = np.where(columns.norms > 0, columns.norms, np.inf)
    weights[keep] = 0.0
    quantile = max(-special.ndtri(min(NOISE_COLUMNS / (2 * p), 0.5)), LEAST_QUANTILE)
    coef = np.zeros(p)
    noise = float(np.linalg.norm(y - y.mean() * fit_intercept))
    rounding = 1e-14 * float(np.linalg.norm(y))
    for _ in range(MOST_STEPS):
        if noise <= rounding:
            break
        alpha = quantile * noise / n**1.5
        settings: dict[str, Any] = dict(fit_intercept=fit_intercept, weights=weights, tol=TOLERANCE)
        path = lasso_path(columns.X, y, alphas=[alpha], coef_init=coef, **settings)
        coef = path.coefs[0]
        support = np.flatnonzero(coef)
        residual = y - columns.X[:, support] @ coef[support] - path.intercepts[0]
        previous, noise = noise, float(np.linalg.norm(residual))
        if noise > SETTLED * previous or len(support) >= most:
            break
    return _ranked(np.abs(coef) * columns.norms)


def chosen_by(selector: Any, X: Any, y: np.ndarray, fit_intercept: bool) -> np.ndarray:
    """The choice of an estimator with `coef_` or `get_support`, or of a pipeline ending in one."""
    return _ranked(fitted_effects(clone(selector).fit(X, y), X, fit_intercept))


def _ranked(effects: np.ndarray) -> np.ndarray:
    support = np.flatnonzero(effects)
    return support[np.argsort(-effects[support], kind="stable")]
