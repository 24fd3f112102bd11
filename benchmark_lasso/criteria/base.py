"""What the Objective needs from a criterion."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any

import numpy as np

from .certificate import Certificate, Oracle
from .design import EPSILON, CentredData
from .inputs import check_result


class Criterion(ABC):
    """A problem on one dataset: what solvers are told of it, and how their results score.

    X and y have been through `inputs.check_data`, and must not be changed. `truth` is the
    dataset's `dict(coef=, sigma=)`, or None.
    """

    # Whether solvers are told the criterion's name. All but the lasso say it, so that a plugin
    # written for the lasso alone is never scored on a problem that it did not know it had.
    announced = True
    # If not, `reg` is left out of the problem's name, and its values pose one problem.
    takes_reg = True
    # For a criterion that draws at random: new at each repetition, and the same for all solvers.
    seed = 0

    def __init__(
        self,
        X: Any,
        y: np.ndarray,
        reg: float,
        fit_intercept: bool,
        truth: Mapping[str, Any] | None = None,
    ) -> None:
        self.X, self.y, self.truth = X, y, truth
        self.reg, self.fit_intercept = reg, fit_intercept

    def skip_reason(self) -> str | None:
        """Why this problem cannot be posed, if so."""
        return None

    @abstractmethod
    def parameters(self) -> dict[str, Any]:
        """What solvers get beside X, y and fit_intercept, or in their place (training rows)."""

    @abstractmethod
    def score(self, beta: Any) -> dict[str, float]:
        """The metrics of a solver's result. Its keys arrive as keyword arguments."""

    def beta_shape(self) -> tuple[int, ...]:
        return (self.X.shape[1] + self.fit_intercept,)

    def split(self, beta: Any) -> tuple[np.ndarray, Any]:
        """Check a solver's `beta`, and return its coefficients and its intercept."""
        layout = "one coefficient a feature" + ", then the intercept" * self.fit_intercept
        beta = check_result("beta", beta, self.beta_shape(), layout)
        if self.fit_intercept:
            return beta[..., :-1], beta[..., -1]
        return beta, np.zeros(beta.shape[:-1])


class CertifiedCriterion(Criterion):
    """A convex problem, scored against one lower bound that all solvers share.

    Set `certificate` to the result of `certify` before calling `parameters` or `score`.
    """

    certificate: Certificate

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.design = CentredData(self.X, self.y, self.fit_intercept)

    @abstractmethod
    def certify(self, oracle: Oracle) -> Certificate:
        """Bracket the optimum, from reference points that are checked here."""

    @property
    def unit(self) -> float:
        """The scale of the value, which stands in for a lower bound of zero."""
        return 0.5 * float(self.design.y @ self.design.y)

    def squared_loss(self, residual: np.ndarray, coef: np.ndarray, intercept: float) -> float:
        """Half of |y - Xw - b|^2, from the centred residual."""
        offset = self.design.intercept_error(coef, intercept)
        return 0.5 * float(residual @ residual + self.design.n_samples * offset**2)

    def metrics(self, coef: np.ndarray, value: Any, own_bound: Any) -> dict[str, float]:
        """The metrics that all criteria share. Along a path, arguments hold one entry a point."""
        lower = self.certificate.lower
        excess = (value - lower) / np.where(lower > 0, lower, self.unit or 1.0)
        return {
            "value": float(np.sum(value)),
            # Below epsilon there is only rounding, and zero would vanish from a log axis.
            "suboptimality": max(float(np.max(excess)), EPSILON),
            "duality_gap": float(np.sum(np.maximum(value - own_bound, 0.0))),
            "support_size": int(np.count_nonzero(coef)),
            "reference_gap": self.certificate.width,
        }
