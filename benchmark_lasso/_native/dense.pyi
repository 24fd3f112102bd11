from benchmark_lasso._native.design import Design

class ColumnMajor(Design):
    def share_passes(self) -> None: ...
