from benchmark_lasso.recovery.solver import MethodSolver


class Solver(MethodSolver):
    """scikit-learn's orthogonal matching pursuit, with a cross-validated number of steps."""

    name = "omp-cv"
