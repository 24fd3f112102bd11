"""Which columns a split tests, the strongest first."""

from typing import Any

import numpy as np
from scipy import special
from sklearn.base import clone
from sklearn.pipeline import Pipeline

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
    model = clone(selector).fit(X, y)
    origins = np.arange(X.shape[1])
    if isinstance(model, Pipeline):
        if len(model) > 1:
            origins, X = _origins(model[:-1], X), model[:-1].transform(X)
        model = model[-1]
    columns = Columns(X, fit_intercept)
    if hasattr(model, "get_support"):
        marginal = np.abs(columns.dot(y)) * columns.inverse_norms
        return origins[_ranked(marginal * model.get_support())]
    coef = np.asarray(getattr(model, "coef_", ()))
    if coef.shape != origins.shape:
        raise ValueError(
            "selector must have, once fitted, get_support or a coef_ with one entry per column."
        )
    return origins[_ranked(np.abs(coef) * columns.norms)]


def _origins(steps: Pipeline, X: Any) -> np.ndarray:
    """The column of X behind each column that the steps put out."""
    names = getattr(steps, "feature_names_in_", [f"x{j}" for j in range(X.shape[1])])
    places = {name: place for place, name in enumerate(names)}
    try:
        return np.array([places[name] for name in steps.get_feature_names_out(names)], np.intp)
    except (AttributeError, KeyError) as error:
        raise ValueError(
            "A pipeline's steps may only scale and select columns, and must keep their names in "
            f"get_feature_names_out, so that its choice can be traced to X: {error}"
        ) from error


def _ranked(effects: np.ndarray) -> np.ndarray:
    support = np.flatnonzero(effects)
    return support[np.argsort(-effects[support], kind="stable")]
