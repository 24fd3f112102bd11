"""Recovery: did a method, tuned from the data alone, find the right variables?"""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, lsmr

from .base import Criterion
from .design import CentredData

KNOWN_SIGMA = "known sigma"
HELD_OUT_SHARE = 0.25
MIN_SAMPLES = 10
GAP_FACTOR = 4.0
MAX_DENSIFIED_ENTRIES = 2_000_000


class NoiseLevel:
    """The one part of the truth that a method may ask for, if its name says that it does."""

    def __init__(self, sigma: float) -> None:
        self.__sigma = sigma

    def reveal_to(self, solver: object) -> float:
        if KNOWN_SIGMA not in str(solver):
            raise ValueError(
                f"{solver} asks for the noise level, so its name must say {KNOWN_SIGMA!r}."
            )
        return self.__sigma


class Recovery(Criterion):
    """Scores against the truth or, without one, on rows that no solver sees."""

    takes_reg = False

    def skip_reason(self) -> str | None:
        return f"tuning needs at least {MIN_SAMPLES} rows" if len(self.y) < MIN_SAMPLES else None

    def parameters(self) -> dict[str, Any]:
        if self.truth is not None:
            return {"noise_level": NoiseLevel(self._truth.sigma)}
        training = np.flatnonzero(~self._held_out)
        return {"X": self.X[training], "y": self.y[training], "noise_level": None}

    def score(self, beta: Any) -> dict[str, float]:
        coef, intercept = self.split(beta)
        if self.truth is not None:
            return self._truth.score(coef, float(intercept))
        errors = (self.y - self.X @ coef - intercept)[self._held_out]
        return {
            "held_out_error": float(np.mean(errors**2)),
            "support_size": int(np.count_nonzero(coef)),
        }

    @cached_property
    def _truth(self) -> Truth:
        return Truth(self.X, self.truth or {}, self.fit_intercept)

    @cached_property
    def _held_out(self) -> np.ndarray:
        ranks = np.random.default_rng(self.seed).permutation(len(self.y))
        return ranks < HELD_OUT_SHARE * len(self.y)


class Truth:
    """The `coef` and `sigma` behind y = X coef + sigma noise, and the metrics against them.

    `large` marks the variables that a method should find: the `n_large` largest effects if the
    truth has that key, or else those above the last fourfold drop in size. For an exactly sparse
    signal that drop is the one to zero, and they are its support.
    """

    def __init__(self, X: Any, truth: Mapping[str, Any], fit_intercept: bool) -> None:
        self.X = X
        self.coef = np.asarray(truth.get("coef", ()), dtype=np.float64)
        self.sigma = float(truth.get("sigma", np.nan))
        if self.coef.shape != X.shape[1:] or not np.isfinite(self.coef).all():
            raise ValueError("The truth needs a coef with one finite entry for each column of X.")
        if not 0 <= self.sigma < np.inf:
            raise ValueError("The truth needs a sigma that is finite and not negative.")
        self.design = CentredData(X, np.zeros(X.shape[0]), fit_intercept)
        spreads = (self.design if fit_intercept else CentredData(X, self.design.y, True)).norms
        self.large = _large(np.abs(self.coef) * spreads, spreads > 0, truth.get("n_large"))

    def score(self, coef: np.ndarray, intercept: float = 0.0) -> dict[str, float]:
        selected = coef != 0
        size, found = int(selected.sum()), int((selected & self.large).sum())
        missed = np.abs(self.coef[self.large & ~selected])
        error, norms = coef - self.coef, self.design.norms
        ideal_risk = np.minimum((norms * self.coef) ** 2, self.sigma**2).sum()
        return {
            "false_discovery_proportion": (size - found) / max(size, 1),
            "power": found / int(self.large.sum()) if self.large.any() else 1.0,
            "sign_recovery": float(np.array_equal(np.sign(coef), np.sign(self.coef) * self.large)),
            "support_size": size,
            "estimation_error": float(np.linalg.norm(error)),
            "prediction_error": float(np.mean((self.X @ error + intercept) ** 2)),
            "rho2": float(((norms * error) ** 2).sum() / ideal_risk) if ideal_risk else np.nan,
            "bias": self._bias(selected),
            "zeta_0": len(missed),
            "zeta_1": float(missed.sum()),
            "zeta_2": float(np.linalg.norm(missed)),
            "zeta_inf": float(missed.max(initial=0.0)),
        }

    def _bias(self, selected: np.ndarray) -> float:
        """The distance from X coef to the span of the selected columns."""
        design = self.design
        left_out = design.predict(np.where(selected, 0.0, self.coef))
        support = np.flatnonzero(selected & (design.norms > 0))
        if not left_out.any() or len(support) == 0:
            return float(np.linalg.norm(left_out))
        norms = design.norms[support]
        if not sparse.issparse(self.X) or len(left_out) * len(support) <= MAX_DENSIFIED_ENTRIES:
            block = design.columns(support) / norms
            return float(np.linalg.norm(left_out - block @ np.linalg.lstsq(block, left_out)[0]))
        chosen = CentredData(
            self.X[:, support] @ sparse.diags(1 / norms), left_out, design.fit_intercept
        )
        shape = (len(left_out), len(support))
        operator = LinearOperator(shape, chosen.predict, chosen.correlate, dtype=float)
        fit = lsmr(operator, left_out, atol=1e-12, btol=1e-12, maxiter=10 * min(shape))[0]
        return float(np.linalg.norm(chosen.residual(fit)))


def _large(effects: np.ndarray, varying: np.ndarray, n_large: int | None) -> np.ndarray:
    order = np.argsort(-effects, kind="stable")
    if n_large is None:
        ranked = effects[order[varying[order]]]
        drops = np.flatnonzero(ranked[:-1] > GAP_FACTOR * ranked[1:])
        n_large = int(drops[-1]) + 1 if len(drops) else int(np.count_nonzero(ranked))
    large = np.zeros(len(effects), dtype=bool)
    large[order[:n_large]] = True
    return large
