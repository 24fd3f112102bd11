"""Neighbourhood selection for Gaussian graphs (Meinshausen and Bühlmann, 2006)."""

from numbers import Real
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.utils._param_validation import Interval, StrOptions
from sklearn.utils.validation import validate_data

from benchmark_lasso.estimators.base import DTYPES, column_names
from benchmark_lasso.estimators.parameters import SELF_TUNED
from benchmark_lasso.estimators.tuning import graph_alpha
from benchmark_lasso.estimators.units import Standardize, penalty_used, split_penalty, standardizes
from benchmark_lasso.solve.columns import Columns, rescaled
from benchmark_lasso.solve.neighborhood import neighborhood_lassos


class NeighborhoodSelection(BaseEstimator):
    """Estimate the non-zeros of a precision matrix by a lasso of each column on the others.

    Parameters
    ----------
    alpha : float, array of shape (p,) or None
        The penalty of every regression, as in `Lasso`. With one entry a variable, a pair takes
        the geometric mean of its two. None joins independent variables with probability `level`.
    rule : "and" or "or"
        Join two variables when both regressions select the other, or when either does.
    level : float
    standardize : "auto" or bool
        As in `RelaxedLasso`.
    tol : float
        As in `Lasso`.

    Attributes
    ----------
    edges_ : the joined pairs (j, k), j < k, one a row.
    named_edges_ : the same pairs, by the names of a DataFrame's columns.
    adjacency_ : the same graph as a symmetric boolean array, built on each access.
    coef_ : a sparse array whose row j is the regression of column j, in the units of X.
    alpha_ : the penalty used.
    """

    _parameter_constraints = {
        "alpha": SELF_TUNED["alpha"],
        "standardize": SELF_TUNED["standardize"],
        "rule": [StrOptions({"and", "or", "AND", "OR"})],
        "level": [Interval(Real, 0, 1, closed="neither")],
        "tol": [Interval(Real, 0, None, closed="neither")],
    }

    def __init__(
        self,
        alpha: float | ArrayLike | None = None,
        rule: str = "and",
        *,
        level: float = 0.05,
        standardize: Standardize = "auto",
        tol: float = 1e-6,
    ) -> None:
        self.alpha = alpha
        self.rule = rule
        self.level = level
        self.standardize = standardize
        self.tol = tol

    def fit(self, X: Any, y: Any = None) -> Self:
        self._validate_params()
        X = validate_data(self, X, accept_sparse="csc", dtype=DTYPES, ensure_min_samples=2)
        n_samples, n_features = X.shape
        columns, standardize = Columns(X, center=True), standardizes(self.standardize, self.alpha)
        divisors = columns.scales if standardize else np.ones(n_features)
        if self.alpha is None:
            largest = 1.0 if standardize else columns.norms.max() ** 2 / n_samples
            alpha = graph_alpha(n_samples, n_features, self.level) * largest
        else:
            alpha, factors = split_penalty(self.alpha, n_features)
            if factors is not None:
                divisors = divisors * np.sqrt(factors)
        self.alpha_ = penalty_used(self, alpha, columns.scales**2)
        if (divisors != 1).any():
            X = rescaled(columns.X, 1 / divisors)
        alphas = np.full(n_features, alpha)
        coef = sparse.coo_array(neighborhood_lassos(X, alphas, tol=self.tol))
        coef.eliminate_zeros()
        coef.data *= divisors[coef.row] / divisors[coef.col]
        self.coef_ = coef.tocsr()
        chosen = self.coef_ != 0
        joined = chosen.multiply(chosen.T) if self.rule.lower() == "and" else chosen + chosen.T
        self.edges_ = np.column_stack(sparse.triu(joined, format="csr").nonzero())
        return self

    @property
    def named_edges_(self) -> np.ndarray:
        return column_names(self)[self.edges_]

    @property
    def adjacency_(self) -> np.ndarray:
        first, second = self.edges_.T
        adjacency = np.zeros(self.coef_.shape, dtype=bool)
        adjacency[first, second] = adjacency[second, first] = True
        return adjacency

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags
