"""The lasso's size, bias and missed mass against the bounds of Zhang and Huang (2008)."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy import linalg, sparse

from benchmark_lasso import theory
from benchmark_lasso.criteria.recovery import Truth
from benchmark_lasso.recovery.studies import Finding
from benchmark_lasso.solve.lasso import lasso_path

TRIALS = 200
SIGMA = 1.0
QUANTITIES = {"size": "support_size", "bias": "bias", "zeta_2": "zeta_2"}

# A design, its true coefficients, the theorem for them, and a penalty.
Case = tuple[Any, np.ndarray, theory.ZhangHuang, float]


def measure(trials: int, rng: np.random.Generator) -> pd.DataFrame:
    cases = {"correlated": _correlated(rng), "orthogonal": _orthogonal()}
    return pd.DataFrame(
        dict(design=design, **_compare(case, trials, rng))
        for design, listed in cases.items()
        for case in listed
    )


def _correlated(rng: np.random.Generator) -> Iterator[Case]:
    """Sample correlations of exactly 0.1^|j - k|, five large coefficients and twenty small."""
    n, p, q = 400, 200, 5
    basis = np.linalg.qr(rng.standard_normal((n, p)))[0]
    X = np.sqrt(n) * basis @ linalg.cholesky(linalg.toeplitz(0.1 ** np.arange(p)))
    coef = np.zeros(p)
    coef[: q + 20] = [4, 2, 1, 0.5, 0.25, *[0.02] * 20]
    theorem = _theorem(X, coef, q, theory.riesz_from_correlations(X, rank=100, center=False))
    for factor in (1, 1.5, 2, 3, 4):
        yield X, coef, theorem, factor * theorem.lambda_range()[0]


def _orthogonal() -> Iterator[Case]:
    """X'X = nI, with q large and q small coefficients that all sit on the lasso's threshold."""
    for n in (256, 1024, 4096, 16384):
        X, q = np.sqrt(n) * sparse.eye(n, format="csc"), int(np.sqrt(n)) // 4
        lmbd = 5 * SIGMA * np.sqrt(n * np.log(n))
        coef = lmbd / n * (np.arange(n) < 2 * q)
        yield X, coef, _theorem(X, coef, q, theory.RieszBounds(n, 1.0, 1.0, "orthogonal")), lmbd


def _theorem(X: Any, coef: np.ndarray, q: int, riesz: theory.RieszBounds) -> theory.ZhangHuang:
    return theory.ZhangHuang(
        n_samples=X.shape[0],
        n_features=X.shape[1],
        riesz=riesz,
        q=q,
        sigma=SIGMA,
        eta1=theory.eta1(coef, q),
        eta2=theory.eta2_bound(X, coef, q, center=False),
    )


def _compare(case: Case, trials: int, rng: np.random.Generator) -> dict[str, float]:
    X, coef, theorem, lmbd = case
    n, bounds = X.shape[0], theorem.bounds(lmbd)
    truth = Truth(X, dict(coef=coef, sigma=SIGMA, n_large=theorem.q), fit_intercept=False)
    responses = (X @ coef + SIGMA * rng.standard_normal(n) for _ in range(trials))
    fits = (lasso_path(X, y, alphas=[lmbd / n], fit_intercept=False, tol=1e-9) for y in responses)
    scores = pd.DataFrame(truth.score(fit.coefs[0]) for fit in fits)
    row = dict(n=n, lmbd=lmbd, probability=bounds.probability)
    for name, metric in QUANTITIES.items():
        row[f"worst_{name}_over_bound"] = scores[metric].max() / getattr(bounds, name)
    return row | dict(bias_over_rate=np.sqrt((scores.bias**2).mean()) / theorem.rate(lmbd))


def conclude(table: pd.DataFrame) -> Finding:
    size, bias, missed = table.filter(like="_over_bound").max()
    ratios = table.bias_over_rate[table.design == "orthogonal"]
    return Finding(
        "The three bounds hold, and an orthogonal design attains their rate.",
        bool(max(size, bias, missed) <= 1 and ratios.between(0.5, 2).all()),
        f"In the worst trial, size is {size:.2f} of its bound, bias {bias:.2f} and missed mass "
        f"{missed:.2f}. On the orthogonal design, bias over the rate stays between "
        f"{ratios.min():.2f} and {ratios.max():.2f} as n grows to {table.n.max():,}.",
    )


def draw(table: pd.DataFrame, figure: Any) -> None:
    left, right = figure.subplots(1, 2)
    correlated, orthogonal = (table[table.design == name] for name in table.design.unique())
    for name in QUANTITIES:
        left.plot(correlated.lmbd, correlated[f"worst_{name}_over_bound"], marker="o", label=name)
    left.axhline(1, color="grey", linestyle="--", label="the bound")
    left.set(title="Correlated design", xlabel="lambda", ylabel="worst trial / bound")
    left.set_ylim(0, 1.1)
    left.legend(fontsize="small", loc="center right")
    right.semilogx(orthogonal.n, orthogonal.bias_over_rate, marker="o")
    right.set(title="Orthogonal design", xlabel="n", ylabel="root mean square bias / rate")
    right.set_ylim(0, 2)
