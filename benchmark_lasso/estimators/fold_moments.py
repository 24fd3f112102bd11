"""Cross-validation on tall, dense X, which is then read once rather than once a fold.

A fold's rows matter only through the products among the columns of [X, y, 1]. Those of a training
set are the sum over the other folds.
"""

from collections.abc import Iterator
from functools import reduce
from typing import Any

import numpy as np

from benchmark_lasso.estimators.folds import Fold, is_partition
from benchmark_lasso.solve.path import Path
from benchmark_lasso.solve.problem import Floats

MOST_ENTRIES = 2**25  # over all the folds: 256 MiB
_SAMPLED_ROWS = 64
_ENTRIES_PER_BLOCK = 2**17
_LEAST_ROWS_PER_BLOCK = 1024  # fewer would not repay adding their products to the total


def moments_pay(X: Any, folds: list[Fold]) -> bool:
    n, p = X.shape
    small = len(folds) * (p + 2) ** 2 <= MOST_ENTRIES
    return isinstance(X, np.ndarray) and p <= 0.8 * n and small and is_partition(folds)


def typical_row(X: Any, y: Floats, weight: Floats | None) -> Floats:
    """Medians of [X, y] over some rows. A mean could be dragged from every fold by one outlier."""
    rows = np.arange(len(y)) if weight is None else np.flatnonzero(weight)
    rows = rows[:: 1 + len(rows) // _SAMPLED_ROWS]
    return np.median(np.column_stack([X[rows], y[rows]]), axis=0)


def moments(X: Any, y: Floats, rows: Any, weight: Floats | None, centre: Floats) -> Floats:
    """Z'WZ over these rows, for Z = [X, y, 1] less `centre`, so that no offset cancels."""
    p = X.shape[1]
    size = max(_ENTRIES_PER_BLOCK // p, _LEAST_ROWS_PER_BLOCK)
    sums = np.zeros((p + 2, p + 2))
    block: Any
    for block in np.array_split(rows, -(-len(rows) // size)):
        Z = np.empty_like(X, np.float64, shape=(len(block), p + 2))
        if (np.diff(block) == 1).all():
            block = slice(block[0], block[-1] + 1)
        np.subtract(X[block], centre[:p], out=Z[:, :p])
        Z[:, p], Z[:, p + 1] = y[block] - centre[p], 1
        if weight is not None:
            Z *= np.sqrt(weight[block, None])
        sums += Z.T @ Z
    return sums


def total(*parts: Floats) -> Floats:
    return reduce(np.add, parts)


def sums_of_others(parts: list[Floats], *outside: Floats) -> Iterator[Floats]:
    """For each part, the sum of the rest. Taking it from the total instead could cancel."""
    if len(parts) == 1:
        yield outside[0]
        return
    left, right = parts[: len(parts) // 2], parts[len(parts) // 2 :]
    yield from sums_of_others(left, total(*right, *outside))
    yield from sums_of_others(right, total(*left, *outside))


def errors_from_moments(test: Floats, path: Path) -> Floats:
    """On the test rows, for each of the path's solutions."""
    mix = np.column_stack([-path.coefs, np.ones(len(path.coefs)), -path.intercepts])
    return np.maximum(((mix @ test) * mix).sum(axis=1), 0) / test[-1, -1]
