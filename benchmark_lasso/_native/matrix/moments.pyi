from benchmark_lasso._native.matrix.design import Design
from benchmark_lasso._native.matrix.matrix import Floats

class Moments(Design):
    def __init__(self, sums: Floats, centred: bool, standardised: bool) -> None: ...
