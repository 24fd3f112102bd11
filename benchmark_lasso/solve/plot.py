"""Draws a coefficient path."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib import pyplot

from benchmark_lasso.solve.path import Path

_MOST_LABELS = 15


def plot_path(
    path: Path, against: str = "alpha", names: Sequence[str] | None = None, ax: Any = None
) -> Any:
    """Draw each coefficient that is ever non-zero against "alpha" or the l1 "radius".

    With `names`, one per feature, a legend lists the largest. Returns the matplotlib axes.
    """
    if against not in ("alpha", "radius"):
        raise ValueError(f'against must be "alpha" or "radius", got {against!r}')
    if names is not None and len(names) != path.coefs.shape[1]:
        raise ValueError(f"names must hold {path.coefs.shape[1]} names, got {len(names)}")
    ax = ax or pyplot.subplots()[1]
    position = path.alphas if against == "alpha" else path.l1_norms
    order, sizes = position.argsort(), np.abs(path.coefs).max(axis=0)
    features = (-sizes).argsort()[: np.count_nonzero(sizes)]
    lines = ax.plot(position[order], path.coefs[np.ix_(order, features)])
    ax.set(xlabel="alpha" if against == "alpha" else "l1 norm", ylabel="coefficient")
    if names is not None:
        labels = np.asarray(names)[features[:_MOST_LABELS]]
        for text in ax.legend(lines[:_MOST_LABELS], list(labels)).get_texts():
            text.set_parse_math(False)
    return ax
