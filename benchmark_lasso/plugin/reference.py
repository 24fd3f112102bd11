"""The reference solve behind the lower bound that all solvers of a problem share."""

import warnings
from collections.abc import Hashable, Iterator
from typing import Any

import numpy as np

import benchmark_lasso

from ..criteria.base import CertifiedCriterion
from ..criteria.certificate import Certificate, narrowest
from .stopping import TARGET
lazy from ..baselines.oracle import IndependentOracle  # its libraries are slow to import
lazy from ..solve.reductions import sqrt_lasso

TOLERANCE = 1e-12

known_certificates: dict[Hashable, Certificate] = {}


class NativeOracle:
    """Quick at any size. It gains nothing as a contestant: the criterion checks its points."""

    def __init__(self, judge: CertifiedCriterion) -> None:
        self.data = judge.X, judge.y
        self.n_samples = len(judge.y)
        self.options: dict[str, Any] = {"fit_intercept": judge.fit_intercept, "tol": TOLERANCE}

    def lasso(self, lmbds: np.ndarray) -> np.ndarray:
        alphas = lmbds / self.n_samples
        return benchmark_lasso.lasso_path(*self.data, alphas=alphas, **self.options).coefs

    def elastic_net(self, lmbd: float, l1_ratio: float) -> np.ndarray:
        options: dict[str, Any] = self.options | {"l1_ratio": l1_ratio}
        alphas = [lmbd / self.n_samples]
        return benchmark_lasso.lasso_path(*self.data, alphas=alphas, **options).coefs[0]

    def dantzig(self, lmbd: float) -> tuple[np.ndarray, np.ndarray]:
        alphas = np.array([lmbd / self.n_samples])
        path = benchmark_lasso.dantzig_path(*self.data, alphas=alphas, **self.options)
        return path.coefs[0], path.duals[0]

    def sqrt_lasso(self, lmbd: float) -> tuple[np.ndarray, np.ndarray]:
        fit = sqrt_lasso(*self.data, lmbd, **self.options)
        return fit.coef, fit.dual


def certify(judge: CertifiedCriterion, data_hash: str) -> None:
    """Give the judge its certificate, which is worked out once for each problem."""
    key = (type(judge), data_hash, judge.reg, judge.fit_intercept)
    if key not in known_certificates:
        known_certificates[key] = narrowest(_attempts(judge))
        if (width := known_certificates[key].width) > TARGET:
            warnings.warn(
                f"In float64 this problem's optimum could be certified only to {width:.1e}, "
                "so no solver may be seen to get closer than that.",
                stacklevel=2,
            )
    judge.certificate = known_certificates[key]


def _attempts(judge: CertifiedCriterion) -> Iterator[Certificate]:
    for make_oracle in (NativeOracle, _independent_oracle):
        try:
            with warnings.catch_warnings(action="ignore"):  # the certificate says how it went
                certificate = judge.certify(make_oracle(judge))
        except Exception as error:  # one contestant's fault must not cost the others their curves
            warnings.warn(f"A reference solver failed: {error!r}", stacklevel=2)
            continue
        yield certificate
        if certificate.width <= TARGET / 10:
            return  # too close to pay for the slower solver


def _independent_oracle(judge: CertifiedCriterion) -> Any:
    return IndependentOracle(judge.design)
