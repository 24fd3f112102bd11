"""Plant a known coefficient vector in a design, and draw the response."""

from typing import Any

import numpy as np

from benchmark_lasso.data.parameters import as_number, check_choice, check_count
from benchmark_lasso.tables.matrix import Matrix
from benchmark_lasso.tables.scaling import column_deviations

SIGNALS = ("sparse", "decaying")


def plant_truth(
    X: Matrix, n_nonzero: int, signal: str, snr: float, rng: np.random.Generator
) -> dict[str, Any]:
    """Return `X`, `y = X @ coef + sigma * noise`, and `truth`: `coef`, `sigma` and `n_large`.

    `n_nonzero` random columns get effects of size 1 + |N(0, 1)| per standard deviation, so the
    columns' units do not matter. A `decaying` signal gives every other column a small effect
    too: (n_nonzero / rank)**2 / 4. `snr` is std(X @ coef) / sigma.
    """
    check_count("the number of non-zero coefficients", n_nonzero, 0)
    check_choice("signal", signal, SIGNALS)
    snr = as_number("snr", snr)
    if not snr > 0:
        raise ValueError(f"snr must be positive (inf for no noise); got {snr}.")

    deviations = column_deviations(X)
    ranked = rng.permutation(np.flatnonzero(deviations))
    if n_nonzero > ranked.size:
        raise ValueError(
            f"Cannot plant {n_nonzero} non-zero coefficients: "
            f"the design has {ranked.size} columns that are not constant."
        )
    sizes = 1 + np.abs(rng.standard_normal(n_nonzero))
    if signal == "decaying":
        ranks = np.arange(n_nonzero + 1, ranked.size + 1)
        sizes = np.concatenate([sizes, (n_nonzero / ranks) ** 2 / 4])
    columns = ranked[: sizes.size]
    coef = np.zeros(X.shape[1])
    coef[columns] = rng.choice([-1.0, 1.0], sizes.size) * sizes / deviations[columns]

    mean_response = X @ coef
    sigma = float(mean_response.std() / snr) if n_nonzero else 1.0
    y = mean_response + sigma * rng.standard_normal(X.shape[0])
    return dict(X=X, y=y, truth=dict(coef=coef, sigma=sigma, n_large=n_nonzero))
