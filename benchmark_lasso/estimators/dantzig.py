"""The Dantzig selector as a scikit-learn estimator."""

from typing import Any, Self

from numpy.typing import ArrayLike

from benchmark_lasso.estimators.base import LinearRegressor, row_counts
from benchmark_lasso.estimators.parameters import CERTIFIED, NON_NEGATIVE
from benchmark_lasso.estimators.units import split_penalty
from benchmark_lasso.solve.columns import WeightedColumns, rescaled
from benchmark_lasso.solve.dantzig import dantzig_path


class DantzigSelector(LinearRegressor):
    """Minimises ||w||_1 subject to ||X'(y - Xw - b)||_inf <= n alpha.

    An `alpha` with one entry a column bounds each product, and weighs each |w_j|.

    Attributes
    ----------
    coef_, intercept_
    dual_coef_, gap_
        The dual vector that certifies the fit, and the gap: see `DantzigPath`.
    """

    _parameter_constraints = CERTIFIED | {"alpha": [NON_NEGATIVE, "array-like"]}

    def __init__(
        self,
        alpha: float | ArrayLike = 1.0,
        fit_intercept: bool = True,
        tol: float = 1e-9,
        *,
        standardize: bool = False,
    ) -> None:
        self.alpha = alpha
        self.fit_intercept = fit_intercept
        self.tol = tol
        self.standardize = standardize

    def fit(self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        X, y = self._validate(X, y, scan=False)
        alpha, factors = split_penalty(self.alpha, X.shape[1])
        if factors is not None:
            if self.standardize:
                counts = row_counts(sample_weight, len(y))
                factors = factors * WeightedColumns(X, self.fit_intercept, counts).scales
            X = rescaled(X, 1 / factors)
        path = dantzig_path(
            X,
            y,
            alphas=[alpha],
            fit_intercept=self.fit_intercept,
            tol=self.tol,
            sample_weight=sample_weight,
            standardize=self.standardize and factors is None,
        )
        self.coef_ = path.coefs[0] if factors is None else path.coefs[0] / factors
        self.intercept_, self.dual_coef_, self.gap_ = (
            path.intercepts[0],
            path.duals[0],
            path.gaps[0],
        )
        return self
