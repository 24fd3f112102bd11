"""Penalties in the units of the columns.

A penalty chosen from the data must select the same variables whatever their units, so it is chosen
on standardised columns. In the units of X it is then one number a column. `alpha` takes such a
vector, so that `alpha_` can always be given back.
"""

from typing import Any, Literal

import numpy as np

from benchmark_lasso.solve.problem import Floats, as_vector

type Standardize = bool | Literal["auto"]


def standardizes(standardize: Standardize, alpha: Any) -> bool:
    return alpha is None if standardize == "auto" else bool(standardize)


def split_penalty(alpha: Any, p: int) -> tuple[float, Floats | None]:
    """A number, and each column's factor on it if `alpha` has one entry a column."""
    if isinstance(alpha, float) or np.ndim(alpha) == 0:
        return float(alpha), None
    factors = as_vector("alpha", alpha, p, "column")
    if not (np.isfinite(factors).all() and factors.min() >= 0):
        raise ValueError("alpha must be finite and not negative")
    if not factors.any():
        return 0.0, None
    if not factors.all():
        raise ValueError("alpha must be positive for every column, or zero for all")
    return 1.0, factors


def product(first: Floats | None, second: Floats | None) -> Floats | None:
    """Of two factors on the columns' penalties, where None stands for ones."""
    return second if first is None else first if second is None else first * second


def penalty_used(estimator: Any, alpha: Any, scales: Any) -> Any:
    """The `alpha` that gives the same fit again, for one chosen on columns divided by `scales`."""
    if estimator.alpha is not None:
        return float(alpha) if np.ndim(estimator.alpha) == 0 else np.array(estimator.alpha, float)
    return alpha * scales if estimator.standardize == "auto" else alpha
