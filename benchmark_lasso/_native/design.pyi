from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

class Design:
    n: int
    p: int
    target_mean: float
    target_norm: float
    largest_norm: float
    largest_xty: float
    def __init__(self, X: Any, y: Floats, sample_weight: Floats | None, centred: bool) -> None: ...
    def summary(self, out: Floats) -> None: ...
