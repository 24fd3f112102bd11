from benchmark_lasso.recovery.solver import MethodSolver


class Solver(MethodSolver):
    """The cross-validated elastic net."""

    name = "elastic-net-cv"
