"""The restricted isometry and orthogonality constants of Candès and Tao, for unit-norm columns."""

import math
from itertools import combinations
from typing import Any

import numpy as np

from benchmark_lasso.solve.columns import Columns
from benchmark_lasso.theory.conditions import HypothesisError
from benchmark_lasso.theory.subsets import (
    check_enumerable,
    check_rank,
    every_block,
    largest_sums,
    off_diagonal_norm,
)


def restricted_isometry(X: Any, k: int, *, center: bool = True) -> float:
    """delta_k: how far from 1 an eigenvalue of the correlations among `k` columns can be."""
    columns = _unit_columns(X, center, k)
    check_enumerable(columns.n_features, k, "restricted_isometry_bound")
    if k == 1:
        return 0.0
    stacks = every_block(_correlations(columns), k)
    return max(float(np.abs(np.linalg.eigvalsh(stack) - 1).max()) for stack in stacks)


def restricted_isometry_bound(X: Any, k: int, *, center: bool = True) -> float:
    """An upper bound on delta_k, from each column's largest correlations."""
    return off_diagonal_norm(_unit_columns(X, center, k), k)


def restricted_orthogonality(X: Any, k: int, m: int, *, center: bool = True) -> float:
    """theta_k,m: the largest norm of the correlations between disjoint sets of `k` and `m`."""
    columns = _unit_columns(X, center, k, m)
    alternative = "restricted_orthogonality_bound"
    check_enumerable(columns.n_features, k + m, alternative, repeats=math.comb(k + m, k))
    largest = 0.0
    for stack in every_block(_correlations(columns), k + m):
        for first in combinations(range(k + m), k):
            between = np.delete(stack[:, first], first, axis=2)
            largest = max(largest, float(np.linalg.matrix_norm(between, ord=2).max()))
    return largest


def restricted_orthogonality_bound(X: Any, k: int, m: int, *, center: bool = True) -> float:
    """An upper bound on theta_k,m: the smaller of Schur's and the Frobenius norm's."""
    columns = _unit_columns(X, center, k, m)
    row_sum, row_squares = largest_sums(columns, m)
    schur = row_sum * largest_sums(columns, k)[0]
    return math.sqrt(min(schur, np.sort(row_squares)[-k:].sum()))


def _unit_columns(X: Any, center: bool, *sizes: int) -> Columns:
    columns = Columns(X, center)
    for size in (*sizes, sum(sizes)):
        check_rank(size, columns.n_features, "the number of columns asked for")
    if columns.norms.min() == 0:
        raise HypothesisError(f"Column {columns.norms.argmin()} is empty, so it has no unit norm.")
    return columns


def _correlations(columns: Columns) -> np.ndarray:
    return columns.gram(slice(None)) / np.outer(columns.norms, columns.norms)
