from typing import Any

import numpy as np

from benchmark_lasso.estimators.adaptive import AdaptiveLasso
from benchmark_lasso.estimators.tuning import ridge_refusal
from benchmark_lasso.recovery.solver import RecoverySolver


class Solver(RecoverySolver):
    """The cross-validated adaptive lasso."""

    name = "adaptive-lasso"
    parameters = {"first_stage": ["lasso", "ridge", "marginal"]}

    first_stage: str

    def cannot_solve(self, **problem: Any) -> str | None:
        return ridge_refusal(problem["X"]) if self.first_stage == "ridge" else None

    def select(self, X: Any, y: np.ndarray) -> Any:
        model = AdaptiveLasso(first_stage=self.first_stage, fit_intercept=self.fit_intercept)
        return model.fit(X, y)
