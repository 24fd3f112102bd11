"""The lasso and the elastic net, with their penalty chosen by cross-validation."""

from collections.abc import Callable, Iterable
from numbers import Integral, Real
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils._param_validation import Interval, StrOptions
from sklearn.utils.parallel import Parallel, delayed

from benchmark_lasso.estimators.fold_moments import (
    errors_from_moments,
    moments,
    moments_pay,
    sums_of_others,
    total,
    typical_row,
)
from benchmark_lasso.estimators.folds import CrossValidated, Fold, make_folds, map_folds
from benchmark_lasso.estimators.lasso import PathRegressor
from benchmark_lasso.estimators.parameters import COUNT, FRACTION, LASSO_PATH
from benchmark_lasso.estimators.residuals import mean_squared_errors
from benchmark_lasso.estimators.sklearn_path import enet_path, sklearn_lasso_path
from benchmark_lasso.solve.grid import alpha_grid
from benchmark_lasso.solve.lasso import MAX_ITER, lasso_path, lasso_path_from_moments
from benchmark_lasso.solve.problem import (
    Floats,
    as_matrix,
    as_penalty_weights,
    as_sample_weight,
    make_design,
)

type Rule = Literal["min", "1se"]
type Grid = tuple[float, Floats]  # an l1_ratio and its alphas


class ElasticNetCV(CrossValidated, PathRegressor):
    """`LassoCV` for the elastic net. `l1_ratio` may be a list, of which `l1_ratio_` is the best.

    With a list, `mse_path_` and an automatic `alphas_` gain a first axis, as in scikit-learn.
    """

    _parameter_constraints = LASSO_PATH | {
        "l1_ratio": [FRACTION, "array-like"],
        "alphas": [COUNT, "array-like", None],
        "eps": [Interval(Real, 0, 1, closed="right")],
        "cv": ["cv_object"],
        "rule": [StrOptions({"min", "1se"})],
        "n_jobs": [Integral, None],
        "verbose": ["verbose"],
    }

    path = staticmethod(enet_path)

    def __init__(
        self,
        l1_ratio: float | ArrayLike = 0.5,
        *,
        alphas: int | ArrayLike = 100,
        eps: float = 1e-3,
        cv: Any = None,
        rule: Rule = "min",
        fit_intercept: bool = True,
        standardize: bool = False,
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
        self.l1_ratio = l1_ratio
        self.alphas = alphas
        self.eps = eps
        self.cv = cv
        self.rule = rule
        self.fit_intercept = fit_intercept
        self.standardize = standardize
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
        **params: Any,
    ) -> Self:
        X, y = self._validate(X, y, scan=False)
        X = as_matrix(X)
        weight = None if sample_weight is None else as_sample_weight(sample_weight, len(y))
        options = self._path_options(X.shape[1])
        grids = self._grids(X, y, weight)
        params = self._split_params(sample_weight, groups, params)
        folds = make_folds(self.cv, X, y, weight, **params)
        start = None
        if moments_pay(X, folds):
            centre = typical_row(X, y, weight) * self.fit_intercept
            tests = self._map(X, lambda fold: moments(X, y, fold.test, weight, centre), folds)
            pairs = zip(sums_of_others(tests), tests, strict=True)
            self._choose(grids, self._map(X, lambda pair: _by_moments(pair, grids, options), pairs))
            # X is then read only to certify the fit.
            start = lasso_path_from_moments(
                total(*tests), np.array([self.alpha_]), l1_ratio=self.l1_ratio_, **options
            ).coefs[0]
        else:
            self._choose(
                grids, self._map(X, lambda fold: _by_rows(X, y, fold, grids, options), folds)
            )
        options.update(l1_ratio=self.l1_ratio_, sample_weight=weight, coef_init=start)
        self._adopt(lasso_path(X, y, alphas=[self.alpha_], **options))
        return self

    def _grids(self, X: Any, y: Floats, weight: Floats | None) -> list[Grid]:
        ratios = np.asarray(self.l1_ratio, dtype=float).reshape(-1)
        if not (ratios.size and ratios.min() >= 0 and ratios.max() <= 1):
            raise ValueError(f"l1_ratio must hold numbers from 0 to 1, got {self.l1_ratio!r}")
        design = make_design(X, y, self.fit_intercept, weight, self.standardize)
        penalty = as_penalty_weights(self.weights, design.p), self.positive
        alphas = 100 if self.alphas is None else self.alphas
        return [
            (ratio, -np.sort(-alpha_grid(design, alphas, self.eps, *penalty, ratio)))
            for ratio in ratios.tolist()
        ]

    def _map(self, X: Any, function: Callable[[Any], Any], items: Iterable[Any]) -> list[Any]:
        if self.n_jobs is None and not self.verbose:
            return map_folds(function, items, X)
        run = Parallel(n_jobs=self.n_jobs, prefer="threads", verbose=self.verbose)
        return run(delayed(function)(item) for item in items)

    def _choose(self, grids: list[Grid], errors_by_fold: list[list[Floats]]) -> None:
        errors = np.stack(errors_by_fold, axis=-1)
        means, n_folds = errors.mean(axis=-1), errors.shape[-1]
        row, least = np.unravel_index(means.argmin(), means.shape)
        self.l1_ratio_, alphas = grids[row]
        self.mse_mean_ = means[row]
        self.mse_error_ = errors[row].std(axis=1) / np.sqrt(max(n_folds - 1, 1))
        close = self.mse_mean_ <= self.mse_mean_[least] + self.mse_error_[least]
        self.alpha_min_, self.alpha_1se_ = float(alphas[least]), float(alphas[close.argmax()])
        self.alpha_ = self.alpha_min_ if self.rule == "min" else self.alpha_1se_
        self.mse_path_ = errors if len(grids) > 1 else errors[0]
        own_grids = len(grids) > 1 and np.ndim(self.alphas) == 0
        self.alphas_ = np.array([grid for _, grid in grids]) if own_grids else alphas


