"""The square-root and the constrained lasso: each is the lasso at a penalty to be found.

While the support and signs stay the same, ||w||_1 is linear in the penalty and ||r||² in its
square. So a secant step through two solutions on the right segment lands on the answer.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from benchmark_lasso._native.design import Design
from benchmark_lasso._native.lasso import LassoSolver
from benchmark_lasso.solve.lasso import MAX_ITER, solve_grid
from benchmark_lasso.solve.path import warn_unless_certified
from benchmark_lasso.solve.problem import Floats, make_design, non_negative

_EPS = float(np.finfo(float).eps)
_MOST_SOLVES = 100
_LARGEST_DROP = 10.0  # of the penalty in one step, so that each solve starts warm


@dataclass(frozen=True, slots=True)
class Fit:
    """A solution, with its duality gap divided by its objective.

    It is the lasso's solution at `lasso_alpha`. `dual` is the direction of the dual point: the
    residual, or its limit direction where the residual vanishes.
    """

    coef: Floats
    intercept: float
    gap: float
    lasso_alpha: float
    dual: Floats


@dataclass(frozen=True, slots=True)
class _Point:
    penalty: float
    coef: Floats
    intercept: float
    residual: Floats
    residual_norm: float
    l1_norm: float
    target_product: float  # y'r
    reach: float  # at least ||X'r||_inf
    gap: float


def sqrt_lasso(
    X: Any, y: ArrayLike, alpha: float, *, fit_intercept: bool = True, tol: float = 1e-6
) -> Fit:
    """Minimise ||y - Xw - b||_2 + alpha ||w||_1."""
    alpha, tol = non_negative("alpha", alpha), non_negative("tol", tol)
    design = make_design(X, y, fit_intercept)

    def excess(point: _Point) -> float:
        return point.penalty**2 - (alpha * point.residual_norm) ** 2

    def objective(point: _Point) -> float:
        return point.residual_norm + alpha * point.l1_norm

    def bound(point: _Point) -> float:
        if alpha == 0:
            return point.residual_norm * math.sqrt(1 - point.gap) if point.penalty == 0 else 0
        return point.target_product / (max(point.residual_norm, point.reach / alpha) or 1)

    # The best bound may come from another point than the best objective: where the residual
    # vanishes, only a larger penalty has digits left in its direction.
    best = witness = None
    floor = math.sqrt(_EPS) * design.target_norm if alpha == 0 else 0
    for point in _search(design, excess, 2, alpha * design.target_norm, tol):
        best = min(best or point, point, key=objective)
        witness = max(witness or point, point, key=bound)
        gap = (objective(best) - bound(witness)) / (max(objective(best), floor) or 1)
        if gap <= tol:
            break
    assert best and witness
    warn_unless_certified(np.array([gap]), tol)
    return Fit(best.coef, best.intercept, max(gap, 0), best.penalty / design.n, witness.residual)


def constrained_lasso(
    X: Any, y: ArrayLike, radius: float, *, fit_intercept: bool = True, tol: float = 1e-6
) -> Fit:
    """Minimise ||y - Xw - b||² / 2 subject to ||w||_1 <= radius."""
    radius, tol = non_negative("radius", radius), non_negative("tol", tol)
    design = make_design(X, y, fit_intercept)
    floor = 0.5 * _EPS * design.target_norm**2

    def excess(point: _Point) -> float:
        return radius - point.l1_norm

    best = None
    for point in _search(design, excess, 1, 0.5 * design.largest_xty, tol):
        # Shrinking w into the ball moves r towards y.
        share = radius / point.l1_norm if point.l1_norm > radius else 1.0
        value = 0.5 * (
            (share * point.residual_norm) ** 2
            + 2 * share * (1 - share) * point.target_product
            + ((1 - share) * design.target_norm) ** 2
        )
        lower = point.target_product - 0.5 * point.residual_norm**2 - radius * point.reach
        if point.penalty == 0:  # no ball does better than least squares
            lower = 0.5 * point.residual_norm**2 * (1 - point.gap)
        gap = max(value - max(lower, 0), 0) / (max(value, floor) or 1)
        if best is None or gap < best.gap:
            intercept = design.target_mean + share * (point.intercept - design.target_mean)
            best = Fit(share * point.coef, intercept, gap, point.penalty / design.n, point.residual)
        if gap <= tol:
            break
    assert best
    warn_unless_certified(np.array([best.gap]), tol)
    return best


def _search(
    design: Design, excess: Callable[[_Point], float], power: int, guess: float, tol: float
) -> Iterator[_Point]:
    """Lasso solutions that close in on the largest penalty where `excess` falls to zero.

    `excess` must be piecewise linear in penalty**power, and positive only above that penalty.
    """
    solver = LassoSolver(design, None, False, MAX_ITER)
    accuracy = max(0.1 * tol, 1e-14)
    point = _solve(solver, design.largest_xty, accuracy)
    yield point
    low, high, penalty = 0.0, point.penalty, min(guess, point.penalty)
    widths = [math.inf, math.inf]
    for _ in range(_MOST_SOLVES):
        earlier, point = point, _solve(solver, penalty, accuracy)
        yield point
        if excess(point) > 0:
            high = penalty
        else:
            low = penalty
        if high - low <= _EPS * high:
            return
        rise = excess(earlier) - excess(point)
        run = earlier.penalty**power - penalty**power
        root = penalty**power - excess(point) * run / rise if rise else -1
        penalty = max(root, 0) ** (1 / power)
        same_segment = np.array_equal(np.sign(earlier.coef), np.sign(point.coef))
        widths.append(high - low)
        if low == 0 and point.penalty > 0:
            if not (penalty < high / _LARGEST_DROP and same_segment and high < 1e-4 * guess):
                penalty = penalty if high / _LARGEST_DROP < penalty < high else high / _LARGEST_DROP
        elif not low < penalty < high or (widths[-1] > 0.5 * widths[-3] and not same_segment):
            penalty = math.sqrt(low * high) or high / _LARGEST_DROP


def _solve(solver: LassoSolver, penalty: float, tol: float) -> _Point:
    path = solve_grid(solver, np.array([penalty / solver.design.n]), tol)
    residual = np.empty(solver.design.n)
    target_product, reach = solver.residual(residual)
    return _Point(
        penalty,
        path.coefs[0],
        float(path.intercepts[0]),
        residual,
        float(np.linalg.norm(residual)),
        float(np.abs(path.coefs[0]).sum()),
        target_product,
        reach,
        min(float(path.gaps[0]), 1),
    )
