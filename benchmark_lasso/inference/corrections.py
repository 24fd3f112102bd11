"""Adjusted p-values that hold the family-wise error rate under any dependence."""

import numpy as np
from numpy.typing import ArrayLike, NDArray


def bonferroni(p: ArrayLike) -> NDArray[np.float64]:
    """Multiply each p-value by the size of the family, capped at 1."""
    p_values = _checked(p)
    return np.minimum(p_values * p_values.size, 1.0)


def holm(p: ArrayLike) -> NDArray[np.float64]:
    """Holm's step-down adjustment, in the order given. Never above Bonferroni's."""
    p_values = _checked(p)
    order = np.argsort(p_values)
    remaining = np.arange(p_values.size, 0, -1)
    adjusted = np.empty_like(p_values)
    adjusted[order] = np.maximum.accumulate(p_values[order] * remaining)
    return np.minimum(adjusted, 1.0)


def _checked(p: ArrayLike) -> NDArray[np.float64]:
    p_values = np.asarray(p, dtype=np.float64)
    if p_values.ndim != 1:
        raise ValueError(f"p must be one-dimensional, got shape {p_values.shape}")
    invalid = ~((p_values >= 0) & (p_values <= 1))
    if invalid.any():
        raise ValueError(f"p must lie between 0 and 1, got {p_values[invalid][0]}")
    return p_values
