"""A short path down to one penalty, for libraries that are built to be warm-started."""

from typing import Any

import numpy as np

STEPS_PER_DECADE = 4


def penalties(problem: Any) -> np.ndarray:
    """The problem's `lmbds`, after some larger ones if its parameter `start` is "path"."""
    if problem.start == "cold" or len(problem.lmbds) > 1:
        return problem.lmbds
    y = problem.y - problem.y.mean() if problem.fit_intercept else problem.y
    largest, last = np.abs(problem.X.T @ y).max() / problem.l1_ratio, problem.lmbds[0]
    if not 0 < last < largest:
        return problem.lmbds
    n_steps = 1 + round(STEPS_PER_DECADE * np.log10(largest / last))
    return np.geomspace(largest, last, n_steps + 1)[1:]
