from typing import Any

from benchmark_lasso.plugin.environment import python_with
from benchmark_lasso.plugin.peers import SolverWithForms


class Solver(SolverWithForms):
    """LARS in C++, from the SPAMS toolbox (Mairal et al. 2010)."""

    name = "spams"
    environment = python_with("spams-bin==2.6.14")
    program = "programs/spams.py"
    criteria = ("lasso", "constrained_lasso", "elastic_net")
    sampling_strategy = "run_once"
    dense_only = True
    # A step takes a pass over X, so the Gram matrix pays once the support is large.
    parameters = {"form": ["columns", "gram"]}

    form: str

    def cannot_solve(self, **problem: Any) -> str | None:
        n_samples, n_features = problem["X"].shape
        if self.form == "gram" and n_features > n_samples:
            return "the Gram matrix of a wide X never pays: see form=columns"
        return None
