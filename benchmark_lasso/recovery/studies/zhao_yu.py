"""Sign recovery on either side of the irrepresentable condition (Zhao and Yu, 2006)."""

from typing import Any

import numpy as np
import pandas as pd

from benchmark_lasso.recovery.studies import Finding
from benchmark_lasso.recovery.studies.summary import average, draw_curves
from benchmark_lasso.solve.exact import exact_path
from benchmark_lasso.solve.lasso import lasso_path
from benchmark_lasso.theory import irrepresentable_value

TRIALS = 500
SAMPLE_SIZES = (10, 40, 160, 640, 2560)
# x3 = (2 x1 + 2 x2 + e) / 3. Its Gram matrix is the population's covariance.
MIXING = np.array([[1, 0, 2 / 3], [0, 1, 2 / 3], [0, 0, 1 / 3]])
SIGNALS = ((-2, 3, 0), (2, 0, 0), (2, 3, 0))


def measure(trials: int, rng: np.random.Generator) -> pd.DataFrame:
    rows = []
    for coef in SIGNALS:
        value, signs = irrepresentable_value(MIXING, coef, center=False), np.sign(coef)
        for n in np.repeat(SAMPLE_SIZES, trials):
            X = rng.standard_normal((n, 3)) @ MIXING
            y = X @ coef + rng.standard_normal(n)
            # Between sqrt(n) and n, as the theorem asks of lambda.
            alphas = [np.log(n) / np.sqrt(n)]
            fit = lasso_path(X, y, alphas=alphas, fit_intercept=False, tol=1e-9).coefs[0]
            knots = exact_path(X, y, fit_intercept=False).coefs
            segments = np.sign(knots[1:] + knots[:-1])
            rows.append(
                dict(
                    irrepresentable=value,
                    n=n,
                    recovery=np.array_equal(np.sign(fit), signs),
                    recovery_at_best_lambda=(segments == signs).all(axis=1).any(),
                )
            )
    return average(rows, ["irrepresentable", "n"])


def conclude(table: pd.DataFrame) -> Finding:
    last = table[table.n == table.n.max()]
    holds, fails = last[last.irrepresentable < 1], last[last.irrepresentable > 1].iloc[0]
    return Finding(
        "Sign recovery tends to 1 when the irrepresentable value is under 1, and not at 4/3.",
        bool(holds.recovery.min() >= 0.95 and fails.recovery_at_best_lambda < 0.75),
        f"At n = {fails.n:,.0f} and lambda = sigma sqrt(n) log n, the signs are right in "
        f"{holds.recovery.mean():.0%} of trials under 1, and in {fails.recovery:.0%} at 4/3, where "
        f"the best lambda of each trial reaches {fails.recovery_at_best_lambda:.0%}.",
    )


def draw(table: pd.DataFrame, figure: Any) -> None:
    table = table.assign(label=table.irrepresentable.map("irrepresentable value {:.2f}".format))
    panels = {"recovery": "lambda = sigma √n log n", "recovery_at_best_lambda": "The best lambda"}
    for axes, (column, title) in zip(figure.subplots(1, 2), panels.items(), strict=True):
        draw_curves(axes, table, "n", column, "label")
        axes.set(title=title, ylabel="chance of the right signs", ylim=(-0.05, 1.05))
