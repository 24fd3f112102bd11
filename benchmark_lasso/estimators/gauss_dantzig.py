"""The Gauss-Dantzig selector (Candès and Tao, 2007)."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from benchmark_lasso.estimators.dantzig import DantzigSelector
from benchmark_lasso.estimators.parameters import NON_NEGATIVE, SELF_TUNED
from benchmark_lasso.estimators.refit import refit
from benchmark_lasso.estimators.tuning import TwoStage, estimate_noise, universal_alpha
from benchmark_lasso.estimators.units import Standardize, penalty_used, standardizes
from benchmark_lasso.solve.columns import WeightedColumns
from benchmark_lasso.solve.problem import Floats

LEAST_THRESHOLD = 0.25  # in standard errors, as Candès and Tao set it
LEVEL = 0.05


class GaussDantzig(TwoStage):
    """Least squares on the columns whose Dantzig coefficient exceeds `threshold`.

    Parameters
    ----------
    alpha : float, array of shape (p,) or None
        As in `DantzigSelector`. None is sigma ||x_j|| sqrt(2 log p) / n for column j.
    threshold : float or None
        In the coefficients' units. None is the fewest standard errors, sigma / ||x_j||, that pure
        noise passes in 5% of fits at the default alpha, and at least a quarter of one.
    sigma : float or None
        The noise level for those two rules. None estimates it with a cross-validated lasso.
    fit_intercept : bool
    standardize : "auto" or bool
        As in `RelaxedLasso`. False gives every column the penalty of the longest.
    cv : int or splitter

    Attributes
    ----------
    coef_, intercept_ : the model.
    alpha_, dantzig_coef_ : the penalty used, and the first stage's coefficients.
    """

    _parameter_constraints = SELF_TUNED | {
        "threshold": [NON_NEGATIVE, None],
        "sigma": [NON_NEGATIVE, None],
        "cv": ["cv_object"],
    }

    def __init__(
        self,
        alpha: float | ArrayLike | None = None,
        threshold: float | None = None,
        *,
        sigma: float | None = None,
        fit_intercept: bool = True,
        standardize: Standardize = "auto",
        cv: Any = 5,
    ) -> None:
        self.alpha = alpha
        self.threshold = threshold
        self.sigma = sigma
        self.fit_intercept = fit_intercept
        self.standardize = standardize
        self.cv = cv

    def _fit(self, columns: WeightedColumns, y: Floats, splits: Callable[[], list[Any]]) -> None:
        X, counts, centre = columns.X, columns.counts, columns.center
        alpha, standardize = self.alpha, standardizes(self.standardize, self.alpha)
        threshold: Any = self.threshold
        if alpha is None or threshold is None:
            sigma = self.sigma
            if sigma is None:
                scaled = bool(self.standardize)
                sigma = estimate_noise(X, y, centre, splits(), counts=counts, standardize=scaled)
            if alpha is None:
                alpha = universal_alpha(columns, sigma, standardize=standardize)
            if threshold is None:
                threshold = _threshold(columns.n_features) * sigma * columns.inverse_norms
        selector = DantzigSelector(alpha, centre, standardize=standardize)
        self.dantzig_coef_ = selector.fit(X, y, counts).coef_
        self.alpha_ = penalty_used(self, alpha, columns.scales)
        support = np.flatnonzero(np.abs(self.dantzig_coef_) > threshold)
        self.coef_ = np.zeros(columns.n_features)
        self.coef_[support], self.intercept_ = refit(columns, y, support, centre)


def _threshold(p: int) -> float:
    """Among few columns noise often passes sqrt(2 log p), so the threshold makes up the rest."""
    return max(-special.ndtri(LEVEL / (2 * p)) - np.sqrt(2 * np.log(max(p, 2))), LEAST_THRESHOLD)
