"""What the penalised criteria share: at reg = 0 they are all least squares."""

from abc import abstractmethod
from typing import Any

import numpy as np

from .base import CertifiedCriterion
from .certificate import Certificate
from .design import MAX_DENSE_ENTRIES
from .face import face_of, fits_in_memory


class PenalisedCriterion(CertifiedCriterion):
    @property
    @abstractmethod
    def lmbd(self) -> float:
        """The penalty that `reg` stands for."""

    def skip_reason(self) -> str | None:
        if self.reg > 0 or fits_in_memory(*self.X.shape):
            return None
        return f"reg=0 is certified by a dense SVD, limited to {MAX_DENSE_ENTRIES:,} entries"

    def parameters(self) -> dict[str, Any]:
        return {"lmbd": self.lmbd}

    def least_squares(self) -> Certificate:
        """The optimum itself, since with no penalty no dual point is feasible in floating point."""
        residual = self.design.y
        if self.design.lambda_max > 0:
            residual = face_of(self.design, np.ones(self.design.n_features)).residual
        optimum = 0.5 * float(residual @ residual)
        return Certificate(optimum, optimum)
