from typing import Any

import numpy as np
from glmnet import GaussNet
from glmnet.paths.fastnet import FastNetControl

from benchmark_lasso.baselines.continuation import penalties


def solve(problem: Any, tol: float) -> Any:
    y, l1_ratio = problem.y, problem.l1_ratio
    # glmnet divides its ridge penalty by the scale of y.
    scale = y.std() if problem.fit_intercept else np.sqrt(np.mean(y**2))
    total = l1_ratio + (1 - l1_ratio) * scale
    model = GaussNet(
        lambda_values=penalties(problem) * total / len(y),
        alpha=l1_ratio / total,
        standardize=False,
        fit_intercept=problem.fit_intercept,
        # By default it ends a path early, once the deviance hardly moves.
        control=FastNetControl(thresh=tol, maxit=10**7, fdev=0.0, devmax=1.0),
    ).fit(problem.X, y)
    return model.coefs_[-len(problem.lmbds) :], model.intercepts_[-len(problem.lmbds) :]
