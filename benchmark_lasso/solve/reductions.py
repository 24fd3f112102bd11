"""The square-root and the constrained lasso: each is the lasso at a penalty to be found.

While the support and signs stay the same, w is linear in the penalty, and ||r||² in its square.
So a secant step through two solutions on the right segment lands on the answer.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike

from benchmark_lasso._native.lasso.lasso import LassoSolver
from benchmark_lasso._native.matrix.design import Design
from benchmark_lasso.solve.lasso import plain_solver, solve_grid
from benchmark_lasso.solve.path import l1_norm, warn_unless_within
from benchmark_lasso.solve.problem import Floats, make_design, non_negative

_EPS = float(np.finfo(float).eps)
_MOST_SOLVES = 100
_PATIENCE = 20  # points with no progress, after which the gap is rounding
_NEAR_ZERO = 1e-4  # of the largest penalty: from here, least squares is a short step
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


def sqrt_lasso(
    X: Any,
    y: ArrayLike,
    alpha: float,
    *,
    fit_intercept: bool = True,
    tol: float = 1e-6,
    sample_weight: ArrayLike | None = None,
    standardize: bool = False,
) -> Fit:
    """Minimise ||y - Xw - b||_2 + alpha ||w||_1."""
    design = make_design(X, y, fit_intercept, sample_weight, standardize)
    return _fit(design, _SquareRoot(non_negative("alpha", alpha), design), tol)


def constrained_lasso(
    X: Any,
    y: ArrayLike,
    radius: float,
    *,
    fit_intercept: bool = True,
    tol: float = 1e-6,
    sample_weight: ArrayLike | None = None,
    standardize: bool = False,
) -> Fit:
    """Minimise ||y - Xw - b||² / 2 subject to ||w||_1 <= radius."""
    design = make_design(X, y, fit_intercept, sample_weight, standardize)
    return _fit(design, _Constrained(non_negative("radius", radius), design), tol)


@dataclass(slots=True)
class _Point:
    penalty: float
    coef: Floats
    intercept: float
    residual: Floats
    scales: Floats | None
    # Known for a lasso solution only:
    target_product: float = 0  # y'r
    reach: float = math.inf  # at least ||X'r||_inf
    gap: float = 1

    residual_norm: float = 0
    l1_norm: float = 0

    def __post_init__(self) -> None:
        self.residual_norm = math.sqrt(self.residual @ self.residual)
        self.l1_norm = l1_norm(self.coef, self.scales)

    def towards(self, other: _Point, share: float) -> _Point:
        def blend(mine: Any, theirs: Any) -> Any:
            return mine + share * (theirs - mine)

        return _Point(
            max(blend(self.penalty, other.penalty), 0),
            blend(self.coef, other.coef),
            blend(self.intercept, other.intercept),
            blend(self.residual, other.residual),
            self.scales,
        )

    def least_squares_bound(self) -> float:
        """No w has a smaller residual norm."""
        return self.residual_norm * math.sqrt(1 - self.gap) if self.penalty == 0 else 0


class _Form(Protocol):
    power: int
    first_penalty: float
    floor: float  # objectives below this are rounding

    def excess(self, point: _Point) -> float:
        """Piecewise linear in penalty**power, and positive only above the penalty sought."""

    def made_feasible(self, point: _Point, zero: _Point) -> _Point: ...
    def objective(self, point: _Point) -> float: ...
    def lower_bound(self, point: _Point) -> float: ...


class _SquareRoot:
    power = 2

    def __init__(self, alpha: float, design: Design) -> None:
        self.alpha, self.first_penalty = alpha, alpha * design.target_norm
        self.floor = 0 if alpha else math.sqrt(_EPS) * design.target_norm

    def excess(self, point: _Point) -> float:
        return point.penalty**2 - (self.alpha * point.residual_norm) ** 2

    def made_feasible(self, point: _Point, zero: _Point) -> _Point:
        return point

    def objective(self, point: _Point) -> float:
        return point.residual_norm + self.alpha * point.l1_norm

    def lower_bound(self, point: _Point) -> float:
        if self.alpha == 0:
            return point.least_squares_bound()
        return point.target_product / (max(point.residual_norm, point.reach / self.alpha) or 1)


class _Constrained:
    power = 1

    def __init__(self, radius: float, design: Design) -> None:
        self.radius, self.first_penalty = radius, 0.3 * design.largest_xty
        self.floor = 0.5 * _EPS * design.target_norm**2

    def excess(self, point: _Point) -> float:
        return self.radius - point.l1_norm

    def made_feasible(self, point: _Point, zero: _Point) -> _Point:
        if point.l1_norm <= self.radius:
            return point
        shrunk = zero.towards(point, self.radius / point.l1_norm)
        shrunk.penalty = point.penalty
        return shrunk

    def objective(self, point: _Point) -> float:
        return 0.5 * point.residual_norm**2

    def lower_bound(self, point: _Point) -> float:
        dual = point.target_product - self.objective(point) - self.radius * point.reach
        return max(0.5 * point.least_squares_bound() ** 2, dual)


def _fit(design: Design, form: _Form, tol: float) -> Fit:
    """The best objective and the best bound may come from different points: where the residual
    vanishes, only a larger penalty has digits left in its direction.
    """
    tol = non_negative("tol", tol)
    solver = plain_solver(design)
    best = witness = zero = _solve(solver, design.largest_xty, 1)
    gaps = [math.inf] * _PATIENCE
    for point in _search(solver, form, zero, max(0.1 * tol, 1e-13)):
        best = min(best, form.made_feasible(point, zero), key=form.objective)
        witness = max(witness, point, key=form.lower_bound)
        value = form.objective(best)
        gap = max(value - form.lower_bound(witness), 0) / (max(value, form.floor) or 1)
        gaps.append(gap)
        if gap <= tol or 0.99 * gaps[-_PATIENCE] < gap < 0.1:
            break
    warn_unless_within(np.array([gap]), tol)
    return Fit(best.coef, best.intercept, gap, best.penalty / design.n, witness.residual)


def _search(solver: LassoSolver, form: _Form, zero: _Point, tol: float) -> Iterator[_Point]:
    """Lasso solutions that close in on the penalty sought, and points on lines through them."""
    yield zero
    point = above = zero
    below, tried_zero = None, False
    penalty, widths = min(form.first_penalty, zero.penalty), [math.inf, math.inf]
    for _ in range(_MOST_SOLVES):
        earlier, point = point, _solve(solver, penalty, tol)
        yield point
        if form.excess(point) > 0:
            above = point
        else:
            below = point
        low, high = below.penalty if below else 0, above.penalty
        if high - low <= _EPS * high or high < _EPS * zero.penalty:
            return
        root = _secant(form, earlier, point)
        widths.append(high - low)
        if below:
            # Exact, even if the solution jumps between near-duplicate columns at this penalty.
            yield below.towards(above, (_secant(form, below, above) - low) / (high - low))
        elif root < high / _LARGEST_DROP and earlier.penalty != penalty:
            end = point.towards(earlier, -penalty / (earlier.penalty - penalty))
            yield end
            levels_off = end.residual_norm > 0.9 * point.residual_norm
            if root == 0 and levels_off and high < _NEAR_ZERO * zero.penalty and not tried_zero:
                penalty, tried_zero = 0, True  # perhaps least squares lies within the ball
                continue
        if low == 0:
            penalty = root if high / _LARGEST_DROP < root < high else high / _LARGEST_DROP
        elif low < root < high and (widths[-1] < 0.5 * widths[-3] or len(widths) % 2):
            penalty = root
        else:
            penalty = math.sqrt(low * high)


def _secant(form: _Form, a: _Point, b: _Point) -> float:
    rise, run = form.excess(a) - form.excess(b), a.penalty**form.power - b.penalty**form.power
    root = b.penalty**form.power - form.excess(b) * run / rise if rise else 0
    return max(root, 0) ** (1 / form.power)


def _solve(solver: LassoSolver, penalty: float, tol: float) -> _Point:
    path = solve_grid(solver, np.array([penalty / solver.design.n]), tol)
    residual = np.empty(solver.design.n)
    target_product, reach = solver.residual(residual)
    intercept, gap = float(path.intercepts[0]), min(float(path.gaps[0]), 1)
    coef, scales = path.coefs[0], path.scales
    return _Point(penalty, coef, intercept, residual, scales, target_product, reach, gap)
