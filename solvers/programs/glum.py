from typing import Any

from glum import GeneralizedLinearRegressor

from benchmark_lasso.baselines.continuation import penalties


def solve(problem: Any, tol: float) -> Any:
    model = GeneralizedLinearRegressor(
        alpha=list(penalties(problem) / problem.n_samples),
        alpha_search=True,
        l1_ratio=problem.l1_ratio,
        fit_intercept=problem.fit_intercept,
        gradient_tol=tol * problem.y.std(),  # an absolute violation, on standardised columns
        check_input=False,
    ).fit(problem.X, problem.y)
    wanted = slice(-len(problem.lmbds), None)
    return model.coef_path_[wanted], model.intercept_path_[wanted]
