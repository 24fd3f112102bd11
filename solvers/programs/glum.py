from typing import Any

from glum import GeneralizedLinearRegressor


def solve(problem: Any, tol: float) -> Any:
    model = GeneralizedLinearRegressor(
        alpha=list(problem.lmbds / problem.n_samples),
        alpha_search=True,
        l1_ratio=problem.l1_ratio,
        fit_intercept=problem.fit_intercept,
        gradient_tol=tol * problem.y.std(),  # an absolute violation, on standardised columns
        check_input=False,
    ).fit(problem.X, problem.y)
    return model.coef_path_, model.intercept_path_
