"""Sure screening, then the lasso, cross-validated as one method."""

from typing import Any, Self

import numpy as np
from scipy import sparse

from benchmark_lasso.estimators.base import LinearRegressor
from benchmark_lasso.estimators.screening import SureScreening
from benchmark_lasso.estimators.tuning import TOLERANCE, best_candidate, tuning_grid
from benchmark_lasso.solve.lasso import lasso_path


class ScreenedLasso(LinearRegressor):
    """Each fold is screened afresh: screening on all rows would show a fold its test rows."""

    def __init__(self, n_features: int | None = None, *, fit_intercept: bool = True) -> None:
        self.n_features = n_features
        self.fit_intercept = fit_intercept

    def fit(self, X: Any, y: Any) -> Self:
        X, y = self._validate(X, y)
        alphas = tuning_grid(X, y, self.fit_intercept)
        best = best_candidate(X, y, lambda X, y: self._path(X, y, alphas))
        coefs, intercepts = self._path(X, y, alphas[[best]])
        self.coef_, self.intercept_ = coefs.toarray()[0], float(intercepts[0])
        return self

    def _path(self, X: Any, y: np.ndarray, alphas: np.ndarray) -> tuple[Any, np.ndarray]:
        kept = SureScreening(self.n_features).fit(X, y).get_support(indices=True)
        path = lasso_path(
            X[:, kept], y, alphas=alphas, fit_intercept=self.fit_intercept, tol=TOLERANCE
        )
        found = sparse.coo_array(path.coefs)
        entries = (found.data, (found.row, kept[found.col]))
        return sparse.csr_array(entries, (len(alphas), X.shape[1])), path.intercepts
