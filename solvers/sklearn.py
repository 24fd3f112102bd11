from functools import partial
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.linear_model import enet_path

from benchmark_lasso.baselines.centring import Centred
from benchmark_lasso.plugin.solver import PathSolver

MAX_EPOCHS = 200_000
# The Gram matrix costs about one epoch for each this many columns.
COLUMNS_PER_EPOCH = 32
# Hardly a fit needs fewer.
FEW_EPOCHS = 10


class Solver(PathSolver):
    """scikit-learn's coordinate descent, on the Gram matrix where that pays."""

    name = "sklearn"
    requirements = ["scikit-learn"]
    criteria = ("lasso", "lasso_path", "elastic_net")

    def path(self, alphas: np.ndarray, tol: float) -> Any:
        data = Centred(self.X, self.y, self.fit_intercept)
        X, y = data.X, data.y
        options = dict(l1_ratio=self.l1_ratio, tol=tol, copy_X=False, check_input=False)
        descend = partial(enet_path, X, y, alphas=alphas, **options, **data.offsets())
        if sparse.issparse(X) or X.shape[0] <= X.shape[1]:
            return data.with_intercept(descend(precompute=False, max_iter=MAX_EPOCHS)[1].T)
        start, gram_epochs = None, X.shape[1] // COLUMNS_PER_EPOCH
        if len(alphas) == 1 and gram_epochs >= FEW_EPOCHS:
            # An easy fit ends before it has cost as much as the Gram matrix would.
            _, coefs, _, epochs = descend(
                precompute=False, max_iter=gram_epochs, return_n_iter=True
            )
            if epochs[0] < gram_epochs:
                return data.with_intercept(coefs.T)
            start = coefs[:, 0]
        coefs = descend(precompute=data.gram(), Xy=X.T @ y, coef_init=start, max_iter=MAX_EPOCHS)[1]
        return data.with_intercept(coefs.T)
