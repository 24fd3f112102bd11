from typing import Any

import numpy as np
from glmnet import GaussNet
from glmnet.paths.fastnet import FastNetControl
from scipy import sparse

from benchmark_lasso.baselines.continuation import penalties

# Its own limit for covariance updates. On a wide or sparse X they are 2 to 30 times slower.
MAX_GRAM_FEATURES = 500


def solve(problem: Any, tol: float) -> Any:
    y, l1_ratio = problem.y, problem.l1_ratio
    # glmnet divides its ridge penalty by the scale of y.
    scale = y.std() if problem.fit_intercept else np.sqrt(np.mean(y**2))
    total = l1_ratio + (1 - l1_ratio) * scale
    narrow = problem.n_features < min(problem.n_samples, MAX_GRAM_FEATURES)
    model = GaussNet(
        lambda_values=penalties(problem) * total / len(y),
        alpha=l1_ratio / total,
        standardize=False,
        covariance=narrow and not sparse.issparse(problem.X),
        fit_intercept=problem.fit_intercept,
        # By default it ends a path early, once the deviance hardly moves.
        control=FastNetControl(thresh=tol, maxit=10**7, fdev=0.0, devmax=1.0),
    ).fit(problem.X, y)
    return model.coefs_[-len(problem.lmbds) :], model.intercepts_[-len(problem.lmbds) :]
