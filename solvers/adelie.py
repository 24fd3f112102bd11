from typing import Any

import adelie
import numpy as np
from scipy import sparse

from benchmark_lasso.plugin.solver import PathSolver
from benchmark_lasso.plugin.threads import thread_count


class Solver(PathSolver):
    """Coordinate descent with pivot screening (Yang and Hastie 2024)."""

    name = "adelie"
    requirements = ["pip::adelie"]

    def cannot_solve(self, **problem: Any) -> str | None:
        return "fails on a constant y" if np.ptp(problem["y"]) == 0 else None

    def path(self, alphas: np.ndarray, tol: float) -> Any:
        wrap = adelie.matrix.sparse if sparse.issparse(self.X) else adelie.matrix.dense
        state = adelie.grpnet(
            wrap(self.X, method="naive", n_threads=thread_count()),
            adelie.glm.gaussian(self.y),
            lmda_path=alphas,
            intercept=self.fit_intercept,
            tol=tol,
            early_exit=False,
            max_iters=10**6,
            progress_bar=False,
            n_threads=thread_count(),
        )
        return self.completed(state.betas, state.intercepts, len(alphas))
