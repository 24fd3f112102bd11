"""The lasso on a fixed grid of penalties, scored by its worst point."""

from functools import cached_property
from typing import Any

import numpy as np

from .base import CertifiedCriterion
from .certificate import Certificate, Oracle
from .lasso import bracket, dual_bound

N_PENALTIES = 100


class LassoPath(CertifiedCriterion):
    @cached_property
    def lmbds(self) -> np.ndarray:
        return self.design.lambda_max * np.geomspace(1.0, self.reg, N_PENALTIES)

    def skip_reason(self) -> str | None:
        if not 0 < self.reg < 1:
            return "a path runs from lambda_max down to reg * lambda_max, so it needs 0 < reg < 1"
        if self.design.lambda_max == 0:
            return "no column is correlated with y, so the path is empty"
        return None

    def parameters(self) -> dict[str, Any]:
        return {"lmbds": self.lmbds.copy()}

    def beta_shape(self) -> tuple[int, ...]:
        return (N_PENALTIES, *super().beta_shape())

    def certify(self, oracle: Oracle) -> Certificate:
        points = zip(self.lmbds, oracle.lasso(self.lmbds), strict=True)
        brackets = [bracket(self.design, lmbd, coef) for lmbd, coef in points]
        return Certificate(
            np.array([each.lower for each in brackets]), np.array([each.upper for each in brackets])
        )

    def score(self, beta: Any) -> dict[str, float]:
        coefs, intercepts = self.split(beta)
        residuals = np.array([self.design.residual(coef) for coef in coefs])
        losses = np.array(list(map(self.squared_loss, residuals, coefs, intercepts, strict=True)))
        values = losses + self.lmbds * np.abs(coefs).sum(axis=1)
        return self.metrics(coefs[-1], values, dual_bound(self.design, self.lmbds, residuals.T))
