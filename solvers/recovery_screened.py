from typing import Any

import numpy as np

from benchmark_lasso.recovery.screened import ScreenedLasso
from benchmark_lasso.recovery.solver import RecoverySolver


class Solver(RecoverySolver):
    """Sure screening to n / log(n) columns, then the cross-validated lasso."""

    name = "screened-lasso"

    def select(self, X: Any, y: np.ndarray) -> Any:
        return ScreenedLasso(fit_intercept=self.fit_intercept).fit(X, y)
