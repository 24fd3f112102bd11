"""Sure independence screening (Fan and Lv, 2008)."""

from numbers import Integral
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils._param_validation import Interval
from sklearn.utils.validation import check_is_fitted, validate_data

from benchmark_lasso.estimators.base import DTYPES
from benchmark_lasso.solve.columns import Columns


class SureScreening(SelectorMixin, BaseEstimator):
    """Keep the columns most correlated with y. Put a selector after it in a pipeline.

    Parameters
    ----------
    n_features : int or None
        How many columns to keep, or all if there are fewer. None is n / log(n), rounded down.

    Attributes
    ----------
    scores_ : each column's absolute correlation with y; zero for a constant column.
    support_ : a mask of the columns kept. Ties go to the earlier column.
    """

    _parameter_constraints = {"n_features": [Interval(Integral, 1, None, closed="left"), None]}

    def __init__(self, n_features: int | None = None) -> None:
        self.n_features = n_features

    def fit(self, X: Any, y: Any) -> Self:
        self._validate_params()
        X, y = validate_data(
            self,
            X,
            y,
            accept_sparse="csc",
            dtype=DTYPES,
            y_numeric=True,
            ensure_min_samples=2,
            ensure_all_finite=False,
        )
        y = y.astype(np.float64)
        columns = Columns(X, center=True)
        products = np.abs(columns.dot(y))
        self.scores_ = products * columns.inverse_norms / (np.linalg.norm(y - y.mean()) or 1.0)
        count = self.n_features or int(len(y) / np.log(len(y)))
        self.support_ = np.zeros(X.shape[1], dtype=bool)
        # Rounded, so that columns which are equal up to their units stay tied.
        self.support_[np.argsort(-self.scores_.round(12), kind="stable")[:count]] = True
        return self

    def _get_support_mask(self) -> np.ndarray:
        check_is_fitted(self)
        return self.support_

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.target_tags.required = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags
