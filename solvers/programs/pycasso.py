from typing import Any

from pycasso import Solver

from benchmark_lasso.baselines.continuation import penalties

# Along a path on a tall X this narrow, covariance updates pay sooner than its own rule allows.
MAX_GRAM_FEATURES = 500


def solve(problem: Any, tol: float) -> Any:
    narrow = problem.n_features < min(problem.n_samples, MAX_GRAM_FEATURES)
    model = Solver(
        problem.dense_X(),
        problem.y,
        lambdas=penalties(problem) / problem.n_samples,
        useintercept=problem.fit_intercept,
        standardize=False,
        type_gaussian="covariance" if narrow and problem.start == "path" else "auto",
        prec=tol,
        max_ite=10**6,
    )
    model.train()
    path, wanted = model.coef(), slice(-len(problem.lmbds), None)
    return path["beta"][wanted], path["intercept"][wanted]
