"""The relaxed lasso (Meinshausen, 2007)."""

from numbers import Real
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.utils._param_validation import Interval

from benchmark_lasso.estimators.base import LinearRegressor
from benchmark_lasso.estimators.refit import refit
from benchmark_lasso.estimators.tuning import (
    TOLERANCE,
    best_candidate,
    cross_validated_lasso,
    folds,
)
from benchmark_lasso.solve.columns import Columns
from benchmark_lasso.solve.lasso import lasso_path

PHI_GRID = (1.0, 0.75, 0.5, 0.25, 0.0)


class RelaxedLasso(LinearRegressor):
    """Select with the lasso at `alpha`, then fit the lasso at `phi * alpha` on those columns.

    Parameters
    ----------
    alpha : float or None
        The selecting penalty, as in `Lasso`. None chooses it by cross-validation, no lower than
        the lasso's own choice.
    phi : float in [0, 1] or None
        1 is the lasso and 0 is least squares on its support. None chooses it by cross-validation.
    fit_intercept : bool
    cv : int or splitter

    Attributes
    ----------
    coef_, intercept_ : the model.
    alpha_, phi_ : the values used.
    """

    _parameter_constraints = {
        "alpha": [Interval(Real, 0, None, closed="left"), None],
        "phi": [Interval(Real, 0, 1, closed="both"), None],
        "fit_intercept": ["boolean"],
        "cv": ["cv_object"],
    }

    def __init__(
        self,
        alpha: float | None = None,
        phi: float | None = None,
        *,
        fit_intercept: bool = True,
        cv: Any = 5,
    ) -> None:
        self.alpha = alpha
        self.phi = phi
        self.fit_intercept = fit_intercept
        self.cv = cv

    def fit(self, X: Any, y: Any) -> Self:
        self._validate_params()
        X, y = self._validate(X, y, scan=False)
        alpha, phi = self.alpha, self.phi
        if alpha is None or phi is None:
            alpha, phi = self._tune(X, y)
        coefs, intercepts = self._path(X, y, np.array([alpha]), np.array([phi]))
        self.alpha_, self.phi_ = float(alpha), float(phi)
        self.coef_, self.intercept_ = coefs.toarray()[0], float(intercepts[0])
        return self

    def _tune(self, X: Any, y: np.ndarray) -> tuple[float, float]:
        cv = list(folds(self.cv).split(X, y))  # read twice
        if self.alpha is None:
            # Below the lasso's best penalty a model is both larger and less shrunk than one that
            # already overfits, and such models are the dearest to refit.
            lasso = cross_validated_lasso(X, y, self.fit_intercept, cv)
            alphas = lasso.alphas_[lasso.alphas_ >= lasso.alpha_]
        else:
            alphas = np.array([self.alpha])
        phis = np.array(PHI_GRID if self.phi is None else [self.phi])
        best = best_candidate(X, y, lambda X, y: self._path(X, y, alphas, phis), cv)
        return alphas[best // len(phis)], phis[best % len(phis)]

    def _path(
        self, X: Any, y: np.ndarray, alphas: np.ndarray, phis: np.ndarray
    ) -> tuple[Any, np.ndarray]:
        """One model a row, for each alpha and, within it, each phi."""
        settings: dict[str, Any] = dict(fit_intercept=self.fit_intercept, tol=TOLERANCE)
        path = lasso_path(X, y, alphas=alphas, **settings)
        columns = Columns(X, self.fit_intercept)
        supports: list[np.ndarray] = []
        values, intercepts = [], []
        for alpha, lasso, intercept in zip(alphas, path.coefs, path.intercepts, strict=True):
            support = np.flatnonzero(lasso)
            if len(supports) == 0 or not np.array_equal(support, supports[-1]):
                unpenalised, free_intercept = refit(columns, y, support, self.fit_intercept)
            # While no sign changes, the solution is linear in the penalty.
            coefs = np.outer(phis, lasso[support]) + np.outer(1 - phis, unpenalised)
            offsets = phis * intercept + (1 - phis) * free_intercept
            bent = (phis > 0) & (np.sign(coefs) != np.sign(lasso[support])).any(axis=1)
            if bent.any():
                inner = lasso_path(columns.X[:, support], y, alphas=alpha * phis[bent], **settings)
                coefs[bent], offsets[bent] = inner.coefs, inner.intercepts
            supports += [support] * len(phis)
            values.append(coefs.ravel())
            intercepts.append(offsets)
        starts = np.cumsum([0, *map(len, supports)])
        entries = (np.concatenate(values), np.concatenate(supports), starts)
        return sparse.csr_array(entries, (len(supports), X.shape[1])), np.concatenate(intercepts)
