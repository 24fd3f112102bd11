from benchmark_lasso.recovery.solver import MethodSolver


class Solver(MethodSolver):
    """The Dantzig selector at the universal penalty, thresholded and refitted."""

    name = "gauss-dantzig"
    parameters = {"noise": ["estimated", "known sigma"]}
