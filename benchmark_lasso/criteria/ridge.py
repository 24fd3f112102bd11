"""Ridge regression: minimise 0.5 |y - Xw - b|^2 + 0.5 lambda |w|^2."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import linalg
from scipy.sparse.linalg import LinearOperator, lsmr

from .certificate import Certificate, Oracle, narrowest
from .face import fits_in_memory
from .penalised import PenalisedCriterion

MAX_LSMR_ITERATIONS = 5000


class Ridge(PenalisedCriterion):
    """`reg` is lambda over the mean squared norm of the columns."""

    @property
    def lmbd(self) -> float:
        return self.reg * float(np.mean(self.design.norms**2))

    def certify(self, oracle: Oracle) -> Certificate:
        if self.lmbd == 0 or self.design.lambda_max == 0:
            return self.least_squares()
        return narrowest(map(self._prove, self._references()))

    def _references(self) -> Iterator[np.ndarray]:
        design = self.design
        # LSMR has absolute thresholds, so it gets a problem of unit scale.
        x_scale, y_scale = design.norms.max(), linalg.norm(design.y)
        operator = LinearOperator(self.X.shape, design.predict, design.correlate, dtype=float)
        solution = lsmr(
            operator / x_scale,
            design.y / y_scale,
            damp=np.sqrt(self.lmbd) / x_scale,
            atol=1e-14,
            btol=1e-14,
            conlim=0,
            maxiter=MAX_LSMR_ITERATIONS,
        )
        yield solution[0] * y_scale / x_scale
        if fits_in_memory(*self.X.shape):
            left, values, right = linalg.svd(design.columns(slice(None)), full_matrices=False)
            yield (left.T @ design.y * values / (values**2 + self.lmbd)) @ right

    def _prove(self, coef: np.ndarray) -> Certificate:
        residual = self.design.residual(coef)
        upper = 0.5 * float(residual @ residual + self.lmbd * coef @ coef)
        return Certificate(self._dual_bound(residual), upper)

    def _dual_bound(self, direction: np.ndarray) -> float:
        """The best of y't - 0.5 |t|^2 - |X't|^2 / (2 lambda) over multiples t of the direction."""
        correlations = self.design.correlate(direction)
        curvature = direction @ direction + correlations @ correlations / self.lmbd
        return float(0.5 * (self.design.y @ direction) ** 2 / curvature) if curvature > 0 else 0.0

    def score(self, beta: Any) -> dict[str, float]:
        coef, intercept = self.split(beta)
        residual = self.design.residual(coef)
        value = self.squared_loss(residual, coef, intercept) + 0.5 * self.lmbd * coef @ coef
        own_bound = self._dual_bound(residual) if self.lmbd > 0 else self.certificate.lower
        return self.metrics(coef, value, own_bound)
