from benchmark_lasso.plugin.environment import python_with
from benchmark_lasso.plugin.peers import GlmnetSolver


class Solver(GlmnetSolver):
    """The C++ core of R's glmnet (Friedman, Hastie and Tibshirani 2010), through glmstar."""

    name = "glmnet"
    environment = python_with("glmstar==0.6.0", "scikit-learn==1.10.0", python="3.14")
    program = "programs/glmnet.py"