class LassoCV(ElasticNetCV):
    """Fits a path on each fold, then refits at the alpha that the held-out squared error favours.

    `rule` is "min", the least mean error, or "1se", the largest alpha within one standard error of
    it. `cv` is anything that scikit-learn takes (five folds by default). `standardize` scales each
    fold by its own training rows. Folds run on `n_jobs` threads, by default those that
    threadpoolctl allows. The other parameters are those of `lasso_path` and `Lasso`.

    Attributes
    ----------
    alpha_, alpha_min_, alpha_1se_ : float
        The penalty used, and that of each rule.
    alphas_ : array of shape (n_alphas,), decreasing
    mse_path_ : array of shape (n_alphas, n_folds)
    mse_mean_, mse_error_ : arrays of shape (n_alphas,)
        The mean over the folds, and its standard error.
    coef_, intercept_, gap_, dual_gap_, n_iter_
        As for `Lasso`.
    """

    path = staticmethod(sklearn_lasso_path)

    def __init__(
        self,
        *,
        alphas: int | ArrayLike = 100,
        eps: float = 1e-3,
        cv: Any = None,
        rule: Rule = "min",
        fit_intercept: bool = True,
        standardize: bool = False,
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
        super().__init__(
            1.0,
            alphas=alphas,
            eps=eps,
            cv=cv,
            rule=rule,
            fit_intercept=fit_intercept,
            standardize=standardize,
            tol=tol,
            weights=weights,
            positive=positive,
            n_jobs=n_jobs,
            max_iter=max_iter,
            verbose=verbose,
            precompute=precompute,
            copy_X=copy_X,
            random_state=random_state,
            selection=selection,
        )


def _by_rows(
    X: Any, y: Floats, fold: Fold, grids: list[Grid], options: dict[str, Any]
) -> list[Floats]:
    train, test = fold.training_weights(), fold.test_weights()
    paths = (
        lasso_path(X, y, alphas=alphas, l1_ratio=ratio, sample_weight=train, **options)
        for ratio, alphas in grids
    )
    return [mean_squared_errors(X, y, test, path.coefs, path.intercepts) for path in paths]


def _by_moments(
    sums: tuple[Floats, Floats], grids: list[Grid], options: dict[str, Any]
) -> list[Floats]:
    train, test = sums
    return [
        errors_from_moments(test, lasso_path_from_moments(train, alphas, l1_ratio=ratio, **options))
        for ratio, alphas in grids
    ]
