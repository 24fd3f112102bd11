"""The judge's view of the data: centred when there is an intercept, without cancellation."""

from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

EPSILON = float(np.finfo(np.float64).eps)
# Centring on the fly loses the digits that a column's mean has over its spread.
MAX_MEAN_OVER_SPREAD = 16
MAX_DENSE_ENTRIES = 100_000_000


class CentredData:
    """Products with the centred X. X itself is copied only if a column sits far from zero.

    Attributes
    ----------
    y : the centred response.
    x_means, y_mean : what centring took away; zero without an intercept.
    """

    def __init__(self, X: Any, y: np.ndarray, fit_intercept: bool) -> None:
        self.n_samples, self.n_features = X.shape
        self.fit_intercept = fit_intercept
        self._X = X
        self._means = self.x_means = np.zeros(self.n_features)
        self.y, self.y_mean = y, 0.0
        if fit_intercept:
            self._centre_columns()
            self.y = self.centre(y - y[0])
            self.y_mean = float(y[0] + np.mean(y - y[0]))

    def _centre_columns(self) -> None:
        self._means = self.x_means = _column_means(self._X)
        variances = _squared_norms(self._X) / self.n_samples - self._means**2
        far = self._means**2 > MAX_MEAN_OVER_SPREAD**2 * variances
        if far.any():
            # Taking away one of the column's own entries is exact, and zeroes a constant column.
            shifts = np.where(far, _dense(self._X[:1]).ravel(), 0.0)
            self._X = _shifted(self._X, shifts)
            self._means = _column_means(self._X)
            self.x_means = shifts + self._means

    def centre(self, vectors: np.ndarray) -> np.ndarray:
        return vectors - vectors.mean(axis=0) if self.fit_intercept else vectors

    def predict(self, coef: np.ndarray) -> np.ndarray:
        """X coef, reading only the columns in use when they are few."""
        support = np.flatnonzero(coef)
        if 8 * len(support) < self.n_features:
            return self.centre(self._X[:, support] @ coef[support])
        return self.centre(self._X @ coef)

    def residual(self, coef: np.ndarray) -> np.ndarray:
        return self.y - self.predict(coef)

    def correlate(self, vectors: np.ndarray) -> np.ndarray:
        """X' vectors, for one vector or one a column: a pass over X."""
        return self._X.T @ self.centre(vectors)

    def max_correlation(self, vectors: np.ndarray) -> Any:
        return np.abs(self.correlate(vectors)).max(axis=0)

    def columns(self, indices: Any) -> np.ndarray:
        return _dense(self._X[:, indices]) - self._means[indices]

    def intercept_error(self, coef: np.ndarray, intercept: float) -> float:
        """Distance to the best intercept for `coef`, less what float64 cannot resolve."""
        error = abs(self.y_mean - self.x_means @ coef - intercept)
        rounding = 8 * EPSILON * (abs(self.y_mean) + np.abs(self.x_means) @ np.abs(coef))
        return max(float(error - rounding), 0.0)

    @cached_property
    def norms(self) -> np.ndarray:
        squares = _squared_norms(self._X) - self.n_samples * self._means**2
        return np.sqrt(np.maximum(squares, 0.0))

    @cached_property
    def lambda_max(self) -> float:
        return float(self.max_correlation(self.y))


def _dense(X: Any) -> np.ndarray:
    return X.toarray() if sparse.issparse(X) else X


def _column_means(X: Any) -> np.ndarray:
    return X.T @ np.ones(X.shape[0]) / X.shape[0]


def _squared_norms(X: Any) -> np.ndarray:
    if sparse.issparse(X):
        squares = sparse.csc_matrix((X.data**2, X.indices, X.indptr), shape=X.shape)
        return squares.T @ np.ones(X.shape[0])
    return np.einsum("ij,ij->j", X, X)


def _shifted(X: Any, shifts: np.ndarray) -> Any:
    if sparse.issparse(X):
        # A column that is far from zero has hardly a zero in it, so this fills in next to nothing.
        return X - sparse.csc_matrix(np.ones((X.shape[0], 1))) @ sparse.csc_matrix(shifts)
    return X - shifts
