from benchmark_lasso._native.matrix.matrix import Floats

class DantzigSolver:
    rounds: int
    def __init__(self, members: object) -> None: ...
    def solve(
        self, alphas: Floats, tol: float, coefs: Floats, duals: Floats, results: Floats
    ) -> None: ...
