from typing import Any

import numpy as np

from benchmark_lasso.recovery.pursuit import CrossValidatedPursuit
from benchmark_lasso.recovery.solver import RecoverySolver


class Solver(RecoverySolver):
    """scikit-learn's orthogonal matching pursuit, with a cross-validated number of steps."""

    name = "omp-cv"
    dense_only = True

    def select(self, X: Any, y: np.ndarray) -> Any:
        return CrossValidatedPursuit(fit_intercept=self.fit_intercept).fit(X, y)
