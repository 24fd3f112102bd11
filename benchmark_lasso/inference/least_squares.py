"""Least squares with its t-tests and intervals. They hold for columns chosen without this y."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse, special

from benchmark_lasso.solve.columns import BLOCK_ENTRIES, Columns

# Relative sizes under this are rounding error.
NEGLIGIBLE = 1e-10
FEWEST_DEGREES = 0.5


class Estimates(NamedTuple):
    """Effects and their standard errors. An effect that is not identified has error inf."""

    coef: np.ndarray
    errors: np.ndarray
    freedom: Any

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

    def robust_estimates(self) -> Estimates:
        """Also for noise that is skewed, or larger in some rows than in others.

        Each error is the larger of the usual one and the HC2 sandwich's. Its degrees of freedom
        count the rows that carry the effect: k - 1 for a label that k rows have.
        """
        variances, fourth_powers = np.zeros((2, len(self.unit_coef)))
        for rows, units in _unit_rows(self.columns):
            basis = units @ self.whitening
            influence = (basis @ self.whitening.T) ** 2
            leverages = (basis**2).sum(axis=1) + self.columns.center / len(self.response)
            lifts = 1 / np.maximum(1 - leverages, NEGLIGIBLE)
            variances += (lifts * (self.response[rows] - units @ self.unit_coef) ** 2) @ influence
            fourth_powers += lifts @ influence**2
        variances = np.maximum(variances, self.squares / self.freedom * self.inflation)
        freedom = self.inflation**2 / np.maximum(fourth_powers, np.finfo(float).tiny)
        # One row alone cannot tell an effect from an outlier.
        errors = np.where(freedom > FEWEST_DEGREES, np.sqrt(variances), np.inf)
        return self.in_units(self.unit_coef, errors, freedom.clip(FEWEST_DEGREES, self.freedom))

    def in_units(self, coef: np.ndarray, errors: np.ndarray, freedom: Any) -> Estimates:
        """Estimates for the unit columns, as estimates for X's own."""
        norms = np.where(self.columns.norms > 0, self.columns.norms, 1.0)
        return Estimates(coef / norms, errors / norms, freedom)

    def residual(self) -> np.ndarray:
        block, offsets = self.columns.block(slice(None))
        coef = self.unit_coef * self.columns.inverse_norms
        return self.response - (block @ coef - offsets @ coef)


def _compressed(columns: Columns, response: np.ndarray) -> np.ndarray:
    """The unit columns, then the response, in as few rows as keep their inner products."""
    triangle = np.empty((0, columns.n_features + 1))
    for rows, units in _unit_rows(columns):
        block = np.column_stack([units, response[rows]])
        triangle = np.linalg.qr(np.vstack([triangle, block]), mode="r")
    return triangle


def _unit_rows(columns: Columns) -> Iterator[tuple[slice, np.ndarray]]:
    X = columns.X.tocsr() if sparse.issparse(columns.X) else columns.X
    step = max(BLOCK_ENTRIES // columns.n_features, 2 * columns.n_features)
    for start in range(0, columns.n_samples, step):
        rows = slice(start, start + step)
        block = X[rows].toarray() if sparse.issparse(X) else X[rows]
        yield rows, (block - columns.means) * columns.inverse_norms
