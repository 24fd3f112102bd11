from typing import Any

import numpy as np
from sklearn.linear_model import orthogonal_mp

from benchmark_lasso.baselines.centring import Centred
from benchmark_lasso.plugin.solver import CriterionSolver
from benchmark_lasso.plugin.stopping import CertifiedStop


class Solver(CriterionSolver):
    """Orthogonal matching pursuit. No lasso solver: it levels off above the optimum."""

    name = "omp"
    requirements = ["scikit-learn"]
    sampling_strategy = "iteration"
    stopping_criterion = CertifiedStop(patience=3, grace=3)
    dense_only = True

    def solve_lasso(self, n_steps: int) -> Any:
        data = Centred(self.dense_X(), self.y, self.fit_intercept)
        norms = data.norms()
        coef = np.zeros(len(norms))
        if n_steps == 0 or not (norms.any() and data.y.any()):
            return data.with_intercept(coef)
        # scikit-learn assumes columns of unit norm, and has absolute thresholds on y.
        norms[norms == 0] = 1.0
        unit, n_steps = np.linalg.norm(data.y), min(n_steps, *data.X.shape)
        path = orthogonal_mp(
            data.X / norms, data.y / unit, n_nonzero_coefs=n_steps, copy_X=False, return_path=True
        ).reshape(len(norms), -1)
        # Late steps overfit, so it answers with the step whose lasso objective is lowest.
        used = np.flatnonzero(path.any(axis=1))
        steps = np.c_[np.zeros(len(used)), path[used] * unit / norms[used, None]]
        residuals = data.y[:, None] - data.X[:, used] @ steps
        values = 0.5 * (residuals**2).sum(axis=0) + self.lmbd * np.abs(steps).sum(axis=0)
        coef[used] = steps[:, values.argmin()]
        return data.with_intercept(coef)
