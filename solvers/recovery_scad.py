from benchmark_lasso.recovery.solver import MethodSolver


class Solver(MethodSolver):
    """skglm's SCAD penalty, cross-validated."""

    name = "scad-cv"
