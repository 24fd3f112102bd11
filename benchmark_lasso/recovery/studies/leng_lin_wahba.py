"""A lasso tuned for prediction selects too much at every n (Leng, Lin and Wahba, 2006)."""

from typing import Any

import numpy as np
import pandas as pd

from benchmark_lasso.estimators.adaptive import AdaptiveLasso
from benchmark_lasso.estimators.relaxed import RelaxedLasso
from benchmark_lasso.estimators.tuning import cross_validated_lasso
from benchmark_lasso.recovery.studies import Finding
from benchmark_lasso.recovery.studies.summary import average, draw_curves

TRIALS = 200
SAMPLE_SIZES = (50, 200, 800, 3200)
COEF = np.concatenate([[3, 1.5, 2], np.zeros(17)])


def measure(trials: int, rng: np.random.Generator) -> pd.DataFrame:
    rows = []
    for n in np.repeat(SAMPLE_SIZES, trials):
        X = rng.standard_normal((n, len(COEF)))
        y = X @ COEF + rng.standard_normal(n)
        models = {
            "lasso": cross_validated_lasso(X, y, fit_intercept=True),
            "relaxed lasso": RelaxedLasso().fit(X, y),
            "adaptive lasso": AdaptiveLasso().fit(X, y),
        }
        rows += [
            dict(
                method=method,
                n=n,
                exact_recovery=np.array_equal(model.coef_ != 0, COEF != 0),
                false_positives=np.count_nonzero(model.coef_[COEF == 0]),
            )
            for method, model in models.items()
        ]
    return average(rows, ["method", "n"])


def conclude(table: pd.DataFrame) -> Finding:
    last = table[table.n == table.n.max()].set_index("method")
    lasso, others = last.loc["lasso"], last.drop("lasso")
    margins = 2 * np.hypot(others.exact_recovery_se, lasso.exact_recovery_se)
    better = (others.exact_recovery - lasso.exact_recovery > margins).all()
    figures = "; ".join(
        f"{row.Index} {row.exact_recovery:.0%} and {row.false_positives:.1f}"
        for row in last.itertuples()
    )
    return Finding(
        "A lasso tuned for prediction keeps selecting too much; relaxed and adaptive do better.",
        bool(lasso.exact_recovery < 0.5 and lasso.false_positives > 1 and better),
        f"Exact recovery and mean false positives at n = {lasso.n:,.0f}: {figures}.",
    )


def draw(table: pd.DataFrame, figure: Any) -> None:
    left, right = figure.subplots(1, 2)
    draw_curves(left, table, "n", "exact_recovery", "method")
    draw_curves(right, table, "n", "false_positives", "method")
    left.set_ylim(-0.05, 1.05)
    right.set_ylim(bottom=0)
