"""What the path functions share: their grid of penalties, their result and their warning."""

import warnings
from dataclasses import dataclass
from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike

from benchmark_lasso._native.design import Design
from benchmark_lasso.solve.problem import Floats, column_summary, non_negative


@dataclass(frozen=True, slots=True)
class Path:
    """Solutions at several penalties, one row or entry each.

    `gaps` are certified duality gaps, each divided by its entry of `objectives`.
    """

    alphas: Floats
    coefs: Floats
    intercepts: Floats
    objectives: Floats
    gaps: Floats
    n_iter: int

    @property
    def l1_norms(self) -> Floats:
        return np.array([np.abs(coef).sum() for coef in self.coefs])


def alpha_grid(
    design: Design,
    alphas: int | ArrayLike,
    eps: float,
    weights: Floats | None = None,
    positive: bool = False,
) -> Floats:
    """The given alphas, checked; or that many, log-spaced from alpha_max down to eps times it."""
    if type(alphas) is not np.ndarray and isinstance(alphas, Integral):
        if alphas < 1 or not 0 < non_negative("eps", eps) <= 1:
            raise ValueError(f"a grid needs alphas >= 1 and 0 < eps <= 1, got {alphas} and {eps}")
        return _alpha_max(design, weights, positive) * np.geomspace(1, eps, int(alphas))
    try:
        grid = np.array(alphas, dtype=np.float64, ndmin=1)
    except (TypeError, ValueError) as error:
        raise ValueError(f"alphas must be a count or a list of numbers: {error}") from error
    if grid.ndim != 1 or grid.size == 0:
        raise ValueError(f"alphas must be a non-empty list of numbers, got shape {grid.shape}")
    for alpha in grid.tolist():
        non_negative("alpha", alpha)
    return grid


def warn_unless_certified(gaps: Floats, tol: float, alphas: Floats | None = None) -> None:
    if all(gap <= tol for gap in gaps.tolist()):  # quicker than NumPy on a short array
        return
    from sklearn.exceptions import ConvergenceWarning  # slow to import, and seldom needed

    where = "" if alphas is None else f" for some alpha up to {alphas[~(gaps <= tol)].max():.3g}"
    warnings.warn(
        f"The certified relative duality gap is as high as {gaps.max():.1e}{where}, above {tol:g}: "
        "the iterations ran out, or float64 cannot certify more at so small a penalty.",
        ConvergenceWarning,
        stacklevel=3,
    )


def _alpha_max(design: Design, weights: Floats | None, positive: bool) -> float:
    _, _, pull = column_summary(design)
    if not positive:
        pull = np.abs(pull)
    if weights is not None:
        pull = pull[weights > 0] / weights[weights > 0]
    return float(pull.max(initial=0)) / design.n
