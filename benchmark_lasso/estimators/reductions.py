"""The square-root and the constrained lasso as scikit-learn estimators."""

from collections.abc import Callable
from typing import Any, Self

from numpy.typing import ArrayLike

from benchmark_lasso.estimators.base import LinearRegressor
from benchmark_lasso.solve.reductions import Fit, constrained_lasso, sqrt_lasso


class _Reduction(LinearRegressor):
    fit_intercept: bool
    tol: float

    def _fit(self, solve: Callable[..., Fit], X: Any, y: ArrayLike, parameter: float) -> Self:
        X, y = self._validate(X, y, scan=False)
        fit = solve(X, y, parameter, fit_intercept=self.fit_intercept, tol=self.tol)
        self.coef_, self.intercept_ = fit.coef, fit.intercept
        self.gap_, self.alpha_ = fit.gap, fit.lasso_alpha
        return self


class SqrtLasso(_Reduction):
    """Minimises ||y - Xw - b||_2 + alpha ||w||_1.

    Besides `coef_` and `intercept_`, a fit gives `gap_`, the certified duality gap divided by the
    objective, and `alpha_`, the penalty at which `Lasso` has the same solution.
    """

    def __init__(self, alpha: float = 1.0, fit_intercept: bool = True, tol: float = 1e-6) -> None:
        self.alpha = alpha
        self.fit_intercept = fit_intercept
        self.tol = tol

    def fit(self, X: Any, y: ArrayLike) -> Self:
        return self._fit(sqrt_lasso, X, y, self.alpha)


class ConstrainedLasso(_Reduction):
    """Least squares within ||w||_1 <= radius. The attributes are those of `SqrtLasso`."""

    def __init__(self, radius: float = 1.0, fit_intercept: bool = True, tol: float = 1e-6) -> None:
        self.radius = radius
        self.fit_intercept = fit_intercept
        self.tol = tol

    def fit(self, X: Any, y: ArrayLike) -> Self:
        return self._fit(constrained_lasso, X, y, self.radius)
