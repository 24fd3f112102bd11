from benchmark_lasso.recovery.solver import MethodSolver


class Solver(MethodSolver):
    """The square-root lasso at its pivotal penalty, which needs no noise level."""

    name = "sqrt-lasso"
