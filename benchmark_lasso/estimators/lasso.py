"""The lasso and the elastic net as scikit-learn estimators."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import Tags
from sklearn.utils.metadata_routing import UNUSED

from benchmark_lasso.estimators.base import LinearRegressor
from benchmark_lasso.estimators.parameters import FRACTION, LASSO_PATH, NON_NEGATIVE
from benchmark_lasso.estimators.sklearn_path import enet_path, sklearn_lasso_path
from benchmark_lasso.estimators.units import product, split_penalty
from benchmark_lasso.solve.lasso import MAX_ITER, lasso_path
from benchmark_lasso.solve.path import Path
from benchmark_lasso.solve.problem import Floats, as_penalty_weights
from benchmark_lasso.solve.targets import lasso_targets


class PathRegressor(LinearRegressor):
    """An estimator whose parameters are those of `lasso_path`, and whose fit is a point of it."""

    fit_intercept: bool
    standardize: bool
    tol: float
    weights: ArrayLike | None
    positive: bool
    max_iter: int

    def _path_options(self, p: int) -> dict[str, Any]:
        return {
            "fit_intercept": self.fit_intercept,
            "standardize": self.standardize,
            "tol": self.tol,
            "weights": as_penalty_weights(self.weights, p),
            "positive": self.positive,
            "max_iter": self.max_iter,
        }

    def _adopt(self, fit: Path) -> None:
        self.coef_, self.intercept_ = fit.coefs[0], fit.intercepts[0]
        self.gap_: Any = fit.gaps[0]
        self.dual_gap_: Any = self.gap_ * fit.objectives[0]
        self.n_iter_: Any = max(fit.n_iter, 1)


class ElasticNet(PathRegressor):
    """Minimises ||y - Xw - b||² / (2n) + alpha (l1_ratio ||w||_1 + (1 - l1_ratio) ||w||² / 2).

    The other parameters and the attributes are those of `Lasso`.
    """

    _parameter_constraints = LASSO_PATH | {
        "alpha": [NON_NEGATIVE],
        "l1_ratio": [FRACTION],
        "warm_start": ["boolean"],
    }

    path = staticmethod(enet_path)

    def __init__(
        self,
        alpha: float = 1.0,
        l1_ratio: float = 0.5,
        *,
        fit_intercept: bool = True,
        standardize: bool = False,
        tol: float = 1e-6,
        weights: ArrayLike | None = None,
        positive: bool = False,
        warm_start: bool = False,
        max_iter: int = MAX_ITER,
        precompute: Any = False,
        copy_X: bool = True,
        random_state: Any = None,
        selection: str = "cyclic",
    ) -> None:
        self.alpha: Any = alpha
        self.l1_ratio = l1_ratio
        self.fit_intercept = fit_intercept
        self.standardize = standardize
        self.tol = tol
        self.weights = weights
        self.positive = positive
        self.warm_start = warm_start
        self.max_iter = max_iter
        self.precompute = precompute
        self.copy_X = copy_X
        self.random_state = random_state
        self.selection = selection

    __metadata_request__fit = {"check_input": UNUSED}

    def fit(
        self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None, check_input: bool = True
    ) -> Self:
        """`check_input` changes nothing: the checks ride on the solver's first pass over X."""
        X, y = self._validate(X, y, scan=False)
        p = X.shape[1]
        alpha, factors = split_penalty(self.alpha, p)
        options = self._path_options(p)
        options["weights"] = product(options["weights"], factors)
        options.update(l1_ratio=self.l1_ratio, sample_weight=sample_weight)
        starts = self._starts(y.size // len(y), p) if self.warm_start else None
        if y.ndim == 1:
            start = None if starts is None else starts[0]
            self._adopt(lasso_path(X, y, alphas=[alpha], coef_init=start, **options))
        else:
            self._adopt_targets(lasso_targets(X, y, alpha, coef_init=starts, **options))
        return self

    def _starts(self, n_targets: int, p: int) -> Floats | None:
        earlier = np.atleast_2d(getattr(self, "coef_", []))
        return earlier if earlier.shape == (n_targets, p) else None

    def _adopt_targets(self, fits: list[Path]) -> None:
        if len(fits) == 1:
            self._adopt(fits[0])
        else:
            self.coef_ = np.concatenate([fit.coefs for fit in fits])
            self.gap_ = np.concatenate([fit.gaps for fit in fits])
            self.dual_gap_ = self.gap_ * np.concatenate([fit.objectives for fit in fits])
            self.n_iter_ = np.maximum([fit.n_iter for fit in fits], 1)
        self.intercept_ = np.concatenate([fit.intercepts for fit in fits])

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        return tags


class Lasso(ElasticNet):
    """Minimises ||y - Xw - b||² / (2n) + alpha * sum(weights * |w|).

    The parameters are those of `lasso_path`, and `alpha` may have one entry a column. With
    `warm_start`, a fit starts from the previous `coef_`. `precompute`, `copy_X`, `random_state` and
    `selection` are accepted so that code written for scikit-learn runs; they change nothing, as the
    solver makes its own choices, is deterministic and never writes to X. A 2-D y fits one model per
    column.

    Attributes
    ----------
    coef_, intercept_
    gap_ : float
        The certified duality gap divided by the objective: at most `tol`, barring a warning.
    dual_gap_ : float
        The same gap in the objective's units, as scikit-learn gives it.
    n_iter_ : int
        How many working sets were tried.
    """

    _parameter_constraints = LASSO_PATH | {
        "alpha": [NON_NEGATIVE, "array-like"],
        "warm_start": ["boolean"],
    }

    path = staticmethod(sklearn_lasso_path)

    def __init__(
        self,
        alpha: float | ArrayLike = 1.0,
        fit_intercept: bool = True,
        tol: float = 1e-6,
        weights: ArrayLike | None = None,
        positive: bool = False,
        warm_start: bool = False,
        *,
        standardize: bool = False,
        max_iter: int = MAX_ITER,
        precompute: Any = False,
        copy_X: bool = True,
        random_state: Any = None,
        selection: str = "cyclic",
    ) -> None:
        super().__init__(
            l1_ratio=1.0,
            fit_intercept=fit_intercept,
            standardize=standardize,
            tol=tol,
            weights=weights,
            positive=positive,
            warm_start=warm_start,
            max_iter=max_iter,
            precompute=precompute,
            copy_X=copy_X,
            random_state=random_state,
            selection=selection,
        )
        self.alpha = alpha
