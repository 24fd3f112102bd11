import numpy as np
from numpy.typing import NDArray

from benchmark_lasso._native.design import Floats

class DantzigSolver:
    rounds: int
    def __init__(self, members: object) -> None: ...
    def solve(
        self,
        alphas: Floats,
        order: NDArray[np.intp],
        tol: float,
        coefs: Floats,
        intercepts: Floats,
        objectives: Floats,
        gaps: Floats,
        duals: Floats,
    ) -> None: ...
