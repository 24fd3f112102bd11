from typing import Any

from pycasso import Solver

from benchmark_lasso.baselines.continuation import penalties


def solve(problem: Any, tol: float) -> Any:
    model = Solver(
        problem.dense_X(),
        problem.y,
        lambdas=penalties(problem) / problem.n_samples,
        useintercept=problem.fit_intercept,
        standardize=False,
        prec=tol,
        max_ite=10**6,
    )
    model.train()
    path, wanted = model.coef(), slice(-len(problem.lmbds), None)
    return path["beta"][wanted], path["intercept"][wanted]
