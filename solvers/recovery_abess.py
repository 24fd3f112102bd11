from benchmark_lasso.plugin.bridge import BridgedSolver
from benchmark_lasso.recovery.best_subset import ENVIRONMENT, PROGRAM


class Solver(BridgedSolver):
    """Best-subset selection by splicing, with its size chosen by EBIC or by cross-validation."""

    name = "abess"
    parameters = {"tuning": ["ebic", "cv"]}
    environment = ENVIRONMENT
    program = PROGRAM
    criteria = ("recovery",)
    sampling_strategy = "run_once"
    dense_only = True
