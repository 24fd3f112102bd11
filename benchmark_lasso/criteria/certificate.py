"""What a criterion asks of a reference solver, and what it proves from the answer."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np

# A bracket this narrow ends the search for a better reference.
TIGHT = 1e-11


class Oracle(Protocol):
    """A source of reference points for the centred problem. Nothing that it says is trusted."""

    def lasso(self, lmbds: np.ndarray) -> np.ndarray:
        """One row of coefficients for each of the decreasing, positive penalties."""

    def elastic_net(self, lmbd: float, l1_ratio: float) -> np.ndarray:
        """Coefficients."""

    def dantzig(self, lmbd: float) -> tuple[np.ndarray, np.ndarray]:
        """Coefficients, and the multipliers of the constraints."""

    def sqrt_lasso(self, lmbd: float) -> tuple[np.ndarray, np.ndarray]:
        """Coefficients, and a direction for the dual point."""


@dataclass(frozen=True)
class Certificate:
    """Proof that the optimum lies in [lower, upper]: numbers, or arrays along a path.

    `constants` holds whatever else the reference fixes for all solvers, such as the weight of an
    exact penalty. A certificate holds no data, so it is cheap to keep.
    """

    lower: Any
    upper: Any
    constants: dict[str, float] = field(default_factory=dict)

    @property
    def width(self) -> float:
        """The most by which a reported suboptimality can exceed the true one."""
        upper = np.where(self.upper > 0, self.upper, 1.0)
        return float(np.max(np.maximum(self.upper - self.lower, 0.0) / upper))


def narrowest(certificates: Iterable[Certificate]) -> Certificate:
    """The first tight one, or else the best. Later ones are not computed unless needed."""
    seen = []
    for certificate in certificates:
        if certificate.width <= TIGHT:
            return certificate
        seen.append(certificate)
    if not seen:
        raise RuntimeError("No reference solver gave a point from which to bound the optimum.")
    return min(seen, key=lambda certificate: certificate.width)
