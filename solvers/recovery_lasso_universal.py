from typing import Any

import numpy as np

from benchmark_lasso.estimators.lasso import Lasso
from benchmark_lasso.estimators.tuning import TOLERANCE, universal_alpha
from benchmark_lasso.recovery.solver import RecoverySolver
from benchmark_lasso.solve.columns import Columns


class Solver(RecoverySolver):
    """The lasso at the universal penalty, sigma sqrt(2 n log p)."""

    name = "lasso-universal"
    parameters = {"noise": ["estimated", "known sigma"]}

    def select(self, X: Any, y: np.ndarray) -> Any:
        alpha = universal_alpha(Columns(X, self.fit_intercept), self.sigma(X, y))
        return Lasso(alpha, fit_intercept=self.fit_intercept, tol=TOLERANCE).fit(X, y)
