from typing import Any

from benchmark_lasso.plugin.environment import Environment
from benchmark_lasso.plugin.peers import GlmnetSolver


class Solver(GlmnetSolver):
    """R's own glmnet (Friedman, Hastie and Tibshirani 2010)."""

    name = "glmnet-r"
    environment = Environment(conda=["r-base=4.5", "r-glmnet=5.0"])
    program = "programs/glmnet.R"

    def cannot_solve(self, **problem: Any) -> str | None:
        return "needs two columns" if problem["X"].shape[1] < 2 else super().cannot_solve(**problem)
