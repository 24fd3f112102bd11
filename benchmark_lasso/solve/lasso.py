"""The lasso and the elastic net, at one penalty or along a path."""

from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from benchmark_lasso._native.lasso.lasso import LassoSolver
from benchmark_lasso._native.matrix.design import Design
from benchmark_lasso._native.matrix.moments import Moments
from benchmark_lasso.solve.grid import alpha_grid, descending
from benchmark_lasso.solve.path import STATUSES, Counters, Path, warn_unless_certified
from benchmark_lasso.solve.problem import (
    Floats,
    as_penalty_weights,
    as_vector,
    column_names,
    make_design,
    non_negative,
    penalty_scales,
)

MAX_ITER = 1000
_NO_LIMIT = 2**31 - 1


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
    l1_ratio: float = 1.0,
    standardize: bool = False,
    max_support: int | None = None,
) -> Path:
    """Minimise ||y - Xw - b||² / (2n) + alpha * sum(weights * |w|) for each alpha.

    Parameters
    ----------
    X : array or sparse matrix of shape (n, p)
        C-ordered, Fortran-ordered and CSC input, float32 or float64, is read in place, and so
        are dense int8 and uint8.
    y : array of shape (n,)
    alphas : int or array
        The penalties, in any order; or how many to take, log-spaced from the smallest that
        makes every penalised coefficient zero down to `eps` times that.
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
    l1_ratio : float
        Below 1, the elastic net: |w| becomes l1_ratio * |w| + (1 - l1_ratio) * w² / 2.
    standardize : bool
        Penalise the coefficients as if each column had unit spread. They stay in the units of X.
    max_support : int, optional
        End the path at the first solution, by decreasing alpha, that has more non-zeros than this.
    """
    tol = non_negative("tol", tol)
    design = make_design(X, y, fit_intercept, sample_weight, standardize)
    weights = as_penalty_weights(weights, design.p)
    solver = make_solver(design, weights, positive, l1_ratio, max_iter)
    grid = alpha_grid(design, alphas, eps, weights, positive, l1_ratio)
    start_from(solver, coef_init)
    path = solve_grid(solver, grid, tol, max_support, column_names(X))
    warn_unless_certified(path, tol)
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
    l1_ratio: float = 1.0,
    standardize: bool = False,
    max_support: int | None = None,
) -> Path:
    """`lasso_path` given Z'WZ, for Z = [X, y, 1]. The arrays are already checked."""
    tol = non_negative("tol", tol)
    design = Moments(np.ascontiguousarray(sums), fit_intercept, standardize)
    solver = make_solver(design, weights, positive, l1_ratio, max_iter)
    path = solve_grid(solver, alphas, tol, max_support)
    warn_unless_certified(path, tol)
    return path


def plain_solver(design: Design) -> LassoSolver:
    return make_solver(design, None, False, 1.0, MAX_ITER)


def solve_grid(
    solver: LassoSolver,
    alphas: Floats,
    tol: float,
    max_support: int | None = None,
    names: tuple[str, ...] | None = None,
) -> Path:
    """Continue from wherever the solver is. `alphas` and `tol` are already checked."""
    design = solver.design
    limit = _NO_LIMIT if max_support is None else _count("max_support", max_support)
    ordered, back = descending(alphas)
    coefs, results = np.zeros((len(alphas), design.p)), np.empty((4, len(alphas)))
    solved = solver.solve(ordered, tol, limit, coefs, results)
    if solved < len(alphas):
        back = slice(solved) if isinstance(back, slice) else back[back < solved]
    if ordered is not alphas or solved < len(alphas):
        alphas, coefs, results = ordered[back], coefs[back], results[:, back]
    statuses = tuple(map(STATUSES.__getitem__, results[3].tolist()))
    intercepts, objectives, gaps = results[0], results[1], results[2]
    rounds, work, scales = solver.rounds, Counters.of(design), penalty_scales(design)
    return Path(alphas, coefs, intercepts, objectives, gaps, rounds, statuses, work, names, scales)


def make_solver(
    design: Design, weights: Floats | None, positive: bool, l1_ratio: float, max_iter: int
) -> LassoSolver:
    if l1_ratio != 1 and not (isinstance(l1_ratio, Real) and 0 <= l1_ratio <= 1):
        raise ValueError(f"l1_ratio must lie between 0 and 1, got {l1_ratio!r}")
    return LassoSolver(design, weights, positive, l1_ratio, _count("max_iter", max_iter))


def start_from(solver: LassoSolver, coef_init: ArrayLike | None) -> None:
    if coef_init is not None:
        start = as_vector("coef_init", coef_init, solver.design.p, "column")
        if not np.isfinite(start).all():
            raise ValueError("coef_init contains NaN or infinity")
        solver.start_from(start)


def _count(name: str, value: int) -> int:
    return int(min(non_negative(name, value), _NO_LIMIT))
