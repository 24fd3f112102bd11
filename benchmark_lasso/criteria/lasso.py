"""The lasso: minimise 0.5 |y - Xw - b|^2 + lambda |w|_1."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from .certificate import Certificate, Oracle, narrowest
from .design import CentredData
from .face import face_of, fits_in_memory
from .penalised import PenalisedCriterion


class Lasso(PenalisedCriterion):
    announced = False

    @property
    def lmbd(self) -> float:
        return self.reg * self.design.lambda_max

    def certify(self, oracle: Oracle) -> Certificate:
        if self.lmbd == 0:
            return self.least_squares()
        return bracket(self.design, self.lmbd, reference(self.design, oracle, self.lmbd))

    def score(self, beta: Any) -> dict[str, float]:
        coef, intercept = self.split(beta)
        residual = self.design.residual(coef)
        value = self.squared_loss(residual, coef, intercept) + self.lmbd * np.abs(coef).sum()
        if self.lmbd == 0:
            return self.metrics(coef, value, self.certificate.lower)
        return self.metrics(coef, value, dual_bound(self.design, self.lmbd, residual))


def dual_bound(design: CentredData, lmbd: Any, direction: np.ndarray) -> Any:
    """The best of y'theta - 0.5 |theta|^2 over feasible multiples theta of a centred direction.

    For several penalties at once, give one direction a column.
    """
    alignment = design.y @ direction
    length = np.einsum("i...,i...->...", direction, direction)
    with np.errstate(divide="ignore", invalid="ignore"):
        scale = np.fmin(np.abs(alignment) / length, lmbd / design.max_correlation(direction))
    scale = np.where(length > 0, scale, 0.0)
    return scale * np.abs(alignment) - 0.5 * scale**2 * length


def reference(design: CentredData, oracle: Oracle, lmbd: float) -> np.ndarray:
    if lmbd >= design.lambda_max:
        return np.zeros(design.n_features)
    return oracle.lasso(np.array([lmbd]))[0]


def primal_dual_pairs(
    design: CentredData, lmbd: float, coef: np.ndarray
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The reference point with its residual, and then the same sharpened on its support."""
    yield coef, design.residual(coef)
    if fits_in_memory(design.n_samples, np.count_nonzero(coef)):
        sharpened, direction = face_of(design, coef).at(lmbd)
        yield coef, direction
        yield sharpened, direction


def bracket(design: CentredData, lmbd: float, coef: np.ndarray) -> Certificate:
    def prove(point: np.ndarray, direction: np.ndarray) -> Certificate:
        residual = design.residual(point)
        upper = 0.5 * residual @ residual + lmbd * np.abs(point).sum()
        return Certificate(float(dual_bound(design, lmbd, direction)), float(upper))

    return narrowest(prove(*pair) for pair in primal_dual_pairs(design, lmbd, coef))
