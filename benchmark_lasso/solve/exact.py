"""Every knot of the lasso path."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from benchmark_lasso._native.lasso.homotopy import Homotopy
from benchmark_lasso.solve.path import Counters, Path, Status, warn_unless_certified
from benchmark_lasso.solve.problem import (
    Floats,
    column_names,
    make_design,
    non_negative,
    penalty_scales,
)

MOST_ENTRIES = 2**29  # in `coefs`: 4 GiB
_WARN_ABOVE = 1e-6


@dataclass(frozen=True, slots=True)
class ExactPath(Path):
    """The knots, by decreasing alpha. Between them the solution and its l1 norm are linear."""

    @property
    def entry_order(self) -> NDArray[np.intp]:
        """The columns that are ever in the model, by the knot at which each first enters."""
        active = self.coefs != 0
        entered = np.flatnonzero(active.any(axis=0))
        return entered[active[:, entered].argmax(axis=0).argsort(kind="stable")]

    def radius_at(self, alpha: ArrayLike) -> Any:
        """The l1 norm of the solution at each alpha."""
        return np.interp(self._covered(alpha), self.alphas[::-1], self.l1_norms[::-1])

    def alpha_at(self, radius: ArrayLike) -> Any:
        """The penalty that gives the least-squares fit within each l1 radius."""
        radius, norms = np.asarray(radius, dtype=float), self.l1_norms
        if not np.all((radius >= 0) & ((radius <= norms[-1]) | (self.alphas[-1] == 0))):
            raise ValueError(f"radius must lie between 0 and {norms[-1]:g}, where this path ends")
        return np.interp(radius, norms, self.alphas)

    def solution_at(self, alpha: float) -> tuple[Floats, float]:
        """The coefficients and the intercept at any alpha."""
        knots = np.arange(len(self.alphas))
        place = np.interp(self._covered(alpha), self.alphas[::-1], knots[::-1])
        rows, shares = [int(place), int(np.ceil(place))], np.array([1 - place % 1, place % 1])
        return shares @ self.coefs[rows], float(shares @ self.intercepts[rows])

    def _covered(self, alpha: ArrayLike) -> Floats:
        alpha = np.asarray(alpha, dtype=float)
        if not np.all(alpha >= self.alphas[-1]):
            raise ValueError(f"alpha must be at least {self.alphas[-1]:g}, where this path ends")
        return alpha


def exact_path(
    X: Any,
    y: ArrayLike,
    *,
    fit_intercept: bool = True,
    alpha_min: float = 0.0,
    sample_weight: ArrayLike | None = None,
    standardize: bool = False,
) -> ExactPath:
    """The lasso solution at every knot, from the alpha where it leaves zero down to `alpha_min`."""
    design = make_design(X, y, fit_intercept, sample_weight, standardize)
    n, p, floor = design.n, design.p, non_negative("alpha_min", alpha_min) * design.n
    too_long = ValueError(
        f"the path over {p:,} features would hold more than {MOST_ENTRIES:,} coefficients: "
        "raise alpha_min, or use lasso_path"
    )
    if floor == 0 and min(n, p) * p > MOST_ENTRIES:
        raise too_long
    walker = Homotopy(design, floor)
    coef, supports, values = np.zeros(p), [], []
    knots: list[tuple[float, float, float, float]] = []
    while True:
        if len(knots) * p > MOST_ENTRIES:
            raise too_long
        intercept = walker.write(coef)
        knots.append((walker.penalty / n, intercept, walker.objective / n, walker.gap))
        supports.append((coef != 0).nonzero()[0])
        values.append(coef[supports[-1]])
        coef[supports[-1]] = 0
        if walker.penalty <= floor:
            break
        walker.advance()
    coefs = np.zeros((len(knots), p))
    for row, support, nonzeros in zip(coefs, supports, values, strict=True):
        row[support] = nonzeros
    alphas, intercepts, objectives, gaps = np.array(knots).T.copy()
    alphas[-1] = alpha_min
    statuses = tuple(Status.of(gap, _WARN_ABOVE) for gap in gaps)
    path = ExactPath(
        *(alphas, coefs, intercepts, objectives, gaps, len(knots) - 1, statuses),
        *(Counters.of(design), column_names(X), penalty_scales(design)),
    )
    warn_unless_certified(path, _WARN_ABOVE)
    return path
