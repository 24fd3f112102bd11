from benchmark_lasso.recovery.solver import MethodSolver


class Solver(MethodSolver):
    """Stability selection, with at most one false variable expected."""

    name = "stability-selection"
