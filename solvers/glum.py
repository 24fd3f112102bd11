from typing import Any

from benchmark_lasso.plugin.environment import python_with
from benchmark_lasso.plugin.peers import PathwiseSolver

MAX_FEATURES = 20_000


class Solver(PathwiseSolver):
    """Coordinate descent on the Gram block of an active set, from QuantCo's GLM library."""

    name = "glum"
    environment = python_with("glum==3.4.1", "scikit-learn==1.10.0", python="3.14")
    program = "programs/glum.py"

    def cannot_solve(self, **problem: Any) -> str | None:
        if problem["X"].shape[1] > MAX_FEATURES:
            return f"its dense Hessian takes gigabytes past {MAX_FEATURES:,} columns"
        return super().cannot_solve(**problem)
