"""The adaptive lasso (Zou, 2006; Huang, Ma and Zhang, 2008)."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.linear_model import Ridge
from sklearn.utils._param_validation import StrOptions

from benchmark_lasso.estimators import tuning
from benchmark_lasso.estimators.parameters import NON_NEGATIVE, SELF_TUNED
from benchmark_lasso.estimators.units import (
    Standardize,
    penalty_used,
    product,
    split_penalty,
    standardizes,
)
from benchmark_lasso.solve.columns import WeightedColumns, rescaled
from benchmark_lasso.solve.lasso import lasso_path
from benchmark_lasso.solve.problem import Floats, as_penalty_weights

# The weights spread the knots of the path, so the grid goes deeper than the lasso's.
GRID_DEPTH, DEEPEST = 1e-5, 1e-14
PAST_THE_KNOT = 0.01


class AdaptiveLasso(tuning.TwoStage):
    """The lasso with the penalty alpha * sum(|w_j| / |v_j| ** gamma), for a first estimate v.

    Parameters
    ----------
    alpha : float, array of shape (p,) or None
        None chooses it by cross-validation, with the first stage refitted in each fold.
    gamma : float
    first_stage : "lasso", "ridge" or "marginal"
        The cross-validated lasso or ridge, or one regression per column. All work when p > n.
        A column whose first estimate is zero is left out.
    fit_intercept : bool
    standardize : "auto" or bool
        As in `RelaxedLasso`; only False leaves the first stage unstandardised. At gamma = 1 the
        penalty has no units of X, and `alpha_` is one number.
    weights : array of shape (p,) or None
        As in `Lasso`, for the second stage and for a first that is the lasso.
    cv : int or splitter

    Attributes
    ----------
    coef_, intercept_ : the model.
    alpha_, weights_ : the penalty and the weights 1 / |v_j| ** gamma used.
    first_stage_ : the fitted `LassoCV`, if that is the first stage.
    """

    _parameter_constraints = SELF_TUNED | {
        "gamma": [NON_NEGATIVE],
        "first_stage": [StrOptions({"lasso", "ridge", "marginal"})],
        "weights": ["array-like", None],
        "cv": ["cv_object"],
    }

    def __init__(
        self,
        alpha: float | ArrayLike | None = None,
        gamma: float = 1.0,
        *,
        first_stage: str = "lasso",
        fit_intercept: bool = True,
        standardize: Standardize = "auto",
        weights: ArrayLike | None = None,
        cv: Any = 5,
    ) -> None:
        self.alpha = alpha
        self.gamma = gamma
        self.first_stage = first_stage
        self.fit_intercept = fit_intercept
        self.standardize = standardize
        self.weights = weights
        self.cv = cv

    def _fit(self, columns: WeightedColumns, y: Floats, splits: Callable[[], list[Any]]) -> None:
        cv = splits() if self.alpha is None or self.first_stage == "lasso" else None
        first_estimate = self._tuned_first_stage(columns, y, cv)
        # On standardised columns the penalty is s |w| / |s v| ** gamma, for a column of scale s.
        power = 1 - self.gamma if standardizes(self.standardize, self.alpha) else 0
        first = first_estimate(columns)
        self.weights_ = self._weights(first)
        weights = self.weights_ * columns.scales**power
        if self.alpha is None:
            problem = dict(weights=weights, sample_weight=columns.counts)
            grid = tuning.tuning_grid(columns.X, y, columns.center, GRID_DEPTH, **problem)
            grid = tuning.deepened(grid, grid[0] * self._depth(first, columns, weights))
            tol = tuning.DEEP_TOLERANCE if len(grid) > tuning.GRID_SIZE else tuning.TOLERANCE

            def path(fold: WeightedColumns) -> tuning.Models:
                weights = self._weights(first_estimate(fold)) * fold.scales**power
                return _path(fold, y, grid, weights, tol)

            alpha, factors = float(grid[tuning.best_weighted_candidate(columns, y, path, cv)]), None
        else:
            alpha, factors = split_penalty(self.alpha, columns.n_features)
        coefs, intercepts = _path(columns, y, [alpha], product(weights, factors))
        self.coef_, self.intercept_ = coefs[0], float(intercepts[0])
        self.alpha_ = penalty_used(self, alpha, columns.scales**power if power else 1.0)

    def _weights(self, first: Floats) -> Floats:
        given = as_penalty_weights(self.weights, len(first))
        factors = np.ones(len(first)) if given is None else given
        with np.errstate(divide="ignore", invalid="ignore"):
            return np.where(factors == 0, 0.0, factors / np.abs(first) ** self.gamma)

    def _depth(self, first: Floats, columns: WeightedColumns, weights: Floats) -> float:
        """Past where the first stage's effects would enter, were the columns orthogonal.

        Most effects of a dense first stage are noise, so its median is deep enough.
        """
        knots = np.abs(first) * columns.scales**2 / np.where(weights == 0, np.inf, weights)
        if not knots.any():
            return GRID_DEPTH
        last = np.quantile(knots[knots > 0], 0 if self.first_stage == "lasso" else 0.5)
        return max(PAST_THE_KNOT * last / knots.max(), DEEPEST)

    def _tuned_first_stage(
        self, columns: WeightedColumns, y: Floats, cv: Any
    ) -> Callable[[WeightedColumns], Floats]:
        """The first stage with its own penalty fixed, ready to fit to any rows."""
        standardize = bool(self.standardize)  # this penalty is always chosen here

        def scales(columns: WeightedColumns) -> Floats:
            return columns.scales if standardize else np.ones(columns.n_features)

        if self.first_stage == "lasso":
            given = as_penalty_weights(self.weights, columns.n_features)
            self.first_stage_ = lasso = tuning.cross_validated_lasso(
                columns.X,
                y,
                columns.center,
                cv,
                sample_weight=columns.counts,
                standardize=standardize,
                weights=given,
            )
            return lambda fold: _path(fold, y, [lasso.alpha_], product(scales(fold), given))[0][0]
        if self.first_stage == "marginal":
            return lambda fold: fold.dot(y) * fold.inverse_norms**2
        factors = 1 / scales(columns)
        X = rescaled(columns.X, factors)
        penalty = tuning.cross_validated_ridge(X, y, columns.center, columns.counts).alpha_

        def ridge(fold: WeightedColumns) -> Floats:
            model = Ridge(penalty, fit_intercept=fold.center, tol=1e-12)
            return tuning.fit_ridge(model, X, y, fold.counts).coef_ * factors

        return ridge


def _path(
    columns: WeightedColumns, y: Floats, alphas: Any, weights: Any, tol: float = tuning.TOLERANCE
) -> tuning.Models:
    path = lasso_path(
        columns.X,
        y,
        alphas=alphas,
        weights=weights,
        fit_intercept=columns.center,
        sample_weight=columns.counts,
        tol=tol,
    )
    return path.coefs, path.intercepts
