from typing import Any

import spams

from benchmark_lasso.baselines.centring import Rescaled

MODES = spams.spams_wrap


def solve(problem: Any, _: Any) -> Any:
    data = Rescaled(problem.dense_X(), problem.y, problem.fit_intercept)
    if problem.criterion == "constrained_lasso":
        mode, level, ridge = MODES.L1COEFFS, data.radius(problem.radius), 0.0
    else:
        mode, (level, ridge) = MODES.PENALTY, data.penalties(problem.lmbd, problem.l1_ratio)
    y = data.y.reshape(-1, 1, order="F")
    design = {"D": data.X, "lambda2": ridge}
    if problem.form == "gram":
        design = {"Q": data.gram().T, "q": data.X.T @ y}
        design["Q"].flat[:: problem.n_features + 1] += ridge  # this form ignores lambda2
    coef = spams.lasso(y, **design, lambda1=level, mode=mode, numThreads=problem.threads)
    return data.with_intercept(coef.toarray()[:, 0])
