from benchmark_lasso.recovery.solver import MethodSolver


class Solver(MethodSolver):
    """Sure screening and the lasso, in turn."""

    name = "iterated-screening"
