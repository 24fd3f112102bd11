from typing import Any

import numpy as np
from skglm.datafits import Quadratic
from skglm.experimental import SqrtLasso
from skglm.penalties import L1, L1_plus_L2
from skglm.solvers import AndersonCD, GramCD

from benchmark_lasso.baselines.centring import Centred
from benchmark_lasso.plugin.solver import WORKING_SET_BUDGET, PathSolver, too_large_to_densify

# skglm's tolerance is an absolute violation of optimality. At this many penalties it is loose.
LOOSE = 10
# GramCD is its solver for tall data. It forms X'X again at each penalty, so X must be narrow.
MAX_GRAM_FEATURES = {"lasso": 500, "elastic_net": 500, "lasso_path": 100}


class Solver(PathSolver):
    """Working sets with Anderson acceleration (Bertrand et al. 2022), compiled by numba."""

    name = "skglm"
    requirements = ["pip::skglm"]
    criteria = ("lasso", "lasso_path", "elastic_net", "sqrt_lasso")

    def cannot_solve(self, **problem: Any) -> str | None:
        return too_large_to_densify(problem["X"]) if problem["criterion"] == "sqrt_lasso" else None

    def path(self, alphas: np.ndarray, tol: float) -> Any:
        data = Centred(self.X, self.y, self.fit_intercept)
        # Centring beats skglm's own intercept, but it would fill in a sparse X.
        own_intercept = data.pending is not None
        n_samples, n_features = data.X.shape
        narrow = n_features < min(n_samples, MAX_GRAM_FEATURES[self.criterion])
        if narrow and not own_intercept:
            solver, datafit = GramCD(max_iter=200_000, fit_intercept=False), None
        else:
            solver = AndersonCD(fit_intercept=own_intercept, **WORKING_SET_BUDGET)
            datafit = Quadratic()
        coefs = np.zeros((len(alphas), n_features + own_intercept))
        coef, fit = coefs[0].copy(), np.zeros(n_samples)
        for row, alpha in zip(coefs, alphas, strict=True):
            solver.tol = tol * (LOOSE * alpha * self.l1_ratio or 1.0)
            penalty = L1(alpha) if self.l1_ratio == 1 else L1_plus_L2(alpha, self.l1_ratio)
            # Both `coef` and `fit` are updated in place, and start the next penalty.
            row[:] = solver.solve(data.X, data.y, datafit, penalty, coef, fit, run_checks=False)[0]
        if own_intercept:
            return coefs[:, :-1], coefs[:, -1] + data.y_mean
        return data.with_intercept(coefs)

    def solve_sqrt_lasso(self, tol: float) -> Any:
        data = Centred(self.dense_X(), self.y, self.fit_intercept)
        model = SqrtLasso(tol=tol * (LOOSE * self.lmbd or 1.0), fit_intercept=False)
        return data.with_intercept(model.path(data.X, data.y, alphas=[self.lmbd])[1][0])
