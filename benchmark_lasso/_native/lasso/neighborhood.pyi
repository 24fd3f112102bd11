from collections.abc import Iterator

from benchmark_lasso._native.matrix.design import Design
from benchmark_lasso._native.matrix.matrix import Floats

class Neighborhoods:
    def __init__(self, design: Design) -> None: ...
    def solve(
        self, alphas: Floats, tol: float
    ) -> Iterator[tuple[int, list[int], list[float], float]]: ...
