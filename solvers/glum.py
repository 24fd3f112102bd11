from benchmark_lasso.plugin.bridge import BridgedSolver
from benchmark_lasso.plugin.environment import python_with


class Solver(BridgedSolver):
    """Coordinate descent on the Gram block of an active set, from QuantCo's GLM library."""

    name = "glum"
    environment = python_with("glum==3.4.1", "scikit-learn==1.10.0", python="3.14")
    program = "programs/glum.py"
    criteria = ("lasso", "lasso_path", "elastic_net")
