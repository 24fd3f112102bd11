from benchmark_lasso.recovery.solver import MethodSolver


class Solver(MethodSolver):
    """The Dantzig selector at the universal penalty, sigma sqrt(2 n log p)."""

    name = "dantzig-universal"
    parameters = {"noise": ["estimated", "known sigma"]}
