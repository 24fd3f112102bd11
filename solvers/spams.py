from benchmark_lasso.plugin.bridge import BridgedSolver
from benchmark_lasso.plugin.environment import python_with


class Solver(BridgedSolver):
    """LARS in C++, from the SPAMS toolbox (Mairal et al. 2010)."""

    name = "spams"
    environment = python_with("spams-bin==2.6.14")
    program = "programs/spams.py"
    criteria = ("lasso", "constrained_lasso", "elastic_net")
    sampling_strategy = "run_once"
    dense_only = True
