"""The sparse Riesz condition: the eigenvalues of every rank x rank block of X'X / n."""

import math
from dataclasses import dataclass
from itertools import combinations, islice
from numbers import Integral, Real
from typing import Any

import numpy as np
from sklearn.utils import check_scalar

from benchmark_lasso.solve.columns import Columns, blocks
from benchmark_lasso.theory.conditions import HypothesisError, absolute_correlations

# The number of subsets times rank squared: the Gram entries that an enumeration visits.
MAX_ENUMERATED_ENTRIES = 100_000_000


@dataclass(frozen=True)
class RieszBounds:
    """lower <= ||X_A v||^2 / (n ||v||^2) <= upper, for every set A of `rank` columns.

    `probability` is the chance that this holds: 1 for a certificate, the confidence for a
    random design, and None for a sampled range, which is no certificate.
    """

    rank: int
    lower: float
    upper: float
    method: str
    probability: float | None = 1.0


def riesz_exact(X: Any, rank: int, *, center: bool = False) -> RieszBounds:
    """The best constants, from every subset of `rank` columns."""
    columns = Columns(X, center)
    p = columns.n_features
    _check_rank(rank, p)
    if _log_binomial(p, rank) + 2 * math.log(rank) > math.log(MAX_ENUMERATED_ENTRIES):
        raise ValueError(
            f"There are too many subsets of {rank} among {p:,} columns: their number times rank "
            f"squared is limited to {MAX_ENUMERATED_ENTRIES:,}. Use riesz_from_correlations."
        )
    if rank == 1:
        return _from_eigenvalues(columns.norms**2, columns, rank, "enumeration", 1.0)
    gram = columns.gram(slice(None))
    subsets = combinations(range(p), rank)
    extremes = []
    for part in blocks(math.comb(p, rank), rank**2):
        index = np.array(list(islice(subsets, part.stop - part.start)))
        eigenvalues = np.linalg.eigvalsh(gram[index[:, :, None], index[:, None, :]])
        extremes += [eigenvalues.min(), eigenvalues.max()]
    return _from_eigenvalues(np.array(extremes), columns, rank, "enumeration", 1.0)


def riesz_from_correlations(X: Any, rank: int, *, center: bool = False) -> RieszBounds:
    """Certified constants from each column's `rank` - 1 largest correlations.

    The off-diagonal part of a block of correlations has a spectral norm of at most delta, the
    smaller of its largest row sum and its Frobenius norm.
    """
    columns = Columns(X, center)
    p = columns.n_features
    _check_rank(rank, p)
    row_sum, row_squares = 0.0, []
    for rows in absolute_correlations(columns):
        largest = np.partition(rows, p - rank, axis=1)[:, p - rank + 1 :]
        row_sum = max(row_sum, largest.sum(axis=1).max())
        row_squares.append((largest**2).sum(axis=1))
    delta = min(row_sum, math.sqrt(np.sort(np.concatenate(row_squares))[-rank:].sum()))
    if columns.norms.min() == 0:
        raise HypothesisError(
            f"Column {columns.norms.argmin()} is empty, so no sparse Riesz condition holds."
        )
    if delta >= 1:
        raise HypothesisError(
            f"The correlations certify no sparse Riesz condition of rank {rank}: "
            f"they add up to delta = {delta:.3g}, which is not under 1."
        )
    squares = columns.norms**2 / columns.n_samples
    lower, upper = (1 - delta) * squares.min(), (1 + delta) * squares.max()
    return RieszBounds(rank, float(lower), float(upper), "correlations")


def riesz_gaussian(
    n_samples: int,
    n_features: int,
    rank: int,
    *,
    spectrum: tuple[float, float] = (1.0, 1.0),
    confidence: float = 0.95,
) -> RieszBounds:
    """Constants that hold with probability `confidence` for independent centred Gaussian rows.

    `spectrum` bounds the eigenvalues of the rows' covariance. This is Davidson and Szarek's
    bound on extreme singular values, with a union bound over the subsets.
    """
    check_scalar(n_samples, "n_samples", Integral, min_val=1)
    _check_rank(rank, n_features)
    check_scalar(confidence, "confidence", Real, min_val=0, max_val=1, include_boundaries="neither")
    if not 0 < spectrum[0] <= spectrum[1]:
        raise HypothesisError(f"The spectrum needs 0 < smallest <= largest, but is {spectrum}.")
    exponent = _log_binomial(n_features, rank) + math.log(2 / (1 - confidence))
    spread = math.sqrt(rank) + math.sqrt(2 * exponent)
    deviation = spread / math.sqrt(n_samples)
    if not deviation < 1:
        raise HypothesisError(
            f"The Gaussian bound of rank {rank} among {n_features:,} columns needs more than "
            f"{spread**2:,.0f} samples, and there are {n_samples:,}."
        )
    lower, upper = (1 - deviation) ** 2 * spectrum[0], (1 + deviation) ** 2 * spectrum[1]
    return RieszBounds(rank, lower, upper, "Gaussian design", confidence)


def riesz_sampled(
    X: Any, rank: int, *, n_subsets: int = 200, seed: int = 0, center: bool = False
) -> RieszBounds:
    """The range seen on random subsets. It is no certificate: the true range is wider."""
    columns = Columns(X, center)
    _check_rank(rank, columns.n_features)
    check_scalar(n_subsets, "n_subsets", Integral, min_val=1)
    subsets = random_subsets(columns.n_features, rank, n_subsets, seed)
    eigenvalues = np.array([np.linalg.eigvalsh(columns.gram(index)) for index in subsets])
    return _from_eigenvalues(eigenvalues, columns, rank, "sampled, no certificate", None)


def random_subsets(count: int, size: int, n_subsets: int, seed: int) -> np.ndarray:
    """One sorted random subset of range(count) a row."""
    rng = np.random.default_rng(seed)
    return np.sort([rng.choice(count, size, replace=False) for _ in range(n_subsets)])


def _from_eigenvalues(
    eigenvalues: np.ndarray, columns: Columns, rank: int, method: str, probability: float | None
) -> RieszBounds:
    lower, upper = eigenvalues.min() / columns.n_samples, eigenvalues.max() / columns.n_samples
    singular = rank > 1 and lower <= 10 * rank * np.finfo(float).eps * upper
    return RieszBounds(rank, 0.0 if singular else float(lower), float(upper), method, probability)


def _check_rank(rank: int, n_features: int) -> None:
    check_scalar(rank, "rank", Integral, min_val=1, max_val=n_features)


def _log_binomial(count: int, size: int) -> float:
    return math.lgamma(count + 1) - math.lgamma(size + 1) - math.lgamma(count - size + 1)
