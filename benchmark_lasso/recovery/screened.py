"""Sure screening, then the lasso: once, or in turn (Fan and Lv, 2008)."""

from typing import Any, Self

import numpy as np
from scipy import sparse

from benchmark_lasso.estimators.base import LinearRegressor
from benchmark_lasso.estimators.information import LassoIC
from benchmark_lasso.estimators.refit import refit
from benchmark_lasso.estimators.screening import SureScreening
from benchmark_lasso.estimators.tuning import tuning_grid
from benchmark_lasso.recovery.penalties import best_on_path, tolerance
from benchmark_lasso.solve.columns import Columns
from benchmark_lasso.solve.lasso import lasso_path

MOST_ROUNDS = 10


class ScreenedLasso(LinearRegressor):
    """Each fold is screened afresh: screening on all rows would show a fold its test rows."""

    def __init__(self, n_features: int | None = None, *, fit_intercept: bool = True) -> None:
        self.n_features = n_features
        self.fit_intercept = fit_intercept

    def fit(self, X: Any, y: Any) -> Self:
        X, y = self._validate(X, y)
        alphas = tuning_grid(X, y, self.fit_intercept)
        self.coef_, self.intercept_ = best_on_path(X, y, alphas, self._path)
        return self

    def _path(self, X: Any, y: np.ndarray, alphas: np.ndarray) -> tuple[Any, np.ndarray]:
        kept = SureScreening(self.n_features).fit(X, y).get_support(indices=True)
        path = lasso_path(
            X[:, kept], y, alphas=alphas, fit_intercept=self.fit_intercept, tol=tolerance(alphas)
        )
        found = sparse.coo_array(path.coefs)
        entries = (found.data, (found.row, kept[found.col]))
        return sparse.csr_array(entries, (len(alphas), X.shape[1])), path.intercepts


class IteratedScreening(LinearRegressor):
    """Screens against the residual, so it finds variables that y alone does not point to.

    Each round fills the model up to n / log n candidates, and the lasso chooses among them by
    extended BIC, priced for all p columns. It ends when a choice comes round again.
    """

    def __init__(self, *, fit_intercept: bool = True) -> None:
        self.fit_intercept = fit_intercept

    def fit(self, X: Any, y: Any) -> Self:
        X, y = self._validate(X, y)
        columns, size = Columns(X, self.fit_intercept), int(len(y) / np.log(max(len(y), 2)))
        lasso = LassoIC(fit_intercept=self.fit_intercept)
        support, residual = np.zeros(0, dtype=np.intp), y
        seen: set[tuple[int, ...]] = set()
        while tuple(support) not in seen and len(seen) < MOST_ROUNDS:
            seen.add(tuple(support))
            scores = SureScreening().fit(X, residual).scores_.round(12)
            scores[support] = np.inf
            weights = np.full(X.shape[1], np.inf)
            weights[np.argsort(-scores, kind="stable")[:size]] = 1.0
            support = np.flatnonzero(lasso.set_params(weights=weights).fit(X, y).coef_)
            slopes, intercept = refit(columns, y, support, self.fit_intercept)
            residual = y - X[:, support] @ slopes - intercept
        self.coef_, self.intercept_ = lasso.coef_, lasso.intercept_
        return self
