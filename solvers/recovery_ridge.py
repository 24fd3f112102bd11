from typing import Any

import numpy as np

from benchmark_lasso.estimators.tuning import cross_validated_ridge, ridge_refusal
from benchmark_lasso.recovery.solver import RecoverySolver


class Solver(RecoverySolver):
    """The dense baseline: scikit-learn's ridge, tuned by leave-one-out. It keeps every column."""

    name = "ridge-cv"

    def cannot_solve(self, **problem: Any) -> str | None:
        return ridge_refusal(problem["X"])

    def select(self, X: Any, y: np.ndarray) -> Any:
        return cross_validated_ridge(X, y, self.fit_intercept)
