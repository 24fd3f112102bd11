from typing import Any

from benchmark_lasso.plugin.bridge import BridgedSolver
from benchmark_lasso.plugin.environment import python_with

MAX_FEATURES = 3000


class Solver(BridgedSolver):
    """PRIMAL, the parametric simplex method (Pang, Liu, Vanderbei and Zhao 2017)."""

    name = "pyprimal"
    environment = python_with("pyprimal==2.0.0")
    program = "programs/pyprimal.py"
    criteria = ("dantzig",)
    sampling_strategy = "run_once"
    dense_only = True

    def cannot_solve(self, **problem: Any) -> str | None:
        if problem["X"].shape[1] > MAX_FEATURES:
            return f"its dense tableau takes gigabytes past {MAX_FEATURES:,} columns"
        return None
