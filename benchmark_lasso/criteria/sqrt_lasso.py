"""The square-root lasso: minimise |y - Xw - b| + lambda |w|_1."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from .certificate import Certificate, Oracle, narrowest
from .face import face_of, fits_in_memory
from .penalised import PenalisedCriterion


class SqrtLasso(PenalisedCriterion):
    @property
    def unit(self) -> float:
        return float(np.linalg.norm(self.design.y))

    @property
    def lmbd(self) -> float:
        return self.reg * self.design.lambda_max / (self.unit or 1.0)

    def certify(self, oracle: Oracle) -> Certificate:
        if self.lmbd == 0:
            optimum = np.sqrt(2 * self.least_squares().lower)
            return Certificate(optimum, optimum)
        if self.reg >= 1:
            return Certificate(self.unit, self.unit)
        return narrowest(self._prove(*pair) for pair in self._pairs(oracle))

    def _pairs(self, oracle: Oracle) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        coef, direction = oracle.sqrt_lasso(self.lmbd)
        yield coef, self.design.centre(direction)
        yield from self._sharpened(coef)
        if np.linalg.norm(self.design.residual(coef)) < 1e-4 * self.unit:
            # An interpolating solution is the end of the lasso path, so it lies on the last piece.
            yield from self._sharpened(oracle.lasso(np.array([1e-8 * self.design.lambda_max]))[0])

    def _sharpened(self, coef: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        if not fits_in_memory(self.design.n_samples, np.count_nonzero(coef)):
            return
        face = face_of(self.design, coef)
        room = 1 - self.lmbd**2 * face.residual_slope @ face.residual_slope
        if not face.residual.any():
            # The fit interpolates. The dual point is the direction in which the residual vanished.
            yield face.coef, face.residual_slope
        elif room > 0:
            yield face.at(self.lmbd * np.sqrt(face.residual @ face.residual / room))

    def _prove(self, coef: np.ndarray, direction: np.ndarray) -> Certificate:
        upper = np.linalg.norm(self.design.residual(coef)) + self.lmbd * np.abs(coef).sum()
        return Certificate(self._dual_bound(direction), float(upper))

    def _dual_bound(self, direction: np.ndarray) -> float:
        """y'theta, for the direction scaled to |theta| <= 1 and |X'theta|_inf <= lambda."""
        size = max(np.linalg.norm(direction), self.design.max_correlation(direction) / self.lmbd)
        return float(abs(self.design.y @ direction) / size) if size > 0 else 0.0

    def score(self, beta: Any) -> dict[str, float]:
        coef, intercept = self.split(beta)
        residual = self.design.residual(coef)
        loss = np.sqrt(2 * self.squared_loss(residual, coef, intercept))
        own_bound = self._dual_bound(residual) if self.lmbd > 0 else self.certificate.lower
        return self.metrics(coef, loss + self.lmbd * np.abs(coef).sum(), own_bound)
