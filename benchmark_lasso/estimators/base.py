"""What the linear estimators share: input checks, prediction and the names of the columns."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data
lazy import pandas as pd

from benchmark_lasso.estimators.parameters import check_parameters
from benchmark_lasso.estimators.residuals import predictions
from benchmark_lasso.solve.problem import Floats, as_matrix, as_sample_weight

# The solvers read these in place. Any other becomes the first.
DTYPES = [np.dtype(name) for name in ("float64", "float32", "int8", "uint8")]
_CONTAINERS = {np.ndarray, np.memmap, sparse.csc_array, sparse.csc_matrix}


class LinearRegressor(RegressorMixin, BaseEstimator):
    """A model X @ coef_.T + intercept_, on dense or sparse X."""

    penalty = "l1"  # so that SelectFromModel keeps the non-zeros, not those above the mean

    coef_: Floats
    intercept_: Any

    def predict(self, X: Any) -> Floats:
        check_is_fitted(self)
        X = validate_data(self, X, accept_sparse=["csr", "csc"], dtype=DTYPES, reset=False)
        return predictions(X, self.coef_) + self.intercept_

    @property
    def sparse_coef_(self) -> sparse.csr_array:
        return sparse.csr_array(np.atleast_2d(self.coef_))

    @property
    def named_coef_(self) -> Any:
        """The non-zero coefficients, by column name. With several targets, one column each."""
        table = pd.DataFrame(self.coef_.T, column_names(self))
        table = table[table.any(axis=1)]
        return table if self.coef_.ndim == 2 else table[0].rename("coefficient")

    def _validate(self, X: Any, y: Any, *, scan: bool = True) -> tuple[Any, Floats]:
        """scikit-learn's checks. Leave out the `scan` for NaN if X goes straight to a solver."""
        check_parameters(self)
        # scikit-learn's checks take longer than a small fit, and the solver repeats most of them.
        if not scan and _plain(X, 2) and _plain(y, 1):
            self.n_features_in_ = X.shape[1]
            self.__dict__.pop("feature_names_in_", None)
            return X, np.asarray(y, dtype=np.float64)
        if not scan and _plain_frame(X) and _plain(target := np.asarray(y), 1):
            self.feature_names_in_ = np.array(X.columns, dtype=object)
            self.n_features_in_ = X.shape[1]
            return as_matrix(X.to_numpy()), target.astype(np.float64, copy=False)
        X, y = validate_data(
            self,
            X,
            y,
            accept_sparse="csc",
            dtype=DTYPES,
            ensure_all_finite=scan,
            y_numeric=True,
            multi_output=self.__sklearn_tags__().target_tags.multi_output,
        )
        return X, np.asarray(y.toarray() if sparse.issparse(y) else y, dtype=np.float64)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


def column_names(model: Any) -> NDArray[Any]:
    """The names of the DataFrame that the model was fitted on, or else the columns' numbers."""
    return getattr(model, "feature_names_in_", np.arange(model.n_features_in_))


def row_counts(sample_weight: ArrayLike | None, n: int) -> Floats | None:
    """How many observations each row stands for, where a rule needs the size of the sample.

    Whole numbers count repeated rows. Other weights are relative, and average 1 over the rows used.
    """
    if sample_weight is None:
        return None
    relative = as_sample_weight(sample_weight, n)
    given = np.full(n, np.asarray(sample_weight, dtype=np.float64))
    return given if (given % 1 == 0).all() else relative * (np.count_nonzero(relative) / n)


def _plain(array: Any, ndim: int) -> bool:
    return (
        type(array) in _CONTAINERS
        and array.ndim == ndim
        and 0 not in array.shape
        and array.dtype in DTYPES
    )


def _plain_frame(X: Any) -> bool:
    """Whether X is a pandas DataFrame of NumPy's numbers, under distinct names."""
    return (
        hasattr(X, "iloc")
        and X.ndim == 2
        and not X.empty
        and X.columns.dtype == "str"
        and X.columns.is_unique
        and all(isinstance(dtype, np.dtype) and dtype.kind in "fiu" for dtype in set(X.dtypes))
    )
