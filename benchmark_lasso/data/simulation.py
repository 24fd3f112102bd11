"""Random designs with a chosen correlation between columns, dense or sparse."""

import numpy as np
import psutil
from scipy import sparse

from benchmark_lasso.data.parameters import as_number, check_choice, check_count
from benchmark_lasso.tables.matrix import Matrix, solver_layout

DESIGNS = ("independent", "autoregressive", "equicorrelated", "block")
BLOCK_WIDTH = 10


def simulate_design(
    n_samples: int,
    n_features: int,
    design: str,
    rho: float,
    density: float,
    rng: np.random.Generator,
) -> Matrix:
    """Columns i and j have correlation 0, rho**|i - j|, rho, or rho within blocks of ten."""
    check_count("n_samples", n_samples, 1)
    check_count("n_features", n_features, 1)
    check_choice("design", design, DESIGNS)
    rho, density = as_number("rho", rho), as_number("density", density)
    if not 0 <= rho < 1:
        raise ValueError(f"rho must be at least 0 and below 1; got {rho}.")
    if not 0 < density <= 1:
        raise ValueError(f"density must be above 0 and at most 1; got {density}.")
    n_bytes = (8 if density == 1 else 12) * density * n_samples * n_features
    if n_bytes > psutil.virtual_memory().total:
        raise ValueError(
            f"A {n_samples} x {n_features} design of density {density:g} takes "
            f"{n_bytes / 1e9:,.0f} GB, more than this machine's memory."
        )

    shape = (n_samples, n_features)
    if design == "independent" or rho == 0:
        return _independent(shape, density, rng)
    if design == "autoregressive":
        if density == 1:
            return _dense_chain(shape, rho, rng)
        return _sparse_chain(shape, rho, density, rng)
    width = BLOCK_WIDTH if design == "block" else n_features
    return _shared_factors(shape, rho, density, width, rng)


def _independent(shape: tuple[int, int], density: float, rng: np.random.Generator) -> Matrix:
    n_samples, n_features = shape
    if density == 1:
        return rng.standard_normal((n_features, n_samples)).T
    # Geometric gaps between non-zeros visit them in CSC order, in time linear in their number.
    positions = rng.geometric(density, _enough_draws(density * n_samples * n_features))
    np.cumsum(positions, out=positions)
    indptr = np.searchsorted(positions, np.arange(n_features + 1) * n_samples, side="right")
    positions = positions[: indptr[-1]]
    positions -= 1
    positions %= n_samples
    rows = positions.astype(np.int32 if n_samples < 2**31 else np.int64)
    del positions
    return sparse.csc_matrix((rng.standard_normal(rows.size), rows, indptr), shape=shape)


def _enough_draws(expected: float) -> int:
    """Ten standard deviations above a count's mean."""
    return int(expected + 10 * np.sqrt(expected)) + 50


def _dense_chain(shape: tuple[int, int], rho: float, rng: np.random.Generator) -> Matrix:
    X = _independent(shape, 1.0, rng)
    X[:, 1:] *= np.sqrt(1 - rho**2)
    for j in range(1, shape[1]):
        X[:, j] += rho * X[:, j - 1]
    return X


def _sparse_chain(
    shape: tuple[int, int], rho: float, density: float, rng: np.random.Generator
) -> Matrix:
    """An entry repeats its left neighbour with probability rho, and is drawn afresh otherwise.

    Mixing columns, as the dense chain does, would fill the matrix. Here the rows, laid end to
    end, are runs of equal values with geometric lengths, and only the non-zero runs are built.
    """
    n_samples, n_features = shape
    n_runs = _enough_draws(density * (1 - rho) * n_samples * n_features)
    zero_runs = rng.geometric(density, n_runs) - 1
    gaps = zero_runs + (zero_runs > 0) * rng.negative_binomial(np.maximum(zero_runs, 1), 1 - rho)
    lengths = rng.geometric(1 - rho, n_runs)
    n_runs = int(np.searchsorted(np.cumsum(gaps + lengths), n_samples * n_features)) + 1
    positions = np.repeat(np.cumsum(gaps[:n_runs]), lengths[:n_runs])
    values = np.repeat(rng.standard_normal(lengths[:n_runs].size), lengths[:n_runs])
    del zero_runs, gaps, lengths
    positions += np.arange(positions.size)
    indptr = np.searchsorted(positions, np.arange(n_samples + 1) * n_features)
    positions %= n_features
    by_rows = sparse.csr_matrix((values[: indptr[-1]], positions[: indptr[-1]], indptr), shape)
    del positions
    return solver_layout(by_rows)


def _shared_factors(
    shape: tuple[int, int], rho: float, density: float, width: int, rng: np.random.Generator
) -> Matrix:
    """Each column is its own noise plus a factor that it shares with its block."""
    n_samples, n_features = shape
    part_density = 1 - np.sqrt(1 - density)  # the union of the two parts has the density asked
    X = _independent(shape, part_density, rng)
    X *= np.sqrt(1 - rho)
    if density < 1:
        factors = _independent((n_samples, -(-n_features // width)), part_density, rng)
        return X + (np.sqrt(rho) * factors)[:, np.arange(n_features) // width]
    for start in range(0, n_features, width):
        X[:, start : start + width] += np.sqrt(rho) * rng.standard_normal((n_samples, 1))
    return X
