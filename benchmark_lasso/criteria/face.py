"""Closed forms on a fixed support, which sharpen a reference point to rounding error."""

from dataclasses import dataclass

import numpy as np
from scipy import linalg

from .design import EPSILON, MAX_DENSE_ENTRIES, CentredData


@dataclass(frozen=True)
class Face:
    """One linear piece of the lasso path, on which the support and the signs do not change.

    At penalty lambda the solution is `coef - lambda * coef_slope`, and its residual is
    `residual + lambda * residual_slope`. That sum meets the dual constraints to rounding error
    even where y - Xw, a difference of large numbers, does not.
    """

    coef: np.ndarray
    coef_slope: np.ndarray
    residual: np.ndarray
    residual_slope: np.ndarray

    def at(self, lmbd: float) -> tuple[np.ndarray, np.ndarray]:
        return self.coef - lmbd * self.coef_slope, self.residual + lmbd * self.residual_slope


def fits_in_memory(n_samples: int, n_columns: int | np.integer) -> bool:
    return n_samples * int(n_columns) <= MAX_DENSE_ENTRIES


def face_of(design: CentredData, signs: np.ndarray) -> Face:
    """The piece whose support and signs are those of `signs`. Its columns may be dependent."""
    support = np.flatnonzero((signs != 0) & (design.norms > 0))
    norms = design.norms[support]
    left, values, right = linalg.svd(design.columns(support) / norms, full_matrices=False)
    kept = values > EPSILON * max(design.n_samples, len(support)) * values.max(initial=0.0)
    left, values, right = left[:, kept], values[kept], right[kept]

    pull = right @ (np.sign(signs[support]) / norms) / values
    coef, coef_slope = np.zeros((2, design.n_features))
    coef[support] = (left.T @ design.y / values) @ right / norms
    coef_slope[support] = (pull / values) @ right / norms
    residual = design.y
    for _ in range(2):  # the second projection removes the rounding of the first
        residual = design.centre(residual - left @ (left.T @ residual))
    if linalg.norm(residual) <= 1e-13 * linalg.norm(design.y):
        residual = np.zeros_like(residual)
    return Face(coef, coef_slope, residual, design.centre(left @ pull))
