"""Small designs that are known to break lasso solvers."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.linalg import solve_triangular

from benchmark_lasso.data.parameters import check_choice
from benchmark_lasso.tables.matrix import solver_layout

Problem = tuple[np.ndarray, np.ndarray]


def mairal_yu(n_features: int) -> Problem:
    """Mairal and Yu's (2012) design. With no intercept its path has (3**p + 1) / 2 segments.

    Each new column is so short that it enters only after the last knot of the path so far.
    """
    X, y = np.ones((1, 1)), np.ones(1)
    for size in range(1, n_features):
        least_squares = solve_triangular(X, y)
        slope = solve_triangular(X, solve_triangular(X, np.sign(least_squares), trans="T"))
        crossings = least_squares / slope
        length = crossings[crossings > 0].min() / (2 * (2 * size + 1))
        X = np.block([[X, 2 * length * y[:, None]], [np.zeros((1, size)), length]])
        y = np.ones(size + 1)
    return X, y


def _ties() -> Problem:
    """Orthonormal columns that enter ten at a time. The zero mean keeps ties under centring."""
    return np.eye(30), np.repeat([3.0, 2.0, 1.0], 10) * np.tile([1.0, -1.0], 15)


def _duplicates() -> Problem:
    """Each column comes with a copy, a negated copy and a copy that is 1e-7 away."""
    rng = np.random.default_rng(0)
    X = rng.standard_normal((30, 25))
    y = X[:, :5].sum(axis=1) + rng.standard_normal(30) / 2
    return np.hstack([X, X, -X, X + 1e-7 * rng.standard_normal(X.shape)]), y


def _centred_mairal_yu(n_features: int) -> Problem:
    """Its y is constant. Adding each row negated keeps the path, and makes an intercept idle."""
    X, y = mairal_yu(n_features)
    return np.vstack([X, -X]), np.concatenate([y, -y])


DESIGNS: dict[str, Callable[[], Problem]] = {
    "mairal_yu": partial(_centred_mairal_yu, 6),
    "mairal_yu_8": partial(_centred_mairal_yu, 8),
    "ties": _ties,
    "duplicates": _duplicates,
}


def load_adversarial(design: str) -> Problem:
    check_choice("design", design, DESIGNS)
    X, y = DESIGNS[design]()
    return solver_layout(X), y
