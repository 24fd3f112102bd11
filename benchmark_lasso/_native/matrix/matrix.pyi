from typing import Any

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.float64]

class Matrix:
    X: Any
    standardised: bool
    def __init__(
        self,
        X: Any,
        n: int,
        p: int,
        sample_weight: Floats | None,
        centred: bool,
        standardised: bool,
    ) -> None: ...
    def write_spreads(self, out: Floats) -> None: ...
