"""Sure screening at p = 100,000, and the log p price of selection (Fan and Lv, 2008)."""

from typing import Any

import numpy as np
import pandas as pd

from benchmark_lasso.criteria.recovery import Truth
from benchmark_lasso.estimators.screening import SureScreening
from benchmark_lasso.estimators.tuning import universal_alpha
from benchmark_lasso.recovery.studies import Finding
from benchmark_lasso.recovery.studies.summary import average, draw_curves
from benchmark_lasso.solve.columns import Columns
from benchmark_lasso.solve.lasso import lasso_path

TRIALS = 50
SAMPLE_SIZES = (50, 100, 150, 250)
WIDTHS = (100, 1000, 10_000, 100_000)
NONZERO, SIGMA = 5, 1.0


def measure(trials: int, rng: np.random.Generator) -> pd.DataFrame:
    rows = []
    coef = 1.0 * (np.arange(WIDTHS[-1]) < NONZERO)
    for _ in range(trials):
        # The smaller problems are corners of the largest.
        design = rng.standard_normal((WIDTHS[-1], SAMPLE_SIZES[-1])).T
        response = design @ coef + SIGMA * rng.standard_normal(len(design))
        for p in WIDTHS:
            for n in SAMPLE_SIZES:
                X, y = design[:n, :p], response[:n]
                kept = SureScreening().fit(X, y).support_[:NONZERO].all()
                rho2 = _lasso_rho2(X, y, coef[:p]) if n == SAMPLE_SIZES[-1] else np.nan
                rows.append(dict(p=p, n=n, truth_kept=kept, lasso_rho2=rho2))
    return average(rows, ["p", "n"])


def _lasso_rho2(X: np.ndarray, y: np.ndarray, coef: np.ndarray) -> float:
    alpha = universal_alpha(Columns(X, center=False), SIGMA)
    fit = lasso_path(X, y, alphas=[alpha], fit_intercept=False).coefs[0]
    return Truth(X, dict(coef=coef, sigma=SIGMA), fit_intercept=False).score(fit)["rho2"]


def conclude(table: pd.DataFrame) -> Finding:
    last = table[table.n == table.n.max()]
    widest, price = last.iloc[-1], last.lasso_rho2 / np.log(last.p)
    return Finding(
        "Screening keeps the truth at p = 100,000, and the cost of selection grows as log p.",
        bool(widest.truth_kept >= 0.9 and price.max() < 1.5 * price.min()),
        f"At n = {widest.n:.0f}, the {int(widest.n / np.log(widest.n))} columns kept of "
        f"{widest.p:,.0f} hold all {NONZERO} true ones in {widest.truth_kept:.0%} of trials. While "
        f"p grows {last.p.max() // last.p.min():,}-fold, the lasso's rho^2 stays between "
        f"{price.min():.1f} and {price.max():.1f} times log p.",
    )


def draw(table: pd.DataFrame, figure: Any) -> None:
    left, right = figure.subplots(1, 2)
    draw_curves(
        left, table.assign(label=table.p.map("p = {:,}".format)), "n", "truth_kept", "label"
    )
    left.set(ylabel="chance of keeping the truth", ylim=(-0.05, 1.05))
    last = table[table.n == table.n.max()]
    right.plot(last.p, 2 * np.log(last.p), color="grey", linestyle="--", label="2 log p")
    draw_curves(right, last.assign(label=f"lasso, n = {last.n.max()}"), "p", "lasso_rho2", "label")
    right.set(ylabel="mean rho²", ylim=(0, None))
