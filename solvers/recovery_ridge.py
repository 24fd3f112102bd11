from benchmark_lasso.recovery.solver import MethodSolver


class Solver(MethodSolver):
    """The dense baseline: scikit-learn's ridge, tuned by leave-one-out. It keeps every column."""

    name = "ridge-cv"
