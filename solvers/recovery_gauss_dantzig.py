from typing import Any

import numpy as np

from benchmark_lasso.estimators.gauss_dantzig import GaussDantzig
from benchmark_lasso.recovery.solver import RecoverySolver


class Solver(RecoverySolver):
    """The Dantzig selector at the universal penalty, thresholded and refitted."""

    name = "gauss-dantzig"
    parameters = {"noise": ["estimated", "known sigma"]}

    def select(self, X: Any, y: np.ndarray) -> Any:
        return GaussDantzig(sigma=self.sigma(X, y), fit_intercept=self.fit_intercept).fit(X, y)
