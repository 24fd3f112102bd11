from benchmark_lasso.recovery.solver import MethodSolver


class Solver(MethodSolver):
    """The lasso, tuned for prediction by cross-validation."""

    name = "lasso-cv"
