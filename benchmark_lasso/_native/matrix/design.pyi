from benchmark_lasso._native.matrix.matrix import Floats, Matrix

class Design:
    matrix: Matrix
    n: int
    p: int
    target_norm: float
    largest_stored_norm: float
    largest_xty: float
    def __init__(
        self, matrix: Matrix, y: Floats, threads: int, products: Floats | None = None
    ) -> None: ...
    def summary(self, out: Floats) -> None: ...
    def share_gram(self, targets: int) -> None: ...
    def count(self) -> list[int]: ...
