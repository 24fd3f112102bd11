from benchmark_lasso._native.design import Design, Floats

class Moments(Design):
    def __init__(self, sums: Floats, centred: bool) -> None: ...
