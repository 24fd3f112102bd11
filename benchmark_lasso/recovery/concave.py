"""skglm's concave penalties, MCP and SCAD, cross-validated along a warm-started path."""

from typing import Any, Self

import numpy as np
from skglm.datafits import Quadratic
from skglm.solvers import AndersonCD

from benchmark_lasso.estimators.base import LinearRegressor
from benchmark_lasso.estimators.tuning import tuning_grid
from benchmark_lasso.recovery.penalties import best_on_path
from benchmark_lasso.solve.columns import Columns

# On the gradient, with y and the columns standardised; and as a share of a smaller penalty.
TOLERANCE, SHARE_OF_PENALTY = 1e-5, 0.01


class CrossValidatedConcave(LinearRegressor):
    """`family` is a penalty class of skglm's that takes alpha and `gamma`.

    The problem has local minima, so the final fit too comes down the path from the empty model.
    """

    def __init__(self, family: Any, gamma: float, *, fit_intercept: bool = True) -> None:
        self.family = family
        self.gamma = gamma
        self.fit_intercept = fit_intercept

    def fit(self, X: Any, y: Any) -> Self:
        X, y = self._validate(X, y)
        alphas = tuning_grid(X, y, self.fit_intercept, standardize=True)
        self.coef_, self.intercept_ = best_on_path(X, y, alphas, self._path)
        return self

    def _path(self, X: Any, y: np.ndarray, alphas: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        columns, mean = Columns(X, self.fit_intercept), y.mean() * self.fit_intercept
        coefs, n = np.zeros((len(alphas), X.shape[1])), len(y)
        if scale := float(np.linalg.norm(y - mean) / np.sqrt(n)):
            # A coordinate's problem is convex only if its column is long enough, in each fold too.
            factors = np.sqrt(n) * columns.inverse_norms
            units = np.asfortranarray(columns.dense(slice(None)) * factors)
            self._descend(units, (y - mean) / scale, alphas / scale, coefs)
            coefs *= scale * factors
        return coefs, mean - coefs @ columns.means

    def _descend(self, X: np.ndarray, y: np.ndarray, alphas: np.ndarray, coefs: np.ndarray) -> None:
        """Fills `coefs`. The path ends once it has half as many variables as rows."""
        solver = AndersonCD(max_epochs=2000, fit_intercept=False)
        coef, fitted = np.zeros(X.shape[1]), np.zeros(len(y))
        for step, alpha in enumerate(alphas):
            if np.count_nonzero(coef) <= len(y) // 2:
                solver.tol = min(TOLERANCE, SHARE_OF_PENALTY * alpha)
                penalty = self.family(alpha, self.gamma)
                coef = solver.solve(X, y, Quadratic(), penalty, coef, fitted, run_checks=False)[0]
            coefs[step] = coef
