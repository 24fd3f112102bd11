"""The designs of the speed matrix. The solvers were tuned on none of them."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from benchmark_lasso.data.simulation import simulate_design

LAYOUTS = ("F", "C", "sparse")
# Rows and columns when dense; rows, columns and density when sparse.
SIZES = {"small": ((120, 250), (300, 700, 0.04)), "large": ((700, 5500), (2500, 16_000, 0.004))}


@dataclass(frozen=True)
class Input:
    name: str
    X: Any
    y: np.ndarray
    coef: np.ndarray
    alpha_max: float

    @property
    def alpha(self) -> float:
        return 0.1 * self.alpha_max

    @property
    def grid(self) -> np.ndarray:
        return self.alpha_max * np.geomspace(1, 0.03, 40)

    def dense(self) -> np.ndarray:
        """For the peers that take nothing else."""
        return self.X if isinstance(self.X, np.ndarray) else self.X.toarray(order="F")


def make_input(size: str, layout: str) -> Input:
    rng = np.random.default_rng(7)
    dense_shape, sparse_shape = SIZES[size]
    n, p, density = sparse_shape if layout == "sparse" else (*dense_shape, 1.0)
    X: Any = simulate_design(n, p, "block", 0.5, density, rng)
    coef = np.zeros(p)
    coef[rng.choice(p, 15, replace=False)] = rng.standard_normal(15)
    signal = X @ coef
    y = signal + signal.std() / 3 * rng.standard_normal(n)
    alpha_max = np.abs(X.T @ (y - y.mean())).max() / n
    X = np.ascontiguousarray(X) if layout == "C" else X
    return Input(f"{size} {layout}", X, y, coef, alpha_max)
