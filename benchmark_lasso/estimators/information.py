"""The lasso with its penalty chosen by an information criterion."""

from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import special
from sklearn.utils._param_validation import StrOptions

from benchmark_lasso.estimators import tuning
from benchmark_lasso.estimators.base import LinearRegressor, row_counts
from benchmark_lasso.estimators.parameters import FIT, NON_NEGATIVE
from benchmark_lasso.estimators.residuals import mean_squared_errors
from benchmark_lasso.solve.lasso import lasso_path
from benchmark_lasso.solve.problem import Floats, as_matrix, as_penalty_weights

# The second is tried if the best penalty is at the end of the first.
GRIDS = (
    {"alphas": 150, "eps": 1e-5, "tol": tuning.TOLERANCE},
    {"alphas": 210, "eps": tuning.DEEPEST, "tol": tuning.DEEP_TOLERANCE},
)


class LassoIC(LinearRegressor):
    """The point of the lasso's path that minimises n log(RSS / n) + a price for its k variables.

    Parameters
    ----------
    criterion : "ebic", "bic" or "aic"
        The price is 2k for AIC and k log n for BIC. EBIC (Chen and Chen, 2008) adds
        2 gamma log C(p, min(k, p / 2)) to BIC, for the number of models of that size.
    gamma : float
    fit_intercept, standardize, weights, positive
        As in `Lasso`.

    Attributes
    ----------
    coef_, intercept_, alpha_ : the model and its penalty.
    alphas_, criterion_ : the penalties compared, and the score of each.
    """

    _parameter_constraints = FIT | {
        "criterion": [StrOptions({"ebic", "bic", "aic"})],
        "gamma": [NON_NEGATIVE],
        "weights": ["array-like", None],
        "positive": ["boolean"],
    }

    def __init__(
        self,
        criterion: Literal["ebic", "bic", "aic"] = "ebic",
        gamma: float = 1.0,
        *,
        fit_intercept: bool = True,
        standardize: bool = True,
        weights: ArrayLike | None = None,
        positive: bool = False,
    ) -> None:
        self.criterion = criterion
        self.gamma = gamma
        self.fit_intercept = fit_intercept
        self.standardize = standardize
        self.weights = weights
        self.positive = positive

    def fit(self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        X, y = self._validate(X, y, scan=False)
        X, counts = as_matrix(X), row_counts(sample_weight, len(y))
        for grid in GRIDS:
            if self._choose(X, y, counts, grid) < grid["alphas"] - tuning.PAST_THE_BEST:
                break
        return self

    def _choose(self, X: Any, y: Floats, counts: Floats | None, grid: Any) -> int:
        """Fit, and say which penalty was best."""
        weights = as_penalty_weights(self.weights, X.shape[1])
        rows = np.ones(len(y)) if counts is None else counts
        penalised = np.ones(X.shape[1], bool) if weights is None else weights > 0
        n, p, free = rows.sum(), int(penalised.sum()), int((~penalised).sum())
        # Near an exact fit log(RSS) falls without bound, and would outweigh any price.
        most = max(int((n - free) / 2), 1)
        path = lasso_path(
            X,
            y,
            fit_intercept=self.fit_intercept,
            standardize=self.standardize,
            weights=weights,
            positive=self.positive,
            sample_weight=counts,
            max_support=most + free,
            **grid,
        )
        sizes = np.count_nonzero(path.coefs, axis=1) - np.count_nonzero(
            path.coefs[:, ~penalised], axis=1
        )
        count = np.argmax(np.append(sizes, most + 1) > most) or 1
        coefs, intercepts = path.coefs[:count], path.intercepts[:count]
        errors = mean_squared_errors(X, y, rows, coefs, intercepts)
        self.alphas_ = path.alphas[:count]
        self.criterion_ = n * np.log(np.maximum(errors, 1e-300)) + self._price(sizes[:count], n, p)
        best = np.argmax(self.criterion_ <= self.criterion_.min() + n * tuning.ROUNDING)
        self.alpha_, self.intercept_ = float(self.alphas_[best]), float(intercepts[best])
        self.coef_ = coefs[best].copy()
        return int(best)

    def _price(self, sizes: np.ndarray, n: float, p: int) -> np.ndarray:
        if self.criterion == "aic":
            return 2.0 * sizes
        price = sizes * np.log(n)
        if self.criterion == "ebic":
            k = np.minimum(sizes, p // 2)  # past that the count falls, and would favour all of X
            log_models = -np.log(p + 1) - special.betaln(k + 1, p - k + 1)
            price += 2 * self.gamma * log_models
        return price
