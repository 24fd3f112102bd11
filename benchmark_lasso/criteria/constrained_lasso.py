"""Least squares within an l1 ball: minimise 0.5 |y - Xw - b|^2 subject to |w|_1 <= radius."""

from typing import Any

import numpy as np

from .base import CertifiedCriterion
from .certificate import Certificate, Oracle, narrowest
from .lasso import primal_dual_pairs, reference


class ConstrainedLasso(CertifiedCriterion):
    """The radius is the l1 norm of the lasso's solution at the same `reg`."""

    def skip_reason(self) -> str | None:
        return "the l1 ball has no radius at reg=0" if self.reg == 0 else None

    def parameters(self) -> dict[str, Any]:
        return {"radius": self.certificate.constants["radius"]}

    def certify(self, oracle: Oracle) -> Certificate:
        lmbd = self.reg * self.design.lambda_max
        pairs = primal_dual_pairs(self.design, lmbd, reference(self.design, oracle, lmbd))
        return narrowest(self._prove(*pair) for pair in pairs)

    def _prove(self, coef: np.ndarray, direction: np.ndarray) -> Certificate:
        radius = float(np.abs(coef).sum())
        residual = self.design.residual(coef)
        lower, multiplier = self._dual_bound(direction, radius)
        # The loss falls by at most `multiplier` for each unit of excess norm. The second term
        # makes the suboptimality at least twice the relative excess.
        weight = 2 * multiplier + (2 * lower / radius if radius > 0 else 0.0)
        constants = {"radius": radius, "weight": weight or 1.0}
        return Certificate(lower, 0.5 * float(residual @ residual), constants)

    def _dual_bound(self, direction: np.ndarray, radius: float) -> tuple[float, float]:
        """The best of y't - 0.5 |t|^2 - radius |X't|_inf along a direction, and |X't|_inf there."""
        correlation = float(self.design.max_correlation(direction))
        slope = float(self.design.y @ direction) - radius * correlation
        if slope <= 0:
            return 0.0, 0.0
        scale = slope / float(direction @ direction)
        return 0.5 * scale * slope, scale * correlation

    def score(self, beta: Any) -> dict[str, float]:
        coef, intercept = self.split(beta)
        radius, weight = (self.certificate.constants[key] for key in ("radius", "weight"))
        residual = self.design.residual(coef)
        l1_norm = float(np.abs(coef).sum())
        violation = max(l1_norm - radius, 0.0)
        value = self.squared_loss(residual, coef, intercept) + weight * violation
        metrics = self.metrics(coef, value, self._dual_bound(residual, radius)[0])
        return metrics | {"l1_norm": l1_norm, "violation": violation}
