"""The search for a penalty that the track's own methods share."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import sparse

from benchmark_lasso.estimators import tuning

type PathOf = Callable[[Any, np.ndarray, np.ndarray], tuning.Models]  # of X, y and alphas


def best_on_path(
    X: Any, y: np.ndarray, alphas: np.ndarray, path: PathOf
) -> tuple[np.ndarray, float]:
    """The coefficients and intercept of least cross-validated error.

    If no variable enters after them, the grid may have ended too soon, and it is continued.
    """
    best = tuning.best_candidate(X, y, lambda X, y: path(X, y, alphas))
    coefs, intercepts = path(X, y, alphas)
    coef, last = sparse.csr_array(coefs[[best, -1]]).toarray()
    if 1 < len(alphas) <= tuning.GRID_SIZE and np.array_equal(coef != 0, last != 0):
        return best_on_path(X, y, tuning.deepened(alphas, tuning.DEEPEST * alphas[0]), path)
    return coef, float(intercepts[best])


def tolerance(alphas: np.ndarray) -> float:
    return tuning.DEEP_TOLERANCE if len(alphas) > tuning.GRID_SIZE else tuning.TOLERANCE
