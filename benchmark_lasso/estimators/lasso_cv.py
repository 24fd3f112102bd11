"""The lasso with its penalty chosen by cross-validation."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.model_selection import check_cv
from sklearn.utils.parallel import Parallel, delayed

from benchmark_lasso.estimators.base import LinearRegressor
from benchmark_lasso.estimators.fold_moments import (
    mean_squared_errors,
    moments,
    moments_pay,
    sums_of_others,
    total,
    typical_row,
)
from benchmark_lasso.estimators.folds import Fold
from benchmark_lasso.solve.lasso import MAX_ITER, lasso_path, lasso_path_from_moments
from benchmark_lasso.solve.path import Path, alpha_grid
from benchmark_lasso.solve.problem import (
    Floats,
    as_matrix,
    as_penalty_weights,
    as_sample_weight,
    make_design,
)

_ROWS_PER_BLOCK = 4096


class LassoCV(LinearRegressor):
    """Fits a path on each fold, then refits at the alpha of least mean held-out squared error.

    `cv` is anything that scikit-learn takes (five folds by default), and `n_jobs` folds run at
    once, in threads. The other parameters are those of `lasso_path` and `Lasso`.

    Attributes
    ----------
    alpha_ : float
    alphas_ : array of shape (n_alphas,), decreasing
    mse_path_ : array of shape (n_alphas, n_folds)
    coef_, intercept_, gap_, dual_gap_, n_iter_
        As for `Lasso`.
    """

    def __init__(
        self,
        *,
        alphas: int | ArrayLike = 100,
        eps: float = 1e-3,
        cv: Any = None,
        fit_intercept: bool = True,
        tol: float = 1e-6,
        weights: ArrayLike | None = None,
        positive: bool = False,
        n_jobs: int | None = None,
        max_iter: int = MAX_ITER,
        verbose: int = 0,
        precompute: Any = "auto",
        copy_X: bool = True,
        random_state: Any = None,
        selection: str = "cyclic",
    ) -> None:
        self.alphas = alphas
        self.eps = eps
        self.cv = cv
        self.fit_intercept = fit_intercept
        self.tol = tol
        self.weights = weights
        self.positive = positive
        self.n_jobs = n_jobs
        self.max_iter = max_iter
        self.verbose = verbose
        self.precompute = precompute
        self.copy_X = copy_X
        self.random_state = random_state
        self.selection = selection

    def fit(
        self,
        X: Any,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        groups: ArrayLike | None = None,
    ) -> Self:
        X, y = self._validate(X, y, scan=False)
        X = as_matrix(X)
        n, p = X.shape
        weight = None if sample_weight is None else as_sample_weight(sample_weight, n)
        design = make_design(X, y, self.fit_intercept, weight)
        weights = as_penalty_weights(self.weights, p)
        grid = -np.sort(-alpha_grid(design, self.alphas, self.eps, weights, self.positive))
        splits = check_cv(self.cv).split(X, y, groups)
        folds = [Fold.from_split(train, test, n, weight) for train, test in splits]
        if not folds:
            raise ValueError("cv gives no folds")
        run = Parallel(n_jobs=self.n_jobs, prefer="threads", verbose=self.verbose)
        tests: list[Floats] = []
        if moments_pay(X, folds):
            centre = typical_row(X, y, weight) * self.fit_intercept
            tests = run(delayed(moments)(X, y, fold.test, weight, centre) for fold in folds)
            errors = run(
                delayed(self._errors_by_moments)(train, test, grid, weights)
                for train, test in zip(sums_of_others(tests), tests, strict=True)
            )
        else:
            errors = run(delayed(self._errors)(X, y, grid, fold) for fold in folds)
        self.alphas_, self.mse_path_ = grid, np.column_stack(errors)
        chosen = grid[[self.mse_path_.mean(axis=1).argmin()]]
        self.alpha_, start = float(chosen[0]), None
        if tests:  # X is then read only to certify the fit
            start = self._path_by_moments(total(*tests), chosen, weights).coefs[0]
        best = self._path(X, y, chosen, weight, start)
        self.coef_, self.intercept_, self.gap_ = best.coefs[0], best.intercepts[0], best.gaps[0]
        self.dual_gap_, self.n_iter_ = self.gap_ * best.objectives[0], max(best.n_iter, 1)
        return self

    def _path(
        self, X: Any, y: Floats, alphas: Floats, weight: Floats | None, start: Floats | None = None
    ) -> Path:
        return lasso_path(
            X,
            y,
            alphas=alphas,
            fit_intercept=self.fit_intercept,
            tol=self.tol,
            weights=self.weights,
            sample_weight=weight,
            positive=self.positive,
            coef_init=start,
            max_iter=self.max_iter,
        )

    def _path_by_moments(self, sums: Floats, alphas: Floats, weights: Floats | None) -> Path:
        return lasso_path_from_moments(
            sums,
            alphas,
            fit_intercept=self.fit_intercept,
            tol=self.tol,
            weights=weights,
            positive=self.positive,
            max_iter=self.max_iter,
        )

    def _errors_by_moments(
        self, train: Floats, test: Floats, grid: Floats, weights: Floats | None
    ) -> Floats:
        return mean_squared_errors(test, self._path_by_moments(train, grid, weights))

    def _errors(self, X: Any, y: Floats, grid: Floats, fold: Fold) -> Floats:
        held_out = fold.test_weights()
        path = self._path(X, y, grid, fold.training_weights())
        used = np.flatnonzero(path.coefs.any(axis=0))
        coefs, squares = path.coefs[:, used].T, np.zeros(len(grid))
        rows = np.flatnonzero(held_out)
        if not isinstance(X, np.ndarray):
            X, used = X[:, used].tocsr(), np.arange(len(used))
        for block in np.array_split(rows, -(-len(rows) // _ROWS_PER_BLOCK)):
            errors = X[np.ix_(block, used)] @ coefs + path.intercepts - y[block, None]
            squares += held_out[block] @ errors**2
        return squares / held_out.sum()
