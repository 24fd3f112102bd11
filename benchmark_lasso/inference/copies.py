"""The columns that could stand in for a variable."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from benchmark_lasso.solve.columns import Columns, blocks


def near_copies(
    X: Any, columns: ArrayLike, threshold: float = 0.8, most: int = 5
) -> list[tuple[np.ndarray, np.ndarray]]:
    """For each of `columns`, the indices and correlations of its `most` closest other columns.

    Only absolute correlations of at least `threshold` count. The closest comes first.
    """
    design, asked = Columns(X, center=True), np.asarray(columns, dtype=np.intp)
    if len(asked) == 0:
        return []
    scales, found = design.inverse_norms, []
    for part in blocks(len(asked), design.n_features):
        index = asked[part]
        # X is centred a block at a time, so that it is never copied whole.
        others = blocks(design.n_features, design.X.size / design.n_features + len(index))
        products = np.vstack(list(design.gram_rows(others, index)))
        correlations = np.clip(products.T * scales * scales[index, None], -1, 1)
        for column, row in zip(index, correlations, strict=True):
            close = np.setdiff1d(np.flatnonzero(np.abs(row) >= threshold), column)
            # Rounded, so that columns which are equal up to their units stay tied.
            close = close[np.argsort(-np.abs(row[close]).round(10), kind="stable")[:most]]
            found.append((close, row[close]))
    return found
