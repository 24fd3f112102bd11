"""The penalised criteria at reg = 0, where no dual point is feasible in floating point."""

import numpy as np

from .certificate import Certificate
from .design import MAX_DENSE_ENTRIES, Design
from .face import face_of, fits_in_memory


def too_large(design: Design, reg: float) -> str | None:
    if reg > 0 or fits_in_memory(design.n_samples, design.n_features):
        return None
    return f"reg=0 is certified by a dense SVD, which is limited to {MAX_DENSE_ENTRIES:,} entries"


def least_squares_certificate(design: Design) -> Certificate:
    """The optimum itself, from the part of y that lies outside the span of the columns."""
    residual = design.y
    if design.lambda_max > 0:
        residual = face_of(design, np.ones(design.n_features)).residual
    optimum = 0.5 * float(residual @ residual)
    return Certificate(optimum, optimum)
