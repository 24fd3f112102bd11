"""The penalties at which a path is solved."""

from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike

from benchmark_lasso._native.lasso.lasso import LassoSolver
from benchmark_lasso._native.matrix.design import Design
from benchmark_lasso.solve.problem import Floats, column_summary, non_negative

_SHORT = 20  # a loop over fewer values is quicker than NumPy
_ROUNDS, _TOL = 100, 1e-12  # for fitting the unpenalised columns


def alpha_grid(
    design: Design,
    alphas: int | ArrayLike,
    eps: float,
    weights: Floats | None = None,
    positive: bool = False,
    l1_ratio: float = 1.0,
) -> Floats:
    """The given alphas, checked; or that many, log-spaced from alpha_max down to eps times it."""
    if type(alphas) is not np.ndarray and isinstance(alphas, Integral):
        if alphas < 1 or not 0 < non_negative("eps", eps) <= 1:
            raise ValueError(f"a grid needs alphas >= 1 and 0 < eps <= 1, got {alphas} and {eps}")
        if l1_ratio == 0:
            raise ValueError("with l1_ratio=0 no alpha gives w = 0, so give the list of alphas")
        return _alpha_max(design, weights, positive) / l1_ratio * np.geomspace(1, eps, int(alphas))
    try:
        grid = np.array(alphas, dtype=np.float64, ndmin=1)
    except (TypeError, ValueError) as error:
        raise ValueError(f"alphas must be a count or a list of numbers: {error}") from error
    if grid.ndim != 1 or grid.size == 0:
        raise ValueError(f"alphas must be a non-empty list of numbers, got shape {grid.shape}")
    for alpha in grid.tolist() if grid.size < _SHORT else (grid.min().item(), grid.max().item()):
        non_negative("alpha", alpha)
    return grid


def descending(alphas: Floats) -> tuple[Floats, slice | np.ndarray]:
    """The order in which to solve, and an index that undoes it."""
    if len(alphas) == 1:
        return alphas, slice(None)
    if (alphas[:-1] >= alphas[1:]).all():
        return np.ascontiguousarray(alphas), slice(None)
    order = alphas.argsort(kind="stable")[::-1]
    return alphas[order], order.argsort()


def _alpha_max(design: Design, weights: Floats | None, positive: bool) -> float:
    """The least alpha at which every penalised coefficient is zero."""
    _, norms, products = column_summary(design)
    if weights is not None and not weights.all():
        # At this alpha, by Cauchy and Schwarz, only the unpenalised columns are fitted.
        reach = (norms[weights > 0] / weights[weights > 0]).max(initial=0) * design.target_norm
        free = LassoSolver(design, weights, positive, 1, _ROUNDS)
        free.solve(
            np.array([2 * reach / design.n]), _TOL, design.p, np.zeros(design.p), np.empty(4)
        )
        free.correlations(products)
    if not positive:
        products = np.abs(products)
    if weights is not None:
        products = products[weights > 0] / weights[weights > 0]
    return float(products.max(initial=0)) / design.n
