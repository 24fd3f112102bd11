"""The sparse Riesz condition: the eigenvalues of every rank x rank block of X'X / n."""

import math
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

import numpy as np
from sklearn.utils import check_scalar

from benchmark_lasso.solve.columns import Columns
from benchmark_lasso.theory.conditions import HypothesisError
from benchmark_lasso.theory.subsets import (
    check_enumerable,
    check_rank,
    every_block,
    log_binomial,
    off_diagonal_norm,
)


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


def riesz_exact(X: Any, rank: int, *, center: bool = True) -> RieszBounds:
    """The best constants, from every subset of `rank` columns."""
    columns = Columns(X, center)
    p = columns.n_features
    check_rank(rank, p)
    check_enumerable(p, rank, "riesz_from_correlations")
    if rank == 1:
        return _from_eigenvalues(columns.norms**2, columns, rank, "enumeration", 1.0)
    extremes = []
    for stack in every_block(columns.gram(slice(None)), rank):
        eigenvalues = np.linalg.eigvalsh(stack)
        extremes += [eigenvalues.min(), eigenvalues.max()]
    return _from_eigenvalues(np.array(extremes), columns, rank, "enumeration", 1.0)


def riesz_from_correlations(X: Any, rank: int, *, center: bool = True) -> RieszBounds:
    """Certified constants from each column's `rank` - 1 largest correlations."""
    columns = Columns(X, center)
    check_rank(rank, columns.n_features)
    delta = off_diagonal_norm(columns, rank)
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
    center: bool = True,
) -> RieszBounds:
    """Constants that hold with probability `confidence` for independent Gaussian rows.

    `spectrum` bounds the eigenvalues of the rows' covariance. This is Davidson and Szarek's
    bound on extreme singular values, with a union bound over the subsets. Without `center`, the
    rows must have mean zero.
    """
    check_scalar(n_samples, "n_samples", Integral, min_val=1)
    check_rank(rank, n_features)
    check_scalar(confidence, "confidence", Real, min_val=0, max_val=1, include_boundaries="neither")
    if not 0 < spectrum[0] <= spectrum[1]:
        raise HypothesisError(f"The spectrum needs 0 < smallest <= largest, but is {spectrum}.")
    exponent = log_binomial(n_features, rank) + math.log(2 / (1 - confidence))
    spread = math.sqrt(rank) + math.sqrt(2 * exponent)
    freedom = n_samples - center  # centred, n Gaussian rows have the Gram matrix of n - 1
    if not spread**2 < freedom:
        raise HypothesisError(
            f"The Gaussian bound of rank {rank} among {n_features:,} columns needs more than "
            f"{spread**2 + center:,.0f} samples, and there are {n_samples:,}."
        )
    lower = (math.sqrt(freedom) - spread) ** 2 / n_samples * spectrum[0]
    upper = (math.sqrt(freedom) + spread) ** 2 / n_samples * spectrum[1]
    return RieszBounds(rank, lower, upper, "Gaussian design", confidence)


def riesz_sampled(
    X: Any, rank: int, *, n_subsets: int = 200, seed: int = 0, center: bool = True
) -> RieszBounds:
    """The range seen on random subsets. It is no certificate: the true range is wider."""
    columns = Columns(X, center)
    check_rank(rank, columns.n_features)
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
