from typing import Any

import numpy as np

from benchmark_lasso.estimators.dantzig import DantzigSelector
from benchmark_lasso.estimators.tuning import universal_alpha
from benchmark_lasso.recovery.solver import RecoverySolver
from benchmark_lasso.solve.columns import Columns


class Solver(RecoverySolver):
    """The Dantzig selector at the universal penalty, sigma sqrt(2 n log p)."""

    name = "dantzig-universal"
    parameters = {"noise": ["estimated", "known sigma"]}

    def select(self, X: Any, y: np.ndarray) -> Any:
        alpha = universal_alpha(Columns(X, self.fit_intercept), self.sigma(X, y))
        return DantzigSelector(alpha, fit_intercept=self.fit_intercept).fit(X, y)
