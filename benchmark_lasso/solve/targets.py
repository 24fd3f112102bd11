"""The lasso for many targets on one matrix."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from benchmark_lasso._native.matrix.design import Design
from benchmark_lasso.solve.columns import blocks
from benchmark_lasso.solve.lasso import MAX_ITER, make_solver, solve_grid, start_from
from benchmark_lasso.solve.path import Path, warn_unless_certified
from benchmark_lasso.solve.problem import (
    Floats,
    as_penalty_weights,
    as_sample_weight,
    as_vector,
    column_names,
    column_summary,
    make_design,
    non_negative,
    retarget,
)
from benchmark_lasso.solve.threads import map_on_threads

_MANY_TARGETS = 8  # from here on, one matrix product beats a pass for each


def lasso_targets(
    X: Any,
    Y: Floats,
    alpha: float,
    *,
    fit_intercept: bool = True,
    tol: float = 1e-6,
    weights: ArrayLike | None = None,
    sample_weight: ArrayLike | None = None,
    positive: bool = False,
    coef_init: Floats | None = None,
    max_iter: int = MAX_ITER,
    l1_ratio: float = 1.0,
    standardize: bool = False,
) -> list[Path]:
    """`lasso_path` at one alpha for each column of Y, each with its row of `coef_init`."""
    tol, grid = non_negative("tol", tol), np.array([non_negative("alpha", alpha)])
    first = make_design(X, Y[:, 0], fit_intercept, sample_weight, standardize)
    targets = [as_vector("y", y, first.n, "row") for y in np.ascontiguousarray(Y.T)]
    checked, names = as_penalty_weights(weights, first.p), column_names(X)
    products = None
    if len(targets) > 1:
        first.share_gram(len(targets))
    if len(targets) >= _MANY_TARGETS and type(first.matrix.X) is np.ndarray:
        products = _products(first, np.asarray(Y, np.float64), fit_intercept, sample_weight)

    def solve(index: int) -> Path:
        known = None if products is None else products[index]
        design = retarget(first, targets[index], known) if index else first
        solver = make_solver(design, checked, positive, l1_ratio, max_iter)
        start_from(solver, None if coef_init is None else coef_init[index])
        return solve_grid(solver, grid, tol, names=names)

    paths = map_on_threads(solve, range(len(targets))) if len(targets) > 1 else [solve(0)]
    warn_unless_certified(max(paths, key=lambda path: path.gaps[0]), tol)
    return paths


def _products(design: Design, Y: Floats, centred: bool, sample_weight: ArrayLike | None) -> Floats:
    """Y'WX, with both centred first so that no large mean cancels."""
    n, means = design.n, column_summary(design)[0]
    weight = as_sample_weight(1 if sample_weight is None else sample_weight, n)
    total = np.zeros((Y.shape[1], design.p))
    with np.errstate(invalid="ignore", over="ignore"):  # each design names a bad target
        target_means = weight @ Y / n * centred
        for rows in blocks(n, design.p + Y.shape[1]):
            targets = Y[rows] - target_means
            targets *= weight[rows, None]
            total += targets.T @ (design.matrix.X[rows] - means)
    return total
