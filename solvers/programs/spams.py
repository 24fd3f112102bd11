from typing import Any

import spams

from benchmark_lasso.baselines.centring import Rescaled


def solve(problem: Any, _: Any) -> Any:
    data = Rescaled(problem.dense_X(), problem.y, problem.fit_intercept)
    if problem.criterion == "constrained_lasso":
        mode, level, ridge = spams.spams_wrap.L1COEFFS, data.radius(problem.radius), 0.0
    else:
        mode, (level, ridge) = (
            spams.spams_wrap.PENALTY,
            data.penalties(problem.lmbd, problem.l1_ratio),
        )
    coef = spams.lasso(
        data.y.reshape(-1, 1, order="F"),
        D=data.X,
        lambda1=level,
        lambda2=ridge,
        mode=mode,
        numThreads=problem.threads,
    )
    return data.with_intercept(coef.toarray()[:, 0])
