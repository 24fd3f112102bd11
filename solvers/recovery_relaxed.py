from typing import Any

import numpy as np

from benchmark_lasso.estimators.relaxed import RelaxedLasso
from benchmark_lasso.recovery.solver import RecoverySolver


class Solver(RecoverySolver):
    """The relaxed lasso, with both of its parameters cross-validated."""

    name = "relaxed-lasso"

    def select(self, X: Any, y: np.ndarray) -> Any:
        return RelaxedLasso(fit_intercept=self.fit_intercept).fit(X, y)
