from benchmark_lasso.plugin.environment import python_with
from benchmark_lasso.plugin.peers import PathwiseSolver


class Solver(PathwiseSolver):
    """PICASSO: pathwise coordinate descent with greedy active sets (Ge et al. 2019)."""

    name = "pycasso"
    environment = python_with("pycasso==2.0.1", conda=["make"])  # it comes only as source
    program = "programs/pycasso.py"
    criteria = ("lasso", "lasso_path")
    dense_only = True
