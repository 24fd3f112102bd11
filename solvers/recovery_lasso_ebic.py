from benchmark_lasso.recovery.solver import MethodSolver


class Solver(MethodSolver):
    """The lasso, tuned by extended BIC."""

    name = "lasso-ebic"
