"""The Gauss-Dantzig selector (Candès and Tao, 2007)."""

from numbers import Real
from typing import Any, Self

import numpy as np
from sklearn.utils._param_validation import Interval

from benchmark_lasso.estimators.base import LinearRegressor
from benchmark_lasso.estimators.refit import refit
from benchmark_lasso.estimators.tuning import estimate_noise, universal_alpha
from benchmark_lasso.solve.columns import Columns
from benchmark_lasso.solve.dantzig import dantzig_path

THRESHOLD_IN_STANDARD_ERRORS = 0.25


class GaussDantzig(LinearRegressor):
    """Least squares on the columns whose Dantzig coefficient exceeds `threshold`.

    Parameters
    ----------
    alpha : float or None
        As in `DantzigSelector`. None is sigma max ||x_j|| sqrt(2 log p) / n.
    threshold : float or None
        In the coefficients' units. None is sigma / (4 ||x_j||) for column j.
    sigma : float or None
        The noise level for those two rules. None estimates it with a cross-validated lasso.
    fit_intercept : bool

    Attributes
    ----------
    coef_, intercept_ : the model.
    alpha_, dantzig_coef_ : the penalty used, and the first stage's coefficients.
    """

    _parameter_constraints = {
        "alpha": [Interval(Real, 0, None, closed="left"), None],
        "threshold": [Interval(Real, 0, None, closed="left"), None],
        "sigma": [Interval(Real, 0, None, closed="left"), None],
        "fit_intercept": ["boolean"],
    }

    def __init__(
        self,
        alpha: float | None = None,
        threshold: float | None = None,
        *,
        sigma: float | None = None,
        fit_intercept: bool = True,
    ) -> None:
        self.alpha = alpha
        self.threshold = threshold
        self.sigma = sigma
        self.fit_intercept = fit_intercept

    def fit(self, X: Any, y: Any) -> Self:
        self._validate_params()
        X, y = self._validate(X, y, scan=False)
        columns = Columns(X, self.fit_intercept)
        alpha, threshold = self.alpha, self.threshold
        if alpha is None or threshold is None:
            sigma = estimate_noise(X, y, self.fit_intercept) if self.sigma is None else self.sigma
            if alpha is None:
                alpha = universal_alpha(columns, sigma)
            if threshold is None:
                threshold = THRESHOLD_IN_STANDARD_ERRORS * sigma * columns.inverse_norms
        path = dantzig_path(X, y, alphas=[alpha], fit_intercept=self.fit_intercept)
        self.alpha_, self.dantzig_coef_ = float(alpha), path.coefs[0]
        support = np.flatnonzero(np.abs(self.dantzig_coef_) > threshold)
        self.coef_ = np.zeros(X.shape[1])
        self.coef_[support], self.intercept_ = refit(columns, y, support, self.fit_intercept)
        return self
