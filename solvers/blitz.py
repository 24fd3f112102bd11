from benchmark_lasso.plugin.bridge import BridgedSolver
from benchmark_lasso.plugin.environment import python_with


class Solver(BridgedSolver):
    """Working sets chosen by the dual's geometry (Johnson and Guestrin 2015)."""

    name = "blitz"
    environment = python_with("blitzl1==0.0.2")
    program = "programs/blitz.py"
    criteria = ("lasso", "lasso_path")
