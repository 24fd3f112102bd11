from benchmark_lasso.recovery.solver import MethodSolver


class Solver(MethodSolver):
    """The lasso at the universal penalty, sigma sqrt(2 n log p)."""

    name = "lasso-universal"
    parameters = {"noise": ["estimated", "known sigma"]}
