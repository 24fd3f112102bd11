"""What a call to a solver costs."""

import math
from typing import NamedTuple


class Cost(NamedTuple):
    wall: float  # seconds
    cpu: float  # seconds, over all threads
    peak_memory: float = math.nan  # bytes above the level before the call
