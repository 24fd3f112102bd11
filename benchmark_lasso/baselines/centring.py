"""An intercept for libraries that fit none, at the least cost."""

from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse


class Centred:
    """The problem with its intercept taken out.

    A dense X is centred in a copy, unless it is centred already. A sparse X is left as it is, and
    `pending` holds the means that its products must still take away.
    """

    def __init__(self, X: Any, y: np.ndarray, fit_intercept: bool) -> None:
        self.X, self.y = X, y
        self.x_means, self.y_mean = np.zeros(X.shape[1]), 0.0
        self.pending: np.ndarray | None = None
        if not fit_intercept:
            return
        self.x_means = X.T @ np.ones(len(y)) / len(y)
        self.y_mean = y[0] + np.mean(y - y[0])  # exact for a constant y
        self.y = y - self.y_mean
        if sparse.issparse(X):
            self.pending = self.x_means
        elif np.any(np.abs(self.x_means) > 1e-10 * (np.abs(X[0]) + np.abs(X[-1]))):
            self.X = X - self.x_means

    def with_intercept(self, coef: Any) -> tuple[Any, Any]:
        """For one vector of coefficients, or one a row."""
        return coef, self.y_mean - coef @ self.x_means

    def offsets(self) -> dict[str, np.ndarray]:
        """`pending`, as the path functions of scikit-learn and celer take it."""
        if self.pending is None:
            return {}
        return {"X_offset": self.pending, "X_scale": np.ones_like(self.pending)}

    def predict(self, coef: np.ndarray) -> np.ndarray:
        fit = self.X @ coef
        return fit if self.pending is None else fit - self.pending @ coef

    def correlate(self, centred_vector: np.ndarray) -> np.ndarray:
        return self._transpose @ centred_vector

    @cached_property
    def _transpose(self) -> Any:
        return self.X.T  # for a small sparse X, making it costs more than the product

    def columns(self, indices: Any) -> np.ndarray:
        block = self.X[:, indices]
        block = block.toarray() if sparse.issparse(block) else block
        return block if self.pending is None else block - self.pending[indices]

    def gram(self) -> np.ndarray:
        gram = self.X.T @ self.X
        gram = gram.toarray() if sparse.issparse(gram) else gram
        if self.pending is not None:
            gram -= len(self.y) * np.outer(self.pending, self.pending)
        return gram

    def norms(self) -> np.ndarray:
        if not sparse.issparse(self.X):
            return np.sqrt(np.einsum("ij,ij->j", self.X, self.X))
        squares = self.X.power(2).T @ np.ones(len(self.y))
        if self.pending is not None:
            squares = np.maximum(squares - len(self.y) * self.pending**2, 0.0)
        return np.sqrt(squares)


class Rescaled(Centred):
    """Centred, and in units near 1, for libraries whose thresholds are absolute.

    X is rescaled only where its units are extreme, because that takes a copy.
    """

    def __init__(self, X: Any, y: np.ndarray, fit_intercept: bool) -> None:
        super().__init__(X, y, fit_intercept)
        self.y_unit = np.abs(self.y).max() or 1.0
        self.y = self.y / self.y_unit
        entries = self.X.data if sparse.issparse(X) else self.X.ravel(order="K")
        size = np.abs(entries[:: entries.size // 1000 | 1]).max(initial=0.0) or 1.0
        self.x_unit = 1.0 if 1e-3 < size < 1e3 else size
        if self.x_unit != 1.0:
            self.X = self.X / self.x_unit
            self.pending = None if self.pending is None else self.pending / self.x_unit

    def penalties(self, lmbd: Any, l1_ratio: float = 1.0) -> tuple[Any, Any]:
        """The l1 and the ridge penalty, in the new units."""
        return lmbd * l1_ratio / self.x_unit / self.y_unit, lmbd * (1 - l1_ratio) / self.x_unit**2

    def radius(self, radius: float) -> float:
        return radius * self.x_unit / self.y_unit

    def with_intercept(self, coef: Any) -> tuple[Any, Any]:
        """In the problem's own units again."""
        return super().with_intercept(coef * (self.y_unit / self.x_unit))
