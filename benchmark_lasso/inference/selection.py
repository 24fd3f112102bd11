"""Which columns enter a test's model, the strongest first."""

from typing import Any

import numpy as np
from scipy import special
from sklearn.base import clone

from benchmark_lasso.estimators.selection import fitted_effects
from benchmark_lasso.solve.columns import Columns
from benchmark_lasso.solve.lasso import MAX_ITER, make_solver, solve_grid
from benchmark_lasso.solve.problem import make_design

# A missed variable can invalidate the tests, whereas a spare one costs only a little power.
NOISE_COLUMNS = 20
LEAST_QUANTILE = 0.5
MOST_STEPS = 20
# A rare word has thousands of predictors by chance, and they cost their cube.
MOST_PREDICTORS = 200
# Far past what the tests need, so that the zeros do not depend on X's layout or units.
TOLERANCE = 1e-9


def generous_lasso(
    X: Any,
    y: np.ndarray,
    weights: np.ndarray,
    most: int,
    fit_intercept: bool,
    *,
    rows: np.ndarray | None = None,
    noise_columns: float = NOISE_COLUMNS,
    settled: float = 0.9,
) -> np.ndarray:
    """The scaled lasso (Sun and Zhang, 2012) on standardised columns, at a low penalty.

    `weights` are as in `Lasso`, and `rows` is a mask. The penalty lets about `noise_columns` in by
    chance. It follows the residual down, until a step leaves the share `settled` of that or `most`
    columns are in. This takes a few solves, where cross-validation takes hundreds.
    """
    seen = y if rows is None else y[rows]
    quantile = max(-special.ndtri(min(noise_columns / (2 * X.shape[1]), 0.5)), LEAST_QUANTILE)
    noise = float(np.sqrt(np.mean((seen - seen.mean() * fit_intercept) ** 2)))
    rounding = 1e-14 * float(np.sqrt(np.mean(seen**2)))
    design = make_design(X, y, fit_intercept, rows, standardize=True)
    solver, effects = make_solver(design, weights, False, 1.0, MAX_ITER), np.zeros(X.shape[1])
    for _ in range(MOST_STEPS):
        if noise <= rounding:
            break
        path = solve_grid(solver, np.array([quantile * noise / np.sqrt(len(seen))]), TOLERANCE)
        effects, support = np.abs(path.coefs[0]) * path.scales, np.flatnonzero(path.coefs[0])
        residual = y - X[:, support] @ path.coefs[0, support] - path.intercepts[0]
        previous, noise = noise, float(np.sqrt(np.average(residual**2, weights=rows)))
        if noise > settled * previous or len(support) >= most:
            break
    return _ranked(effects)[:most]


def predictors_of(columns: Columns, column: int, most: int) -> np.ndarray:
    """The other columns that predict this one. All the rows serve, so the lasso can go deeper."""
    weights, target = np.ones(columns.n_features), columns.dense([column])[:, 0]
    weights[column], most = np.inf, min(most, MOST_PREDICTORS)
    spare = float(np.clip(columns.n_samples / 3.5, NOISE_COLUMNS, 3 * NOISE_COLUMNS))
    return generous_lasso(
        columns.X, target, weights, most, columns.center, noise_columns=spare, settled=0.97
    )


def chosen_by(selector: Any, X: Any, y: np.ndarray, fit_intercept: bool) -> np.ndarray:
    """The choice of an estimator with `coef_` or `get_support`, or of a pipeline ending in one."""
    return _ranked(fitted_effects(clone(selector).fit(X, y), X, fit_intercept))


def _ranked(effects: np.ndarray) -> np.ndarray:
    support = np.flatnonzero(effects)
    return support[np.argsort(-effects[support], kind="stable")]
