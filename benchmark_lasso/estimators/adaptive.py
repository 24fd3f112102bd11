"""The adaptive lasso (Zou, 2006; Huang, Ma and Zhang, 2008)."""

from collections.abc import Callable
from numbers import Real
from typing import Any, Self

import numpy as np
from sklearn.linear_model import Ridge
from sklearn.utils._param_validation import Interval, StrOptions

from benchmark_lasso.estimators import tuning
from benchmark_lasso.estimators.base import LinearRegressor
from benchmark_lasso.solve.columns import Columns
from benchmark_lasso.solve.lasso import lasso_path

# The weights spread the knots of the path, so the grid goes deeper than the lasso's.
GRID_DEPTH = 1e-5


class AdaptiveLasso(LinearRegressor):
    """The lasso with the penalty alpha * sum(|w_j| / |v_j| ** gamma), for a first estimate v.

    Parameters
    ----------
    alpha : float or None
        None chooses it by cross-validation, with the first stage refitted in each fold.
    gamma : float
    first_stage : "lasso", "ridge" or "marginal"
        The cross-validated lasso or ridge, or one regression per column. All work when p > n.
        A column whose first estimate is zero is left out.
    fit_intercept : bool
    cv : int or splitter

    Attributes
    ----------
    coef_, intercept_ : the model.
    alpha_, weights_ : the penalty and the weights 1 / |v_j| ** gamma used.
    """

    _parameter_constraints = {
        "alpha": [Interval(Real, 0, None, closed="left"), None],
        "gamma": [Interval(Real, 0, None, closed="left")],
        "first_stage": [StrOptions({"lasso", "ridge", "marginal"})],
        "fit_intercept": ["boolean"],
        "cv": ["cv_object"],
    }

    def __init__(
        self,
        alpha: float | None = None,
        gamma: float = 1.0,
        *,
        first_stage: str = "lasso",
        fit_intercept: bool = True,
        cv: Any = 5,
    ) -> None:
        self.alpha = alpha
        self.gamma = gamma
        self.first_stage = first_stage
        self.fit_intercept = fit_intercept
        self.cv = cv

    def fit(self, X: Any, y: Any) -> Self:
        self._validate_params()
        X, y = self._validate(X, y, scan=False)
        cv = self.cv
        if self.alpha is None:
            cv = list(tuning.folds(cv).split(X, y))  # both stages read the splits
        first_estimate = self._tuned_first_stage(X, y, cv)

        def weights(X: Any, y: np.ndarray) -> np.ndarray:
            with np.errstate(divide="ignore"):
                return 1 / np.abs(first_estimate(X, y)) ** self.gamma

        self.weights_ = weights(X, y)
        alpha = self.alpha
        if alpha is None:
            grid = tuning.alpha_grid(X, y, self.fit_intercept, self.weights_, GRID_DEPTH)
            best = tuning.best_candidate(
                X, y, lambda X, y: self._path(X, y, grid, weights(X, y)), cv
            )
            alpha = grid[best]
        coefs, intercepts = self._path(X, y, [alpha], self.weights_)
        self.alpha_, self.coef_, self.intercept_ = float(alpha), coefs[0], float(intercepts[0])
        return self

    def _tuned_first_stage(
        self, X: Any, y: np.ndarray, cv: Any
    ) -> Callable[[Any, np.ndarray], np.ndarray]:
        """The first stage with its own penalty fixed, ready to fit to any rows."""
        if self.first_stage == "lasso":
            alphas = [tuning.cross_validated_lasso(X, y, self.fit_intercept, cv).alpha_]
            return lambda X, y: self._path(X, y, alphas)[0][0]
        if self.first_stage == "ridge":
            penalty = tuning.cross_validated_ridge(X, y, self.fit_intercept).alpha_
            ridge = Ridge(penalty, fit_intercept=self.fit_intercept, tol=1e-12)
            return lambda X, y: tuning.fit_ridge(ridge, X, y).coef_
        return self._marginal_slopes

    def _marginal_slopes(self, X: Any, y: np.ndarray) -> np.ndarray:
        columns = Columns(X, self.fit_intercept)
        return columns.dot(y) * columns.inverse_norms**2

    def _path(
        self, X: Any, y: np.ndarray, alphas: Any, weights: np.ndarray | None = None
    ) -> tuple[np.ndarray, np.ndarray]:
        settings: dict[str, Any] = dict(fit_intercept=self.fit_intercept, tol=tuning.TOLERANCE)
        path = lasso_path(X, y, alphas=alphas, weights=weights, **settings)
        return path.coefs, path.intercepts
