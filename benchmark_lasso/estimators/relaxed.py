"""The relaxed lasso (Meinshausen, 2007)."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from benchmark_lasso.estimators import tuning
from benchmark_lasso.estimators.parameters import FRACTION, SELF_TUNED
from benchmark_lasso.estimators.refit import refit
from benchmark_lasso.estimators.units import (
    Standardize,
    penalty_used,
    product,
    split_penalty,
    standardizes,
)
from benchmark_lasso.solve.columns import WeightedColumns
from benchmark_lasso.solve.lasso import lasso_path
from benchmark_lasso.solve.problem import Floats

PHI_GRID = (1.0, 0.75, 0.5, 0.25, 0.0)


class RelaxedLasso(tuning.TwoStage):
    """Select with the lasso at `alpha`, then fit the lasso at `phi * alpha` on those columns.

    Parameters
    ----------
    alpha : float, array of shape (p,) or None
        The selecting penalty, as in `Lasso`. None chooses it by cross-validation, no lower than
        the lasso's own choice.
    phi : float in [0, 1] or None
        1 is the lasso and 0 is least squares on its support. None chooses it by cross-validation.
    fit_intercept : bool
    standardize : "auto" or bool
        "auto" applies a given alpha to X as it is, and chooses one on standardised columns:
        `alpha_` then has one entry a column. With True, both refer to standardised columns.
    cv : int or splitter

    Attributes
    ----------
    coef_, intercept_ : the model.
    alpha_, phi_ : the values used.
    """

    _parameter_constraints = SELF_TUNED | {"phi": [FRACTION, None], "cv": ["cv_object"]}

    def __init__(
        self,
        alpha: float | ArrayLike | None = None,
        phi: float | None = None,
        *,
        fit_intercept: bool = True,
        standardize: Standardize = "auto",
        cv: Any = 5,
    ) -> None:
        self.alpha = alpha
        self.phi = phi
        self.fit_intercept = fit_intercept
        self.standardize = standardize
        self.cv = cv

    def _fit(self, columns: WeightedColumns, y: Floats, splits: Callable[[], list[Any]]) -> None:
        standardize = standardizes(self.standardize, self.alpha)
        cv = splits() if self.alpha is None or self.phi is None else None
        if self.alpha is None:
            # Below the lasso's best penalty a model is both larger and less shrunk than one that
            # already overfits, and such models are the dearest to refit.
            lasso = tuning.cross_validated_lasso(
                columns.X,
                y,
                columns.center,
                cv,
                sample_weight=columns.counts,
                standardize=standardize,
            )
            alphas, factors = lasso.alphas_[lasso.alphas_ >= lasso.alpha_], None
        else:
            alpha, factors = split_penalty(self.alpha, columns.n_features)
            alphas = np.array([alpha])
        phis = np.array(PHI_GRID if self.phi is None else [self.phi], dtype=float)

        def path(columns: WeightedColumns) -> tuning.Models:
            weights = product(factors, columns.scales if standardize else None)
            return _relaxed_path(columns, y, alphas, phis, weights)

        if cv is not None:
            best = tuning.best_weighted_candidate(columns, y, path, cv)
            alphas, phis = alphas[[best // len(phis)]], phis[[best % len(phis)]]
        coefs, intercepts = path(columns)
        self.coef_, self.intercept_ = coefs.toarray()[0], float(intercepts[0])
        self.alpha_ = penalty_used(self, float(alphas[0]), columns.scales)
        self.phi_ = float(phis[0])


def _relaxed_path(
    columns: WeightedColumns, y: Floats, alphas: Floats, phis: Floats, weights: Floats | None
) -> tuning.Models:
    """One model a row, for each alpha and, within it, each phi."""
    settings: dict[str, Any] = dict(
        fit_intercept=columns.center, sample_weight=columns.counts, tol=tuning.TOLERANCE
    )
    path = lasso_path(columns.X, y, alphas=alphas, weights=weights, **settings)
    supports: list[np.ndarray] = []
    values, intercepts = [], []
    for alpha, lasso, intercept in zip(alphas, path.coefs, path.intercepts, strict=True):
        support = np.flatnonzero(lasso)
        if len(supports) == 0 or not np.array_equal(support, supports[-1]):
            unpenalised, free_intercept = refit(columns, y, support, columns.center)
        # While no sign changes, the solution is linear in the penalty.
        coefs = np.outer(phis, lasso[support]) + np.outer(1 - phis, unpenalised)
        offsets = phis * intercept + (1 - phis) * free_intercept
        bent = (phis > 0) & (np.sign(coefs) != np.sign(lasso[support])).any(axis=1)
        if bent.any():
            kept = None if weights is None else weights[support]
            X = columns.X[:, support]
            inner = lasso_path(X, y, alphas=alpha * phis[bent], weights=kept, **settings)
            coefs[bent], offsets[bent] = inner.coefs, inner.intercepts
        supports += [support] * len(phis)
        values.append(coefs.ravel())
        intercepts.append(offsets)
    starts = np.cumsum([0, *map(len, supports)])
    entries = (np.concatenate(values), np.concatenate(supports), starts)
    shape = len(supports), columns.n_features
    return sparse.csr_array(entries, shape), np.concatenate(intercepts)
