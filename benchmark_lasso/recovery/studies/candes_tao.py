"""The Gauss-Dantzig selector at 72 x 256, in the setting of Candès, Wakin and Boyd (2008)."""

from typing import Any

import numpy as np
import pandas as pd

from benchmark_lasso.criteria.recovery import Truth
from benchmark_lasso.estimators.gauss_dantzig import GaussDantzig
from benchmark_lasso.recovery.studies import Finding

TRIALS = 1000
N, P, NONZERO = 72, 256, 8
SIGMA = np.sqrt(NONZERO / N) / 3
UNIVERSAL = np.sqrt(2 * np.log(P))
LAMBDAS_OVER_SIGMA = (UNIVERSAL, 3.5, 4.0, 4.5, 5.0)
PUBLISHED_RHO2, PUBLISHED_FALSE_POSITIVES = 2.43, 3.2


def measure(trials: int, rng: np.random.Generator) -> pd.DataFrame:
    rows = []
    for _ in range(trials):
        X = rng.standard_normal((N, P))
        X /= np.linalg.norm(X, axis=0)
        coef = np.zeros(P)
        coef[:NONZERO] = rng.choice([-1, 1], NONZERO) * (1 + np.abs(rng.standard_normal(NONZERO)))
        y = X @ coef + SIGMA * rng.standard_normal(N)
        truth = Truth(X, dict(coef=coef, sigma=SIGMA), fit_intercept=False)
        for level in LAMBDAS_OVER_SIGMA:
            model = GaussDantzig(level * SIGMA / N, SIGMA / 4, fit_intercept=False).fit(X, y)
            rows.append(
                dict(
                    lambda_over_sigma=level,
                    gauss_dantzig=truth.score(model.coef_)["rho2"],
                    dantzig=truth.score(model.dantzig_coef_)["rho2"],
                    false_positives=np.count_nonzero(model.coef_[NONZERO:]),
                )
            )
    groups = pd.DataFrame(rows).groupby("lambda_over_sigma")
    return groups.agg(
        median_rho2=("gauss_dantzig", "median"),
        median_rho2_before_refit=("dantzig", "median"),
        false_positives=("false_positives", "mean"),
    ).reset_index()


def conclude(table: pd.DataFrame) -> Finding:
    row = table.iloc[0]
    return Finding(
        "Gauss-Dantzig's error is within 2 log p of an oracle's, and under the Dantzig selector's.",
        bool(row.median_rho2 < min(UNIVERSAL**2, row.median_rho2_before_refit)),
        f"At lambda = sigma sqrt(2 log p) = {UNIVERSAL:.2f} sigma, the median rho^2 is "
        f"{row.median_rho2:.2f} ({row.median_rho2_before_refit:.1f} before the refit), with "
        f"{row.false_positives:.1f} false positives. Published, at a lambda that is not given: "
        f"{PUBLISHED_RHO2} and {PUBLISHED_FALSE_POSITIVES}.",
    )


def draw(table: pd.DataFrame, figure: Any) -> None:
    panels = [
        ("median_rho2", "median rho²", PUBLISHED_RHO2),
        ("false_positives", "mean false positives", PUBLISHED_FALSE_POSITIVES),
    ]
    for axes, (column, label, published) in zip(figure.subplots(1, 2), panels, strict=True):
        axes.plot(table.lambda_over_sigma, table[column], marker="o", label="Gauss-Dantzig")
        axes.axhline(published, color="grey", linestyle="--", label="published")
        axes.set(xlabel="lambda / sigma", ylabel=label, ylim=(0, 1.1 * axes.get_ylim()[1]))
        axes.legend(fontsize="small")
