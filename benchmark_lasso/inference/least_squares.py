"""Least squares with its t-tests and intervals. They hold for columns chosen without this y."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse, special

from benchmark_lasso.solve.columns import BLOCK_ENTRIES, Columns

# Relative sizes under this are rounding error.
NEGLIGIBLE = 1e-10


class Estimates(NamedTuple):
    """Effects and their standard errors. An effect that is not identified has error inf."""

    coef: np.ndarray
    errors: np.ndarray
    freedom: int

    def p_values(self) -> np.ndarray:
        return 2 * special.stdtr(self.freedom, -np.abs(self.coef) / self.errors)

    def interval(self, level: float) -> tuple[np.ndarray, np.ndarray]:
        """The ends of the intervals that miss with probability `level`."""
        margins = -special.stdtrit(self.freedom, level / 2) * self.errors
        return self.coef - margins, self.coef + margins


class LeastSquares:
    """The regression of y on the columns `support`, each scaled to norm 1.

    Those columns times `whitening` are an orthonormal basis of their span.
    """

    def __init__(self, X: Any, y: np.ndarray, support: ArrayLike, fit_intercept: bool) -> None:
        self.columns = Columns(X[:, np.asarray(support, dtype=np.intp)], fit_intercept)
        self.response = y - y.mean() if fit_intercept else y
        data = _compressed(self.columns, self.response)
        model, target = data[:, :-1], data[:, -1]
        left, singular, right = np.linalg.svd(model, full_matrices=False)
        spanned = singular > NEGLIGIBLE * singular[0]
        self.freedom = int(len(y) - spanned.sum() - fit_intercept)
        if self.freedom < 1:
            raise ValueError(f"{len(y)} rows are too few to test {model.shape[1]} columns.")
        self.whitening = right[spanned].T / singular[spanned]
        self.unit_coef = self.whitening @ (left[:, spanned].T @ target)
        # With an exact fit, rounding error over rounding error would look like an effect.
        rounding = max(1e-14 * float(np.linalg.norm(y)), np.finfo(float).tiny ** 0.25)
        self.squares = max(float(np.linalg.norm(target - model @ self.unit_coef)), rounding) ** 2
        identified = (right[spanned] ** 2).sum(axis=0) > 1 - NEGLIGIBLE
        self.inflation = np.where(identified, (self.whitening**2).sum(axis=1), np.inf)

    def estimates(self) -> Estimates:
        errors = np.sqrt(self.squares / self.freedom * self.inflation)
        return self.in_units(self.unit_coef, errors, self.freedom)

    def in_units(self, coef: np.ndarray, errors: np.ndarray, freedom: int) -> Estimates:
        """Estimates for the unit columns, as estimates for X's own."""
        norms = np.where(self.columns.norms > 0, self.columns.norms, 1.0)
        return Estimates(coef / norms, errors / norms, freedom)

    def residual(self) -> np.ndarray:
        block, offsets = self.columns.block(slice(None))
        coef = self.unit_coef * self.columns.inverse_norms
        return self.response - (block @ coef - offsets @ coef)


def _compressed(columns: Columns, response: np.ndarray) -> np.ndarray:
    """The unit columns, then the response, in as few rows as keep their inner products."""
    width, scales = columns.n_features + 1, columns.inverse_norms
    X = columns.X.tocsr() if sparse.issparse(columns.X) else columns.X
    step = max(BLOCK_ENTRIES // width, 2 * width)
    triangle = np.empty((0, width))
    for start in range(0, columns.n_samples, step):
        rows = X[start : start + step]
        rows = ((rows.toarray() if sparse.issparse(rows) else rows) - columns.means) * scales
        block = np.column_stack([rows, response[start : start + step]])
        triangle = np.linalg.qr(np.vstack([triangle, block]), mode="r")
    return triangle
