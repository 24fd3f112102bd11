"""Reference points from SciPy and HiGHS, for when the native solver's are not good enough."""

from collections import deque
from itertools import pairwise

import numpy as np
from scipy.optimize import brentq, nnls

from ..criteria.design import CentredData
from .dantzig_generation import generate

MAX_ROUNDS = 200
# Below this share of lambda_max, the square-root lasso is taken to interpolate.
INTERPOLATING = 1e-9


class IndependentOracle:
    """Slower than any contestant, but exact on ties, duplicate columns and at any scale."""

    def __init__(self, design: CentredData) -> None:
        self.design = design
        self._latest = np.zeros(design.n_features)

    def lasso(self, lmbds: np.ndarray) -> np.ndarray:
        return np.array([self._solve_lasso(lmbd) for lmbd in lmbds])

    def elastic_net(self, lmbd: float, l1_ratio: float) -> np.ndarray:
        return self._solve_lasso(lmbd * l1_ratio, ridge=lmbd * (1 - l1_ratio))

    def dantzig(self, lmbd: float) -> tuple[np.ndarray, np.ndarray]:
        return deque(generate(self.design, lmbd, self._solve_lasso(lmbd)), maxlen=1)[0]

    def sqrt_lasso(self, lmbd: float) -> tuple[np.ndarray, np.ndarray]:
        def mismatch(log_penalty: float) -> float:
            residual = self.design.residual(self._solve_lasso(np.exp(log_penalty)))
            return float(log_penalty - np.log(lmbd * np.linalg.norm(residual)))

        # The solution is the lasso's at the penalty that equals lmbd times the residual's norm.
        rungs = np.log(self.design.lambda_max * np.geomspace(1, INTERPOLATING, 10))
        for high, low in pairwise(rungs):
            if mismatch(low) < 0:
                mismatch(brentq(mismatch, low, high, xtol=1e-13))
                break
        return self._latest, self.design.residual(self._latest)

    def _solve_lasso(self, lmbd: float, ridge: float = 0.0) -> np.ndarray:
        """Solve on a working set of signed columns, which the worst violators join."""
        design, coef = self.design, self._latest
        if lmbd >= design.lambda_max:
            return np.zeros(design.n_features)
        working, signs = np.flatnonzero(coef), np.sign(coef[coef != 0])
        for round_ in range(MAX_ROUNDS):
            if len(working):
                coef = np.zeros(design.n_features)
                columns, y = design.columns(working) * signs, design.y
                if ridge:  # which is the squared error of one more row for each column
                    columns = np.vstack([columns, np.sqrt(ridge) * np.eye(len(working))])
                    y = np.append(y, np.zeros(len(working)))
                sizes = _signed_lasso(columns, y, lmbd)
                np.add.at(coef, working, signs * sizes)
            correlations = design.correlate(design.residual(coef))
            excess = np.abs(correlations) - lmbd * (1 + 1e-13)
            excess[working[signs * correlations[working] > 0]] = 0.0
            violators = np.flatnonzero(excess > 0)
            if not len(violators):
                break
            order = np.argsort(-excess[violators] / design.norms[violators])
            joining = violators[order[: max(20, np.count_nonzero(coef))]]
            # Pruning stops in the end, so that rounding cannot make the set cycle.
            kept = (coef[working] * signs > 0) | (round_ > MAX_ROUNDS // 4)
            working = np.concatenate([working[kept], joining])
            signs = np.concatenate([signs[kept], np.sign(correlations[joining])])
        self._latest = coef
        return coef


def _signed_lasso(columns: np.ndarray, y: np.ndarray, lmbd: float) -> np.ndarray:
    """The lasso with coefficients >= 0.

    Its dual projects y on a polytope, and such a least-distance problem is one non-negative least
    squares (Lawson and Hanson 1974, chapter 23).
    """
    norms, length = np.linalg.norm(columns, axis=0), np.linalg.norm(y)
    overshoot = (columns.T @ y - lmbd) / (norms * length)
    target = np.append(np.zeros(len(y)), 1.0)
    weights = nnls(np.vstack([columns / norms, overshoot]), target, maxiter=100 * len(norms))[0]
    return weights / (1 - overshoot @ weights) * length / norms
