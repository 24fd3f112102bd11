"""The Dantzig selector, at one penalty or along a path."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from benchmark_lasso._native.dantzig.dantzig import DantzigSolver
from benchmark_lasso.solve.grid import alpha_grid, descending
from benchmark_lasso.solve.lasso import plain_solver, solve_grid
from benchmark_lasso.solve.path import Counters, Path, Status, warn_unless_certified
from benchmark_lasso.solve.problem import (
    Floats,
    column_names,
    make_design,
    non_negative,
    penalty_scales,
)

_START_TOL = 1e-6
_LOST = 0.1


@dataclass(frozen=True, slots=True)
class DantzigPath(Path):
    """`objectives` are l1 norms. Each row u of `duals` proves the lower bound

        (y'Xu - n alpha ||u||_1) / max(1, ||X'Xu||_inf),

    with X and y centred, weighted and standardised as asked. Each gap is the larger of the relative
    distance to that bound and the relative violation of the constraint.
    """

    duals: Floats


def dantzig_path(
    X: Any,
    y: ArrayLike,
    *,
    alphas: int | ArrayLike = 100,
    eps: float = 1e-3,
    fit_intercept: bool = True,
    tol: float = 1e-9,
    sample_weight: ArrayLike | None = None,
    standardize: bool = False,
) -> DantzigPath:
    """Minimise ||w||_1 subject to ||X'(y - Xw - b)||_inf <= n alpha, for each alpha.

    The arguments are those of `lasso_path`. Each solve starts from the basis of the one before.
    """
    tol = non_negative("tol", tol)
    design = make_design(X, y, fit_intercept, sample_weight, standardize)
    grid = alpha_grid(design, alphas, eps)
    ordered, back = descending(grid)
    lasso = plain_solver(design)
    solve_grid(lasso, ordered[:1], _START_TOL)
    solver = DantzigSolver(lasso.members)
    coefs, duals = np.zeros((len(grid), design.p)), np.zeros((len(grid), design.p))
    results = np.empty((3, len(grid)))
    solver.solve(ordered, tol, coefs, duals, results)
    coefs, duals, (intercepts, objectives, gaps) = coefs[back], duals[back], results[:, back]
    lost = np.flatnonzero(~(gaps <= max(tol, _LOST)))
    if lost.size:  # rounding broke the simplex; the lasso's solution is at least feasible
        fits = solve_grid(plain_solver(design), grid[lost], tol)
        coefs[lost], intercepts[lost], objectives[lost] = fits.coefs, fits.intercepts, fits.l1_norms
        duals[lost], gaps[lost] = 0, 1
    statuses = tuple(Status.of(gap, tol) for gap in gaps.tolist())
    path = DantzigPath(
        *(grid, coefs, intercepts, objectives, gaps, solver.rounds, statuses),
        *(Counters.of(design), column_names(X), penalty_scales(design), duals),
    )
    warn_unless_certified(path, tol)
    return path
