"""The Dantzig selector as a scikit-learn estimator."""

from typing import Any, Self

from numpy.typing import ArrayLike

from benchmark_lasso.estimators.base import LinearRegressor
from benchmark_lasso.solve.dantzig import dantzig_path
from benchmark_lasso.solve.problem import non_negative


class DantzigSelector(LinearRegressor):
    """Minimises ||w||_1 subject to ||X'(y - Xw - b)||_inf <= n alpha.

    Attributes
    ----------
    coef_, intercept_
    dual_coef_, gap_
        The dual vector that certifies the fit, and the gap: see `DantzigPath`.
    """

    def __init__(self, alpha: float = 1.0, fit_intercept: bool = True, tol: float = 1e-9) -> None:
        self.alpha = alpha
        self.fit_intercept = fit_intercept
        self.tol = tol

    def fit(self, X: Any, y: ArrayLike) -> Self:
        alpha = non_negative("alpha", self.alpha)
        X, y = self._validate(X, y, scan=False)
        path = dantzig_path(X, y, alphas=[alpha], fit_intercept=self.fit_intercept, tol=self.tol)
        self.coef_, self.intercept_ = path.coefs[0], path.intercepts[0]
        self.dual_coef_, self.gap_ = path.duals[0], path.gaps[0]
        return self
