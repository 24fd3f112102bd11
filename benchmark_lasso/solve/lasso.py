"""The lasso, at one penalty or along a path."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from benchmark_lasso._native.lasso import LassoSolver
from benchmark_lasso._native.moments import Moments
from benchmark_lasso.solve.path import Path, alpha_grid, warn_unless_certified
from benchmark_lasso.solve.problem import (
    Floats,
    as_penalty_weights,
    as_vector,
    make_design,
    non_negative,
)

MAX_ITER = 1000


def lasso_path(
    X: Any,
    y: ArrayLike,
    *,
    alphas: int | ArrayLike = 100,
    eps: float = 1e-3,
    fit_intercept: bool = True,
    tol: float = 1e-6,
    weights: ArrayLike | None = None,
    sample_weight: ArrayLike | None = None,
    positive: bool = False,
    coef_init: ArrayLike | None = None,
    max_iter: int = MAX_ITER,
) -> Path:
    """Minimise ||y - Xw - b||² / (2n) + alpha * sum(weights * |w|) for each alpha.

    Parameters
    ----------
    X : array or sparse matrix of shape (n, p)
        C-ordered, Fortran-ordered and CSC input, float32 or float64, is read in place.
    y : array of shape (n,)
    alphas : int or array
        The penalties, in any order; or how many to take, log-spaced from the smallest that
        gives w = 0 down to `eps` times that.
    tol : float
        Each solution is certified to gap / objective <= tol, or a ConvergenceWarning says not.
    weights : array of shape (p,), optional
        A factor on each feature's penalty. Zero leaves it unpenalised; inf leaves it out.
    sample_weight : array of shape (n,), optional
        Integer weights give the same solution as repeated rows.
    positive : bool
        Constrain w >= 0.
    coef_init : array of shape (p,), optional
        A starting point for the largest alpha.
    max_iter : int
        The most working sets to try for each alpha.
    """
    tol = non_negative("tol", tol)
    design = make_design(X, y, fit_intercept, sample_weight)
    weights = as_penalty_weights(weights, design.p)
    grid = alpha_grid(design, alphas, eps, weights, positive)
    solver = LassoSolver(design, weights, positive, _max_rounds(max_iter))
    if coef_init is not None:
        start = as_vector("coef_init", coef_init, design.p, "column")
        if not np.isfinite(start).all():
            raise ValueError("coef_init contains NaN or infinity")
        solver.start_from(start)
    path = solve_grid(solver, grid, tol)
    warn_unless_certified(path.gaps, tol, grid)
    return path


def lasso_path_from_moments(
    sums: Floats,
    alphas: Floats,
    *,
    fit_intercept: bool,
    tol: float,
    weights: Floats | None,
    positive: bool,
    max_iter: int,
) -> Path:
    """`lasso_path` given Z'WZ, for Z = [X, y, 1]. The arrays are already checked."""
    tol = non_negative("tol", tol)
    design = Moments(sums, fit_intercept)
    path = solve_grid(LassoSolver(design, weights, positive, _max_rounds(max_iter)), alphas, tol)
    warn_unless_certified(path.gaps, tol, alphas)
    return path


def solve_grid(solver: LassoSolver, alphas: Floats, tol: float) -> Path:
    """Continue from wherever the solver is. The arguments are already checked."""
    count = len(alphas)
    coefs = np.zeros((count, solver.design.p))
    intercepts, objectives, gaps = np.empty(count), np.empty(count), np.empty(count)
    solver.solve(alphas, alphas.argsort()[::-1], tol, coefs, intercepts, objectives, gaps)
    return Path(alphas, coefs, intercepts, objectives, gaps, solver.rounds)


def _max_rounds(max_iter: int) -> int:
    return int(min(non_negative("max_iter", max_iter), 1e9))
