"""The lasso with its penalty chosen by cross-validation."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.model_selection import check_cv
from sklearn.utils.parallel import Parallel, delayed

from benchmark_lasso.estimators.base import LinearRegressor
from benchmark_lasso.estimators.fold_moments import (
    mean_squared_errors,
    moments,
    moments_pay,
    small_problem,
)
from benchmark_lasso.solve.lasso import MAX_ITER, lasso_path
from benchmark_lasso.solve.path import Path, alpha_grid
from benchmark_lasso.solve.problem import (
    Floats,
    as_matrix,
    as_penalty_weights,
    as_sample_weight,
    column_summary,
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
        grid = np.sort(alpha_grid(design, self.alphas, self.eps, weights, self.positive))[::-1]
        rows = np.arange(n)
        splits = [(rows[a], rows[b]) for a, b in check_cv(self.cv).split(X, y, groups)]
        for part in (part for split in splits for part in split):
            if len(part) == 0 or (weight is not None and not weight[part].any()):
                raise ValueError("a fold has no training or no test row of non-zero sample_weight")
        run = Parallel(n_jobs=self.n_jobs, prefer="threads", verbose=self.verbose)
        if moments_pay(X, splits):
            centre = np.append(column_summary(design)[0], design.target_mean)
            folds = run(delayed(moments)(X, y, test, weight, centre) for _, test in splits)
            errors = run(
                delayed(self._errors_by_moments)(folds, k, grid) for k in range(len(folds))
            )
        else:
            errors = run(delayed(self._errors)(X, y, grid, *split, weight) for split in splits)
        self.alphas_, self.mse_path_ = grid, np.column_stack(errors)
        self.alpha_ = float(grid[self.mse_path_.mean(axis=1).argmin()])
        best = self._path(X, y, [self.alpha_], weight, self.fit_intercept)
        self.coef_, self.intercept_, self.gap_ = best.coefs[0], best.intercepts[0], best.gaps[0]
        self.dual_gap_, self.n_iter_ = self.gap_ * best.objectives[0], max(best.n_iter, 1)
        return self

    def _path(
        self, X: Any, y: Floats, alphas: ArrayLike, weight: Floats | None, fit_intercept: bool
    ) -> Path:
        return lasso_path(
            X,
            y,
            alphas=alphas,
            fit_intercept=fit_intercept,
            tol=self.tol,
            weights=self.weights,
            sample_weight=weight,
            positive=self.positive,
            max_iter=self.max_iter,
        )

    def _errors_by_moments(self, folds: list[Floats], held_out: int, grid: Floats) -> Floats:
        train = np.sum(folds[:held_out] + folds[held_out + 1 :], axis=0)
        rows, means = small_problem(train, self.fit_intercept)
        path = self._path(rows[:, :-1], rows[:, -1], grid, None, fit_intercept=False)
        return mean_squared_errors(folds[held_out], path.coefs, means)

    def _errors(
        self, X: Any, y: Floats, grid: Floats, train: Any, test: Any, weight: Floats | None
    ) -> Floats:
        held_out = _counts(test, len(y), weight)
        path = self._path(X, y, grid, _counts(train, len(y), weight), self.fit_intercept)
        used = np.flatnonzero(path.coefs.any(axis=0))
        coefs, total = path.coefs[:, used].T, np.zeros(len(grid))
        rows = np.flatnonzero(held_out)
        if not isinstance(X, np.ndarray):
            X, used = X[:, used].tocsr(), np.arange(len(used))
        for block in np.array_split(rows, -(-len(rows) // _ROWS_PER_BLOCK)):
            errors = X[np.ix_(block, used)] @ coefs + path.intercepts - y[block, None]
            total += held_out[block] @ errors**2
        return total / held_out.sum()


def _counts(rows: Any, n: int, weight: Floats | None) -> NDArray[Any]:
    """A fold as sample weights, so that X is never copied."""
    counts = np.bincount(rows, minlength=n)
    return counts if weight is None else counts * weight
