"""The columns of a dense or sparse design, centred on demand and a block at a time."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import sparse

from benchmark_lasso.solve.problem import as_matrix, column_summary, make_design

BLOCK_ENTRIES = 2_000_000


def blocks(count: int, entries_each: float) -> Iterator[slice]:
    """Cut range(count) into slices that each stand for about BLOCK_ENTRIES numbers."""
    step = max(1, int(BLOCK_ENTRIES / max(entries_each, 1)))
    return (slice(start, min(start + step, count)) for start in range(0, count, step))


def rescaled(X: Any, factors: np.ndarray) -> Any:
    """A copy of X with each column multiplied by its factor."""
    return sparse.csc_array(X @ sparse.diags_array(factors)) if sparse.issparse(X) else X * factors


class WeightedColumns:
    """The columns of X less their `means` (zero unless `center`), with row i counted `counts[i]`
    times. `norms` holds their Euclidean norms, exactly zero for a column that centring empties.
    """

    def __init__(self, X: Any, center: bool, counts: np.ndarray | None) -> None:
        X = as_matrix(X)
        if sparse.issparse(X):
            X = sparse.csc_array(X)
            if not X.has_canonical_format:
                X = X.copy()
                X.sum_duplicates()
        self.X, self.center, self.counts = X, center, counts
        self.n_samples, self.n_features = X.shape
        self.total = self.n_samples if counts is None else float(counts.sum())
        self.means, self.norms, _ = self._summary(np.zeros(self.n_samples))
        self.norms *= np.sqrt(self.total / self.n_samples)
        rounding = 2 * np.finfo(float).eps * np.sqrt(self.total) * np.abs(self.means)
        self.norms[self.norms <= rounding] = 0.0

    @property
    def inverse_norms(self) -> np.ndarray:
        """1 / norm, and zero for an empty column."""
        return np.divide(1, self.norms, out=np.zeros(self.n_features), where=self.norms > 0)

    @property
    def scales(self) -> np.ndarray:
        """What standardising divides by: the root mean square, or 1 for an empty column."""
        return np.where(self.norms > 0, self.norms / np.sqrt(self.total), 1.0)

    def dense(self, index: Any) -> np.ndarray:
        """The chosen columns as an array."""
        block = self.X[:, index]
        return (block.toarray() if sparse.issparse(block) else block) - self.means[index]

    def dot(self, vector: np.ndarray) -> np.ndarray:
        """The inner product of every column with `vector`."""
        return self._summary(vector)[2] * (self.norms > 0) * (self.total / self.n_samples)

    def standardized(self) -> tuple[Any, np.ndarray]:
        """A copy of X with columns of mean square 1, means aside, and the factors that made it."""
        factors = np.sqrt(self.total) * self.inverse_norms
        return rescaled(self.X, factors), factors

    def _summary(self, vector: np.ndarray) -> np.ndarray:
        return column_summary(make_design(self.X, vector, self.center, self.counts))


class Columns(WeightedColumns):
    """Each row counts once, and the products among the columns are known too."""

    def __init__(self, X: Any, center: bool) -> None:
        super().__init__(X, center, None)

    def gram(self, index: Any) -> np.ndarray:
        """The inner products among the chosen columns."""
        if sparse.issparse(self.X):
            return next(self.gram_rows([index], index))
        means = self.means[index]
        total = np.zeros((len(means), len(means)))
        for rows in blocks(self.n_samples, len(means)):
            block = self.X[rows, index] - means
            total += block.T @ block
        return total

    def gram_rows(self, row_sets: Any, cols: Any) -> Iterator[np.ndarray]:
        """The inner products of each of `row_sets` with the columns `cols`."""
        right, right_offsets = self.block(cols)
        for rows in row_sets:
            left, left_offsets = self.block(rows)
            product = left.T @ right
            if sparse.issparse(product):
                product = product.toarray() - self.n_samples * np.outer(left_offsets, right_offsets)
            yield product

    def block(self, index: Any) -> tuple[Any, np.ndarray]:
        """The chosen columns, and the means that are still to be taken off them."""
        means = self.means[index]
        if not sparse.issparse(self.X):
            return self.dense(index), np.zeros_like(means)
        # Subtracting a large mean after a product would cancel. A column whose mean exceeds its
        # spread is more than half full, so centring it at once costs little.
        now = np.where(np.abs(means) * np.sqrt(self.n_samples) > self.norms[index], means, 0.0)
        block = self.X[:, index].astype(np.float64)
        if now.any():
            ones = sparse.csc_array(np.ones((self.n_samples, 1)))
            block = block - ones @ sparse.csc_array(now[None])
        return block, means - now
