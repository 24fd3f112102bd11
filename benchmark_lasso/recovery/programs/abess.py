"""Best-subset selection by abess. It runs in abess's own environment."""

from typing import Any

import numpy as np
from abess import LinearRegression

MOST_VARIABLES = 500


def solve(problem: Any, _: float) -> tuple[np.ndarray, float]:
    # The library's stopping rules are absolute, so it gets standardised data.
    data = np.column_stack([problem.dense_X(), problem.y])
    means = data.mean(axis=0) * problem.fit_intercept
    data -= means
    scales = np.sqrt(np.mean(data**2, axis=0))
    varying = scales > 1e-14 * np.abs(means)
    used, coef = np.flatnonzero(varying[:-1]), np.zeros(len(means) - 1)
    if varying[-1] and len(used):
        # EBIC needs the default's short range of sizes, or it prefers a near-exact fit.
        sizes = list(range(min(len(used), len(data) // 2, MOST_VARIABLES) + 1))
        tuning: dict[str, Any] = {
            "cv": dict(cv=5, support_size=sizes),
            "ebic": dict(ic_type="ebic"),
        }
        model = LinearRegression(
            fit_intercept=problem.fit_intercept, thread=problem.threads, **tuning[problem.tuning]
        ).fit(data[:, used] / scales[used], data[:, -1] / scales[-1])
        coef[used] = model.coef_ * scales[-1] / scales[used]
    return coef, means[-1] - means[:-1] @ coef
