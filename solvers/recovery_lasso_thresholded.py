from benchmark_lasso.recovery.solver import MethodSolver


class Solver(MethodSolver):
    """The cross-validated lasso, thresholded and refitted."""

    name = "lasso-thresholded"
