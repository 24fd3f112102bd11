from typing import Any

from benchmark_lasso.estimators.tuning import ridge_refusal
from benchmark_lasso.recovery.solver import MethodSolver


class Solver(MethodSolver):
    """The cross-validated adaptive lasso."""

    name = "adaptive-lasso"
    parameters = {"first_stage": ["lasso", "ridge", "marginal"]}

    first_stage: str

    def cannot_solve(self, **problem: Any) -> str | None:
        return ridge_refusal(problem["X"]) if self.first_stage == "ridge" else None
