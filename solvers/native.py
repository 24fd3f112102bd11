from typing import Any

import numpy as np

import benchmark_lasso
from benchmark_lasso.plugin.solver import PathSolver
lazy from benchmark_lasso.solve.reductions import constrained_lasso, sqrt_lasso


class Solver(PathSolver):
    """This package's working-set solvers, through their public functions."""

    name = "native"
    criteria = ("lasso", "dantzig", "lasso_path", "elastic_net", "sqrt_lasso", "constrained_lasso")

    def path(self, alphas: np.ndarray, tol: float) -> Any:
        path = benchmark_lasso.lasso_path(
            self.X, self.y, alphas=alphas, l1_ratio=self.l1_ratio, **self._options(tol)
        )
        return path.coefs, path.intercepts

    def solve_dantzig(self, tol: float) -> Any:
        alphas = np.array([self.lmbd / len(self.y)])
        path = benchmark_lasso.dantzig_path(self.X, self.y, alphas=alphas, **self._options(tol))
        return path.coefs[0], path.intercepts[0], path.duals[0]

    def solve_sqrt_lasso(self, tol: float) -> Any:
        fit = sqrt_lasso(self.X, self.y, self.lmbd, **self._options(tol))
        return fit.coef, fit.intercept

    def solve_constrained_lasso(self, tol: float) -> Any:
        fit = constrained_lasso(self.X, self.y, self.radius, **self._options(tol))
        return fit.coef, fit.intercept

    def _options(self, tol: float) -> dict[str, Any]:
        return {"fit_intercept": self.fit_intercept, "tol": tol}
