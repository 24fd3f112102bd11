"""P-values after selection, when y is pure noise."""

from typing import Any

import numpy as np
import pandas as pd

from benchmark_lasso.estimators.lasso import Lasso
from benchmark_lasso.inference.corrections import bonferroni, holm
from benchmark_lasso.inference.splitting import split_p_values, t_tests
from benchmark_lasso.recovery.studies import Finding
from benchmark_lasso.recovery.studies.summary import average

TRIALS = 2000
N, P, ALPHA, LEVEL = 100, 200, 0.2, 0.05
CORRECTED = ["split rows, Bonferroni", "split rows, Holm"]


def measure(trials: int, rng: np.random.Generator) -> pd.DataFrame:
    rows = []
    for _ in range(trials):
        X, y = rng.standard_normal((N, P)), rng.standard_normal(N)
        _, naive = t_tests(X, y, np.flatnonzero(Lasso(ALPHA).fit(X, y).coef_))
        split = split_p_values(X, y, Lasso(ALPHA))
        procedures = {
            "same rows": naive,
            "same rows, Holm": holm(naive),
            "split rows": split.p_values,
            CORRECTED[0]: bonferroni(split.p_values),
            CORRECTED[1]: split.adjusted,
        }
        rows += [
            dict(procedure=name, error_rate=(p_values <= LEVEL).any())
            for name, p_values in procedures.items()
        ]
    return average(rows, ["procedure"]).assign(trials=trials)


def conclude(table: pd.DataFrame) -> Finding:
    rates = table.set_index("procedure").error_rate
    allowed = LEVEL + 3 * np.sqrt(LEVEL * (1 - LEVEL) / table.trials.max())
    figures = "; ".join(f"{name} {rate:.1%}" for name, rate in rates.items())
    return Finding(
        "On pure noise, naive p-values find effects, and split, corrected ones hold their level.",
        bool(rates["same rows"] > 0.5 and rates[CORRECTED].max() <= allowed),
        f"Trials with a false discovery at level {LEVEL:.0%}: {figures}.",
    )


def draw(table: pd.DataFrame, figure: Any) -> None:
    axes = figure.subplots()
    axes.barh(table.procedure, table.error_rate, xerr=2 * table.error_rate_se)
    axes.axvline(LEVEL, color="grey", linestyle="--", label=f"level {LEVEL:.0%}")
    axes.set(xlabel="chance of a false discovery", xlim=(0, 1))
    axes.invert_yaxis()
    axes.legend(fontsize="small")
