from typing import Any

from benchmark_lasso.plugin.environment import python_with
from benchmark_lasso.plugin.peers import SolverWithForms


class Solver(SolverWithForms):
    """Accelerated and variance-reduced gradient methods (Mairal 2019)."""

    name = "cyanure"
    environment = python_with("cyanure==1.2.2", "scikit-learn==1.10.0", python="3.12")
    program = "programs/cyanure.py"
    criteria = ("lasso", "elastic_net")
    # Its active sets are far quicker on wide data, but may stop short of a large support.
    parameters = {"form": ["whole", "active_set"]}

    form: str

    def cannot_solve(self, **problem: Any) -> str | None:
        wide_lasso = problem["criterion"] == "lasso" and problem["X"].shape[1] > 1000
        if self.form == "active_set" and not wide_lasso:
            return "has active sets only for the lasso on over 1,000 columns"
        return None
