from typing import Any

import numpy as np
from scipy import sparse
from sklearn.linear_model import enet_path

from benchmark_lasso.baselines.centring import Centred
from benchmark_lasso.plugin.solver import PathSolver


class Solver(PathSolver):
    """scikit-learn's coordinate descent, on the Gram matrix when X is dense and tall."""

    name = "sklearn"
    requirements = ["scikit-learn"]
    criteria = ("lasso", "lasso_path", "elastic_net")

    def path(self, alphas: np.ndarray, tol: float) -> Any:
        data = Centred(self.X, self.y, self.fit_intercept)
        X, y = data.X, data.y
        use_gram = not sparse.issparse(X) and X.shape[0] > X.shape[1]
        gram = {"precompute": X.T @ X, "Xy": X.T @ y} if use_gram else {"precompute": False}
        coefs = enet_path(
            X,
            y,
            alphas=alphas,
            l1_ratio=self.l1_ratio,
            tol=tol,
            max_iter=200_000,
            copy_X=False,
            check_input=False,
            **gram,
            **data.offsets(),
        )[1]
        return data.with_intercept(coefs.T)
