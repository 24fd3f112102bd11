"""The lasso as a scikit-learn estimator."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import Tags

from benchmark_lasso.estimators.base import LinearRegressor
from benchmark_lasso.solve.lasso import MAX_ITER, lasso_path
from benchmark_lasso.solve.problem import non_negative


class Lasso(LinearRegressor):
    """Minimises ||y - Xw - b||² / (2n) + alpha * sum(weights * |w|).

    The parameters are those of `lasso_path`. With `warm_start`, a fit starts from the previous
    `coef_`. `precompute`, `copy_X`, `random_state` and `selection` are accepted so that code
    written for scikit-learn runs; they change nothing, as the solver makes its own choices, is
    deterministic and never writes to X. A 2-D y fits one model per column.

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

    def __init__(
        self,
        alpha: float = 1.0,
        fit_intercept: bool = True,
        tol: float = 1e-6,
        weights: ArrayLike | None = None,
        positive: bool = False,
        warm_start: bool = False,
        *,
        max_iter: int = MAX_ITER,
        precompute: Any = False,
        copy_X: bool = True,
        random_state: Any = None,
        selection: str = "cyclic",
    ) -> None:
        self.alpha = alpha
        self.fit_intercept = fit_intercept
        self.tol = tol
        self.weights = weights
        self.positive = positive
        self.warm_start = warm_start
        self.max_iter = max_iter
        self.precompute = precompute
        self.copy_X = copy_X
        self.random_state = random_state
        self.selection = selection

    def fit(self, X: Any, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        alpha = non_negative("alpha", self.alpha)
        X, y = self._validate(X, y, scan=False)
        targets = y.reshape(len(y), -1).T
        starts: Any = [None] * len(targets)
        if self.warm_start and hasattr(self, "coef_"):
            earlier = np.atleast_2d(self.coef_)
            if earlier.shape == (len(targets), X.shape[1]):
                starts = earlier
        fits = [
            lasso_path(
                X,
                target,
                alphas=[alpha],
                fit_intercept=self.fit_intercept,
                tol=self.tol,
                weights=self.weights,
                sample_weight=sample_weight,
                positive=self.positive,
                coef_init=start,
                max_iter=self.max_iter,
            )
            for target, start in zip(targets, starts, strict=True)
        ]

        def per_target(values: list[Any]) -> Any:
            return values[0] if len(values) == 1 else np.array(values)

        self.coef_ = per_target([fit.coefs[0] for fit in fits])
        intercepts = np.concatenate([fit.intercepts for fit in fits])
        self.intercept_ = intercepts[0] if y.ndim == 1 else intercepts
        self.gap_ = per_target([fit.gaps[0] for fit in fits])
        self.dual_gap_ = per_target([fit.gaps[0] * fit.objectives[0] for fit in fits])
        self.n_iter_ = per_target([max(fit.n_iter, 1) for fit in fits])
        return self

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        return tags
