from benchmark_lasso.recovery.solver import MethodSolver


class Solver(MethodSolver):
    """Sure screening to n / log(n) columns, then the cross-validated lasso."""

    name = "screened-lasso"
