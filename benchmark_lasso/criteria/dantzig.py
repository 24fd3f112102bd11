"""The Dantzig selector: minimise |w|_1 subject to |X'(y - Xw - b)|_inf <= lambda."""

from typing import Any

import numpy as np

from .base import CertifiedCriterion
from .certificate import Certificate, Oracle
from .inputs import check_result
from .lasso import reference


class Dantzig(CertifiedCriterion):
    """The value is the exact penalty |w|_1 + weight * violation, so infeasibility never pays."""

    @property
    def lmbd(self) -> float:
        return self.reg * self.design.lambda_max

    @property
    def unit(self) -> float:
        """The least l1 norm with which a fit could be as long as y."""
        return float(np.linalg.norm(self.design.y) / (self.design.norms.max() or 1.0))

    def skip_reason(self) -> str | None:
        if self.reg == 0:
            return "the exact penalty needs a strictly feasible point, and reg=0 leaves none"
        return None

    def parameters(self) -> dict[str, Any]:
        return {"lmbd": self.lmbd}

    def certify(self, oracle: Oracle) -> Certificate:
        if self.lmbd >= self.design.lambda_max:
            weight = 1 / (self.design.norms.max() ** 2 or 1.0)
            return Certificate(0.0, 0.0, {"weight": weight})
        coef, dual = oracle.dantzig(self.lmbd)
        lower, dual_norm = self._dual_bound(dual)
        # |w|_1 >= lower - dual_norm * violation for every w, so the first is always enough.
        weight = max(2 * dual_norm, self._interior_weight(oracle))
        upper = np.abs(coef).sum() + weight * self._violation(coef)
        return Certificate(lower, float(upper), {"weight": weight})

    def _interior_weight(self, oracle: Oracle) -> float:
        """Twice a bound on the l1 norm of every optimal dual vector, from an interior point."""
        interior = reference(self.design, oracle, self.lmbd / 2)
        margin = self.lmbd - self.design.max_correlation(self.design.residual(interior))
        if not margin > 0:
            raise ArithmeticError("the lasso at lambda / 2 is not strictly feasible")
        return float(2 * np.abs(interior).sum() / margin)

    def _violation(self, coef: np.ndarray) -> float:
        return max(float(self.design.max_correlation(self.design.residual(coef))) - self.lmbd, 0.0)

    def _dual_bound(self, dual: np.ndarray) -> tuple[float, float]:
        """c'u - lambda |u|_1 and |u|_1, for u scaled to |X'Xu|_inf = 1."""
        image = self.design.predict(dual)
        norm = np.abs(dual).sum()
        gain = self.design.y @ image - self.lmbd * norm
        if gain <= 0:
            return 0.0, 0.0
        size = self.design.max_correlation(image)
        return float(gain / size), float(norm / size)

    def score(self, beta: Any, dual: Any = None) -> dict[str, float]:
        design = self.design
        coef, intercept = self.split(beta)
        # A wrong intercept counts as a residual of that length along the longest column.
        reach = np.sqrt(design.n_samples) * (design.norms.max() or 1.0)
        violation = self._violation(coef) + float(reach * design.intercept_error(coef, intercept))
        l1_norm = float(np.abs(coef).sum())
        value = l1_norm + self.certificate.constants["weight"] * violation
        own_bound = self.certificate.lower
        if dual is not None:
            dual = check_result("dual", dual, coef.shape, "one multiplier a feature")
            own_bound = self._dual_bound(dual)[0]
        return self.metrics(coef, value, own_bound) | {"l1_norm": l1_norm, "violation": violation}
