"""A solver in C. Try it with `benchmark-lasso check-solver my_c_solver.py`."""

from benchmark_lasso.plugin.bridge import BridgedSolver


class Solver(BridgedSolver):
    name = "my-c-solver"
    program = "my_c_solver.c"
    sampling_strategy = "iteration"

    def cannot_solve(self, X, **problem):  # noqa: ANN001, ANN003, ANN201
        return "needs a dense X" if hasattr(X, "indptr") else None
