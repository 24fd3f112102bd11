from typing import Any

import numpy as np
from glmnet import GaussNet
from glmnet.paths.fastnet import FastNetControl

from benchmark_lasso.plugin.solver import PathSolver


class Solver(PathSolver):
    """The C++ core of R's glmnet (Friedman, Hastie and Tibshirani 2010), through glmstar."""

    name = "glmnet"
    requirements = ["pip::glmstar"]

    def cannot_solve(self, **problem: Any) -> str | None:
        return "refuses a constant y" if np.ptp(problem["y"]) == 0 else None

    def path(self, alphas: np.ndarray, tol: float) -> Any:
        # By default glmnet ends a path early, once the deviance hardly moves.
        control = FastNetControl(thresh=tol, maxit=10**6, fdev=0.0, devmax=1.0)
        model = GaussNet(
            lambda_values=alphas,
            standardize=False,
            fit_intercept=self.fit_intercept,
            control=control,
        ).fit(self.X, self.y)
        return self.completed(model.coefs_, model.intercepts_, len(alphas))
