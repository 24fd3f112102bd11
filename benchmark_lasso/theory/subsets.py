"""Every subset of some number of columns: visited in turn, or bounded all at once."""

import math
from collections.abc import Iterator
from itertools import combinations, islice
from numbers import Integral

import numpy as np
from sklearn.utils import check_scalar

from benchmark_lasso.solve.columns import Columns, blocks
from benchmark_lasso.theory.conditions import absolute_correlations

# The number of subsets times rank squared: the Gram entries that an enumeration visits.
MAX_ENUMERATED_ENTRIES = 100_000_000


def check_rank(rank: int, n_features: int, name: str = "rank") -> None:
    check_scalar(rank, name, Integral, min_val=1, max_val=n_features)


def log_binomial(count: int, size: int) -> float:
    return math.lgamma(count + 1) - math.lgamma(size + 1) - math.lgamma(count - size + 1)


def check_enumerable(n_features: int, rank: int, alternative: str, repeats: int = 1) -> None:
    entries = log_binomial(n_features, rank) + math.log(repeats * rank**2)
    if entries > math.log(MAX_ENUMERATED_ENTRIES):
        raise ValueError(
            f"There are too many subsets of {rank} among {n_features:,} columns: their number "
            f"times their size squared is limited to {MAX_ENUMERATED_ENTRIES:,}. Use {alternative}."
        )


def every_block(gram: np.ndarray, rank: int) -> Iterator[np.ndarray]:
    """The principal rank x rank blocks, a stack at a time."""
    subsets = combinations(range(len(gram)), rank)
    for part in blocks(math.comb(len(gram), rank), rank**2):
        index = np.array(list(islice(subsets, part.stop - part.start)))
        yield gram[index[:, :, None], index[:, None, :]]


def largest_sums(columns: Columns, count: int) -> tuple[float, np.ndarray]:
    """Of each column's `count` largest correlations: the greatest sum, and each sum of squares."""
    first = columns.n_features - count
    row_sum, row_squares = 0.0, []
    for rows in absolute_correlations(columns):
        largest = np.partition(rows, first - 1, axis=1)[:, first:]
        row_sum = max(row_sum, float(largest.sum(axis=1).max()))
        row_squares.append((largest**2).sum(axis=1))
    return row_sum, np.concatenate(row_squares)


def off_diagonal_norm(columns: Columns, rank: int) -> float:
    """Bounds that norm in any block of correlations, by its row sums or its Frobenius norm."""
    row_sum, row_squares = largest_sums(columns, rank - 1)
    return min(row_sum, math.sqrt(np.sort(row_squares)[-rank:].sum()))
