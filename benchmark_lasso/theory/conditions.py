"""The irrepresentable value, the coherence, and the size of the small coefficients."""

from collections.abc import Iterator
from numbers import Integral
from typing import Any

import numpy as np
from sklearn.utils import check_array, check_scalar

from benchmark_lasso.solve.columns import Columns, blocks

MAX_PAIRWISE_COLUMNS = 50_000
MAX_ETA2_COEFFICIENTS = 22
MAX_ETA2_GRAM_COLUMNS = 5_000


class HypothesisError(ValueError):
    """A hypothesis of a theorem fails, so there is no bound. The message says which."""


def irrepresentable_value(X: Any, coef: Any, *, center: bool = True) -> float:
    """Zhao and Yu's max |G[j, S] G[S, S]^-1 sign(coef[S])| over j outside the support S.

    Under 1, the lasso can recover the signs of `coef`; over 1, it cannot.
    """
    columns = Columns(X, center)
    coef = _as_coef(coef, columns.n_features)
    support = np.flatnonzero(coef)
    if len(support) == 0:
        return 0.0
    rank = 0
    if len(support) <= columns.n_samples:
        scales = columns.inverse_norms[support]
        # The shortest v with X_S'v = sign is X_S G[S, S]^-1 sign.
        direction, _, rank, _ = np.linalg.lstsq(
            (columns.dense(support) * scales).T, np.sign(coef[support]) * scales
        )
    if rank < len(support):
        raise HypothesisError(
            f"The {len(support)} columns of the support are linearly dependent, "
            "so the irrepresentable value is not defined."
        )
    return float(np.abs(np.delete(columns.dot(direction), support)).max(initial=0.0))


def coherence(X: Any, *, center: bool = True) -> float:
    """The largest absolute correlation between two columns; without `center`, their cosine."""
    return max(float(rows.max()) for rows in absolute_correlations(Columns(X, center)))


def absolute_correlations(columns: Columns) -> Iterator[np.ndarray]:
    """The matrix of absolute cosines, with a zero diagonal, some rows at a time."""
    p = columns.n_features
    if p > MAX_PAIRWISE_COLUMNS:
        raise ValueError(
            f"X has {p:,} columns; comparing every pair is limited to {MAX_PAIRWISE_COLUMNS:,}."
        )
    scales = columns.inverse_norms
    parts = list(blocks(p, p))
    for part, rows in zip(parts, columns.gram_rows(parts, slice(None)), strict=True):
        rows = np.minimum(np.abs(rows) * scales[part, None] * scales, 1.0)
        np.fill_diagonal(rows[:, part], 0.0)
        yield rows


def eta1(coef: Any, q: int) -> float:
    """The l1 norm of the small coefficients: all but the `q` largest."""
    coef = _as_coef(coef)
    return float(np.abs(coef[_small(coef, q)]).sum())


def eta2(X: Any, coef: Any, q: int, *, center: bool = True) -> float:
    """The largest ||X_A coef_A|| over the subsets A of the small coefficients, by enumeration."""
    columns = Columns(X, center)
    coef = _as_coef(coef, columns.n_features)
    small = _small(coef, q)
    if len(small) > MAX_ETA2_COEFFICIENTS:
        raise ValueError(
            f"There are {len(small):,} small non-zero coefficients; enumerating their subsets is "
            f"limited to {MAX_ETA2_COEFFICIENTS}. Use eta2_bound."
        )
    terms = columns.gram(small) * np.outer(coef[small], coef[small])
    largest = 0.0
    for part in blocks(2 ** len(small), len(small)):
        members = (np.arange(part.start, part.stop)[:, None] >> np.arange(len(small))) & 1
        largest = max(largest, ((members @ terms) * members).sum(axis=1).max())
    return float(np.sqrt(largest))


def eta2_bound(X: Any, coef: Any, q: int, *, center: bool = True) -> float:
    """An upper bound on `eta2` at any size, which may stand for it in the theorem."""
    columns = Columns(X, center)
    coef = _as_coef(coef, columns.n_features)
    small = _small(coef, q)
    if len(small) > MAX_ETA2_GRAM_COLUMNS:
        return float(np.abs(coef[small]) @ columns.norms[small])
    # No subset can do better than to collect every positive term of the squared norm.
    parts = [small[part] for part in blocks(len(small), len(small))]
    total = sum(
        np.maximum(rows * np.outer(coef[part], coef[small]), 0.0).sum()
        for part, rows in zip(parts, columns.gram_rows(parts, small), strict=True)
    )
    return float(np.sqrt(total))


def _as_coef(coef: Any, n_features: int | None = None) -> np.ndarray:
    coef = check_array(coef, ensure_2d=False, dtype=np.float64, input_name="coef")
    if coef.shape != (n_features or len(coef),):
        raise ValueError(f"coef has shape {coef.shape}; it needs one entry per column of X.")
    return coef


def _small(coef: np.ndarray, q: int) -> np.ndarray:
    """The indices of the non-zero coefficients outside the q largest."""
    check_scalar(q, "q", Integral, min_val=0, max_val=len(coef))
    rest = np.argsort(-np.abs(coef), kind="stable")[q:]
    return rest[coef[rest] != 0]
