from benchmark_lasso._native.matrix.design import Design
from benchmark_lasso._native.matrix.matrix import Floats

class Homotopy:
    penalty: float
    objective: float
    gap: float
    def __init__(self, design: Design, floor: float) -> None: ...
    def write(self, coef: Floats) -> float: ...
    def advance(self) -> None: ...
