from typing import Any

import numpy as np

from benchmark_lasso.estimators.reductions import SqrtLasso
from benchmark_lasso.estimators.tuning import TOLERANCE, pivotal_alpha
from benchmark_lasso.recovery.solver import RecoverySolver
from benchmark_lasso.solve.columns import Columns


class Solver(RecoverySolver):
    """The square-root lasso at its pivotal penalty, which needs no noise level."""

    name = "sqrt-lasso"

    def select(self, X: Any, y: np.ndarray) -> Any:
        alpha = pivotal_alpha(Columns(X, self.fit_intercept))
        return SqrtLasso(alpha, fit_intercept=self.fit_intercept, tol=TOLERANCE).fit(X, y)
