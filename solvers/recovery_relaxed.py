from benchmark_lasso.recovery.solver import MethodSolver


class Solver(MethodSolver):
    """The relaxed lasso, with both of its parameters cross-validated."""

    name = "relaxed-lasso"
