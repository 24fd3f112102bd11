from functools import partial
from typing import Any

import numpy as np
import spams

from benchmark_lasso.baselines.centring import Rescaled

MODES = spams.spams_wrap


def solve(problem: Any, _: Any) -> Any:
    data = Rescaled(problem.dense_X(), problem.y, problem.fit_intercept)
    if problem.criterion == "constrained_lasso":
        mode, level, ridge = MODES.L1COEFFS, data.radius(problem.radius), 0.0
    else:
        mode, (level, ridge) = MODES.PENALTY, data.penalties(problem.lmbd, problem.l1_ratio)
    lars = partial(spams.lasso, lambda1=level, mode=mode, numThreads=problem.threads)
    X, y = data.X, data.y.reshape(-1, 1, order="F")
    if problem.form == "gram":
        gram = data.gram().T
        gram.flat[:: len(gram) + 1] += ridge  # this form ignores lambda2
        return data.with_intercept(lars(y, Q=gram, q=X.T @ y).toarray()[:, 0])
    coef = lars(y, D=X, lambda2=ridge)
    # It stops at one non-zero for each row, and an elastic net can have more: add rows of zeros.
    while ridge and coef.nnz == len(y) < problem.n_features:
        X, y = (np.asfortranarray(np.pad(array, [(0, len(y)), (0, 0)])) for array in (X, y))
        coef = lars(y, D=X, lambda2=ridge)
    return data.with_intercept(coef.toarray()[:, 0])
