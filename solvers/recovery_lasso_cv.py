from typing import Any

import numpy as np

from benchmark_lasso.estimators.tuning import cross_validated_lasso
from benchmark_lasso.recovery.solver import RecoverySolver


class Solver(RecoverySolver):
    """The lasso, tuned for prediction by cross-validation."""

    name = "lasso-cv"

    def select(self, X: Any, y: np.ndarray) -> Any:
        return cross_validated_lasso(X, y, self.fit_intercept)
