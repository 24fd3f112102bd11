from benchmark_lasso.recovery.solver import MethodSolver


class Solver(MethodSolver):
    """The lasso, tuned by the one-standard-error rule."""

    name = "lasso-1se"
