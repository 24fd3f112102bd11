import numpy as np
from numpy.typing import NDArray

from benchmark_lasso._native.design import Design, Floats

class LassoSolver:
    design: Design
    members: object
    rounds: int
    def __init__(
        self, design: Design, weights: Floats | None, positive: bool, max_rounds: int
    ) -> None: ...
    def start_from(self, coef: Floats) -> None: ...
    def solve(
        self,
        alphas: Floats,
        order: NDArray[np.intp],
        tol: float,
        coefs: Floats,
        intercepts: Floats,
        objectives: Floats,
        gaps: Floats,
    ) -> None: ...
    def residual(self, out: Floats) -> tuple[float, float]: ...
