from benchmark_lasso.plugin.environment import python_with
from benchmark_lasso.plugin.peers import PathwiseSolver


class Solver(PathwiseSolver):
    """Coordinate descent with pivot screening (Yang and Hastie 2024)."""

    name = "adelie"
    environment = python_with("adelie==1.1.52", python="3.12", numpy="1.26.4", scipy="1.17.1")
    program = "programs/adelie.py"
