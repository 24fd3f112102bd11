"""Orthogonal matching pursuit with a cross-validated number of steps."""

import warnings
from typing import Any, Self

import numpy as np
from sklearn.linear_model import orthogonal_mp

from benchmark_lasso.estimators.base import LinearRegressor
from benchmark_lasso.estimators.tuning import best_candidate
from benchmark_lasso.solve.columns import Columns

MAX_STEPS = 500


class CrossValidatedPursuit(LinearRegressor):
    """scikit-learn's own cross-validated class cannot choose the empty model."""

    def __init__(self, *, fit_intercept: bool = True) -> None:
        self.fit_intercept = fit_intercept

    def fit(self, X: Any, y: Any) -> Self:
        X, y = self._validate(X, y)
        most = min(len(y) // 2, X.shape[1], MAX_STEPS)
        with warnings.catch_warnings():
            # A path that runs out of independent columns just ends there.
            warnings.filterwarnings("ignore", "Orthogonal matching pursuit ended prematurely")
            steps = best_candidate(X, y, lambda X, y: self._path(X, y, most))
            coefs, intercepts = self._path(X, y, steps)
        self.coef_, self.intercept_ = coefs[-1].copy(), float(intercepts[-1])
        return self

    def _path(self, X: Any, y: np.ndarray, steps: int) -> tuple[np.ndarray, np.ndarray]:
        """The models after 0, 1, ..., `steps` steps."""
        columns = Columns(X, self.fit_intercept)
        mean = y.mean() if self.fit_intercept else 0.0
        coefs = np.zeros((steps + 1, X.shape[1]))
        # The library assumes unit columns, and stops on an absolute threshold.
        if steps and (scale := np.linalg.norm(y - mean)):
            units = columns.dense(slice(None)) * columns.inverse_norms
            path = orthogonal_mp(units, (y - mean) / scale, n_nonzero_coefs=steps, return_path=True)
            path = path.reshape(X.shape[1], -1).T * (scale * columns.inverse_norms)
            coefs[1:] = path[np.minimum(np.arange(steps), len(path) - 1)]  # it may end early
        return coefs, mean - coefs @ columns.means
