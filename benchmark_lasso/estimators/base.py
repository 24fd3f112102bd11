"""What the linear estimators share: input checks and prediction."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

_FLOATS = [np.float64, np.float32]


def _plain(array: Any, ndim: int) -> bool:
    return (
        type(array) in (np.ndarray, sparse.csc_array, sparse.csc_matrix)
        and array.ndim == ndim
        and array.size > 0
        and array.dtype in _FLOATS
    )


class LinearRegressor(RegressorMixin, BaseEstimator):
    """A model X @ coef_.T + intercept_, on dense or sparse X."""

    coef_: NDArray[np.float64]
    intercept_: Any

    def predict(self, X: Any) -> NDArray[np.float64]:
        check_is_fitted(self)
        X = validate_data(self, X, accept_sparse=["csr", "csc"], dtype=_FLOATS, reset=False)
        return X @ self.coef_.T + self.intercept_

    @property
    def sparse_coef_(self) -> sparse.csr_array:
        return sparse.csr_array(np.atleast_2d(self.coef_))

    def _validate(self, X: Any, y: ArrayLike, *, scan: bool = True) -> tuple[Any, NDArray[Any]]:
        """scikit-learn's checks. Leave out the `scan` for NaN if X goes straight to a solver."""
        if not scan and _plain(X, 2) and _plain(y, 1):
            # The solver checks the rest. scikit-learn's checks take longer than a small fit.
            self.n_features_in_ = X.shape[1]
            self.__dict__.pop("feature_names_in_", None)
            return X, np.asarray(y, dtype=np.float64)
        X, y = validate_data(
            self,
            X,
            y,
            accept_sparse="csc",
            dtype=_FLOATS,
            ensure_all_finite=scan,
            y_numeric=True,
            multi_output=self.__sklearn_tags__().target_tags.multi_output,
        )
        return X, np.asarray(y, dtype=np.float64)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags
