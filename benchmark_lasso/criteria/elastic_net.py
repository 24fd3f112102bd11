"""The elastic net: minimise 0.5 |y - Xw - b|^2 + l1 |w|_1 + 0.5 l2 |w|^2.

Solvers get scikit-learn's form of the two penalties: lmbd = l1 + l2 and l1_ratio = l1 / lmbd.
"""

from functools import cached_property
from typing import Any

import numpy as np

from .certificate import Certificate, Oracle
from .penalised import PenalisedCriterion


class ElasticNet(PenalisedCriterion):
    """`reg` is l1 / lambda_max."""

    @cached_property
    def l1_ratio(self) -> float:
        """A half on standardised data. It follows the units, so that the problem does not."""
        y_norm, x_norm = np.linalg.norm(self.design.y), np.sqrt(np.mean(self.design.norms**2))
        return float(y_norm / (y_norm + x_norm)) if y_norm else 0.5

    @property
    def lmbd(self) -> float:
        return self.reg * self.design.lambda_max / self.l1_ratio

    @property
    def penalties(self) -> tuple[float, float]:
        """l1 and l2, from the rounded numbers that solvers get."""
        return self.lmbd * self.l1_ratio, self.lmbd * (1 - self.l1_ratio)

    def parameters(self) -> dict[str, Any]:
        return {"lmbd": self.lmbd, "l1_ratio": self.l1_ratio}

    def certify(self, oracle: Oracle) -> Certificate:
        if self.lmbd == 0:
            return self.least_squares()
        coef = np.zeros(self.design.n_features)
        if self.reg < 1:
            coef = oracle.elastic_net(self.lmbd, self.l1_ratio)
        residual = self.design.residual(coef)
        upper = 0.5 * float(residual @ residual) + self._penalty(coef)
        return Certificate(self._dual_bound(residual), upper)

    def score(self, beta: Any) -> dict[str, float]:
        coef, intercept = self.split(beta)
        residual = self.design.residual(coef)
        value = self.squared_loss(residual, coef, intercept) + self._penalty(coef)
        own_bound = self._dual_bound(residual) if self.lmbd > 0 else self.certificate.lower
        return self.metrics(coef, value, own_bound)

    def _penalty(self, coef: np.ndarray) -> float:
        l1, l2 = self.penalties
        return float(l1 * np.abs(coef).sum() + 0.5 * l2 * coef @ coef)

    def _dual_bound(self, direction: np.ndarray) -> float:
        """y't - 0.5 |t|^2 - |(|X't| - l1)+|^2 / (2 l2), which is a lower bound for every t.

        It is tried at the direction, and at the multiple of it that makes the last term zero.
        """
        l1, l2 = self.penalties
        correlations = np.abs(self.design.correlate(direction))
        alignment, length = self.design.y @ direction, direction @ direction
        scale = l1 / max(correlations.max(), l1)
        bounds = [0.0, scale * alignment - 0.5 * scale**2 * length]
        if l2 > 0:
            excess = np.maximum(correlations - l1, 0)
            bounds.append(alignment - 0.5 * length - 0.5 * excess @ excess / l2)
        return float(max(bounds))
