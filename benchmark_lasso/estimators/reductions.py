"""The square-root and the constrained lasso as scikit-learn estimators."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from benchmark_lasso.estimators.base import LinearRegressor, row_counts
from benchmark_lasso.estimators.parameters import CERTIFIED, NON_NEGATIVE, SELF_TUNED
from benchmark_lasso.estimators.tuning import pivotal_alpha
from benchmark_lasso.estimators.units import Standardize, standardizes
from benchmark_lasso.solve.columns import WeightedColumns
from benchmark_lasso.solve.reductions import Fit, constrained_lasso, sqrt_lasso


class _Reduction(LinearRegressor):
    fit_intercept: bool
    tol: float

    def _fit(self, solve: Callable[..., Fit], *problem: Any, **options: Any) -> None:
        fit = solve(*problem, fit_intercept=self.fit_intercept, tol=self.tol, **options)
        self.coef_, self.intercept_, self.gap_ = fit.coef, fit.intercept, fit.gap
        self.alpha_: Any = fit.lasso_alpha


class SqrtLasso(_Reduction):
    """Minimises ||y - Xw - b||_2 + alpha ||w||_1.

    None takes the pivotal penalty, which needs no noise level. `standardize` is as in
    `RelaxedLasso`. Besides `coef_` and `intercept_`, a fit gives `gap_`, the certified duality gap
    divided by the objective, and `alpha_`, the penalty at which `Lasso` has the same solution.
    """

    _parameter_constraints = CERTIFIED | SELF_TUNED | {"alpha": [NON_NEGATIVE, None]}

    def __init__(
        self,
        alpha: float | None = None,
        fit_intercept: bool = True,
        tol: float = 1e-6,
        *,
        standardize: Standardize = "auto",
    ) -> None:
        self.alpha = alpha
        self.fit_intercept = fit_intercept
        self.tol = tol
        self.standardize = standardize

    def fit(self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        X, y = self._validate(X, y, scan=False)
        counts = row_counts(sample_weight, len(y))
        alpha, standardize = self.alpha, standardizes(self.standardize, self.alpha)
        if alpha is None:
            columns = WeightedColumns(X, self.fit_intercept, counts)
            alpha = pivotal_alpha(columns, standardize=standardize)
        if counts is not None:  # the solver's weights sum to n, which shrinks its residual's norm
            alpha *= np.sqrt(1 / counts.mean())
        self._fit(sqrt_lasso, X, y, alpha, sample_weight=counts, standardize=standardize)
        if standardize and self.standardize == "auto":
            self.alpha_ *= columns.scales
        return self


class ConstrainedLasso(_Reduction):
    """Least squares within ||w||_1 <= radius. The attributes are those of `SqrtLasso`."""

    _parameter_constraints = CERTIFIED | {"radius": [NON_NEGATIVE]}

    def __init__(
        self,
        radius: float = 1.0,
        fit_intercept: bool = True,
        tol: float = 1e-6,
        *,
        standardize: bool = False,
    ) -> None:
        self.radius = radius
        self.fit_intercept = fit_intercept
        self.tol = tol
        self.standardize = standardize

    def fit(self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        X, y = self._validate(X, y, scan=False)
        options = dict(sample_weight=sample_weight, standardize=self.standardize)
        self._fit(constrained_lasso, X, y, self.radius, **options)
        return self
