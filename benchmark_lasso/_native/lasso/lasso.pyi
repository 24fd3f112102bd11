from typing import Literal

from benchmark_lasso._native.matrix.design import Design
from benchmark_lasso._native.matrix.matrix import Floats

class LassoSolver:
    design: Design
    members: object
    rounds: int
    def __init__(
        self,
        design: Design,
        weights: Floats | None,
        positive: bool,
        l1_ratio: float,
        max_rounds: int,
    ) -> None: ...
    def start_from(self, coef: Floats) -> None: ...
    def solve(
        self, alphas: Floats, tol: float, max_support: int, coefs: Floats, results: Floats
    ) -> int: ...
    def residual(self, out: Floats) -> tuple[float, float]: ...
    def correlations(self, out: Floats) -> None: ...
    def force(self, method: Literal["active set", "descent"]) -> None: ...
