from typing import Any

import numpy as np
from celer import celer_path

from benchmark_lasso.baselines.centring import Centred
from benchmark_lasso.plugin.solver import WORKING_SET_BUDGET, PathSolver


class Solver(PathSolver):
    """Working sets with dual extrapolation (Massias, Gramfort and Salmon 2018)."""

    name = "celer"
    requirements = ["pip::celer"]
    criteria = ("lasso", "lasso_path", "elastic_net")

    def cannot_solve(self, **problem: Any) -> str | None:
        return "needs a positive penalty" if problem.get("lmbd") == 0 else None

    def path(self, alphas: np.ndarray, tol: float) -> Any:
        data = Centred(self.X, self.y, self.fit_intercept)
        coefs = celer_path(
            data.X,
            data.y,
            "lasso",
            alphas=alphas,
            l1_ratio=self.l1_ratio,
            tol=tol,
            prune=1,
            **WORKING_SET_BUDGET,
            **data.offsets(),
        )[1]
        return data.with_intercept(coefs.T)
