from typing import Any

from sklearn.linear_model import Ridge, ridge_regression

from benchmark_lasso.baselines.centring import Centred
from benchmark_lasso.plugin.solver import CriterionSolver

DIRECT = ("cholesky", "svd")


class Solver(CriterionSolver):
    """scikit-learn's direct and iterative solvers for ridge regression and least squares."""

    name = "sklearn_ridge"
    requirements = ["scikit-learn"]
    parameters = {"method": ["cholesky", "svd", "lsqr", "sparse_cg"]}
    criteria = ("ridge",)

    method: str

    @property
    def dense_only(self) -> bool:  # type: ignore[override]
        return self.method in DIRECT

    def solve_ridge(self, tol: float) -> Any:
        data = Centred(self.dense_X() if self.dense_only else self.X, self.y, self.fit_intercept)
        options = {"alpha": self.lmbd, "solver": self.method, "tol": tol, "max_iter": 100_000}
        if data.pending is None:
            return data.with_intercept(ridge_regression(data.X, data.y, **options))
        model = Ridge(copy_X=False, **options).fit(self.X, self.y)
        return model.coef_, model.intercept_
