from typing import Any

import numpy as np
from sklearn.linear_model import lars_path

from benchmark_lasso.baselines.centring import Rescaled
from benchmark_lasso.plugin.solver import CriterionSolver


class Solver(CriterionSolver):
    """scikit-learn's LassoLars: the exact path, followed for a growing number of steps."""

    name = "lars"
    requirements = ["scikit-learn"]
    criteria = ("lasso", "lasso_path", "constrained_lasso")
    sampling_strategy = "iteration"
    dense_only = True

    def get_next(self, n_steps: int) -> int:
        # It stops by itself at a penalty, but not at a radius: there the steps must be fine.
        growth = 1.15 if self.criterion == "constrained_lasso" else 8
        return max(n_steps + 1, int(growth * n_steps))

    def solve_lasso(self, n_steps: int) -> Any:
        data, _, coef = self._follow(self.lmbd, n_steps, return_path=False)
        return data.with_intercept(coef)

    def solve_lasso_path(self, n_steps: int) -> Any:
        data, knots, path = self._follow(self.lmbds[-1], n_steps)
        return data.with_intercept(_interpolate(-data.penalties(self.lmbds)[0], -knots, path))

    def solve_constrained_lasso(self, n_steps: int) -> Any:
        data, _, path = self._follow(0.0, n_steps)
        norms = np.abs(path).sum(axis=0)
        return data.with_intercept(
            _interpolate(np.array([data.radius(self.radius)]), norms, path)[0]
        )

    def _follow(self, lmbd: float, n_steps: int, return_path: bool = True) -> Any:
        data = Rescaled(self.dense_X(), self.y, self.fit_intercept)
        lmbd, (n_samples, n_features) = data.penalties(lmbd)[0], data.X.shape
        # It stops within an absolute 1.2e-7 of alpha, so y is scaled to make that negligible.
        unit = (lmbd or 1.0) / (1e6 * n_samples)
        alphas, _, path = lars_path(
            data.X,
            data.y / unit,
            Gram="auto" if n_samples > n_features else None,
            alpha_min=lmbd / unit / n_samples,
            method="lasso",
            max_iter=n_steps,
            copy_X=data.X is self.X,
            return_path=return_path,
        )
        path *= unit
        return data, alphas * unit * n_samples, path


def _interpolate(points: np.ndarray, knots: np.ndarray, path: np.ndarray) -> np.ndarray:
    coefs = np.zeros((len(points), len(path)))
    for feature in np.flatnonzero(path.any(axis=1)):
        coefs[:, feature] = np.interp(points, knots, path[feature])
    return coefs
