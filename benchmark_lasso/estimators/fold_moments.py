"""Cross-validation on tall, dense X, which is then read once rather than once a fold.

A fold's rows matter only through the products among the columns of [X, y, 1]. Those of a training
set are the sum over the other folds, and their square root is a small design with the same lasso.
"""

from typing import Any

import numpy as np
from scipy.linalg.lapack import dpstrf

from benchmark_lasso.solve.problem import Floats

MOST_COLUMNS = 1000  # past this, the products cost more than the paths
MOST_ENTRIES = 2**25  # over all the folds: 256 MiB
_ENTRIES_PER_BLOCK = 2**19


def moments_pay(X: Any, splits: list[tuple[Any, Any]]) -> bool:
    """Whether X is tall and dense, and each fold trains on exactly the other folds' test rows."""
    n, p = X.shape
    if not isinstance(X, np.ndarray) or p > min(MOST_COLUMNS, n // 4):
        return False

    def covers_once(*parts: Any) -> bool:
        return bool((np.bincount(np.concatenate(parts), minlength=n) == 1).all())

    return (
        len(splits) * (p + 2) ** 2 <= MOST_ENTRIES
        and covers_once(*(test for _, test in splits))
        and all(covers_once(train, test) for train, test in splits)
    )


def moments(X: Any, y: Floats, rows: Any, weight: Floats | None, centre: Floats) -> Floats:
    """Z'WZ over these rows, for Z = [X, y, 1] less `centre`, so that no offset cancels."""
    p = X.shape[1]
    total = np.zeros((p + 2, p + 2))
    block: Any
    for block in np.array_split(rows, 1 + len(rows) * p // _ENTRIES_PER_BLOCK):
        Z = np.ones_like(X, np.float64, shape=(len(block), p + 2))
        if len(block) and (np.diff(block) == 1).all():
            block = slice(block[0], block[-1] + 1)
        np.subtract(X[block], centre[:p], out=Z[:, :p])
        Z[:, p] = y[block] - centre[p]
        if weight is not None:
            Z *= np.sqrt(weight[block, None])
        total += Z.T @ Z
    return total


def small_problem(train: Floats, fit_intercept: bool) -> tuple[Floats, Floats]:
    """Rows [X, y] whose lasso, at the same alpha and with no intercept, is that of these moments.

    Also the means that were taken off them.
    """
    products = train / train[-1, -1]
    means = products[-1, :-1] * fit_intercept
    scales = np.sqrt(products.diagonal()[:-1])
    scales[scales == 0] = 1
    correlations = (products[:-1, :-1] - np.outer(means, means)) / np.outer(scales, scales)
    factor, pivots, rank, _ = dpstrf(correlations)
    rows = np.zeros((max(rank, 1), len(scales)), order="F")
    rows[:rank, pivots - 1] = np.triu(factor[:rank])
    return rows * (scales * np.sqrt(len(rows))), means


def mean_squared_errors(test: Floats, coefs: Floats, means: Floats) -> Floats:
    """On the test rows, for each row of coefficients fitted to `small_problem`."""
    mix = np.column_stack([-coefs, np.ones(len(coefs)), coefs @ means[:-1] - means[-1]])
    return np.maximum(((mix @ test) * mix).sum(axis=1), 0) / test[-1, -1]
