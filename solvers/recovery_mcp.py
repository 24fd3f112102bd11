from benchmark_lasso.recovery.solver import MethodSolver


class Solver(MethodSolver):
    """skglm's minimax concave penalty, cross-validated."""

    name = "mcp-cv"
