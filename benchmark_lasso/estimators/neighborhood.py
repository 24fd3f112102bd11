"""Neighbourhood selection for Gaussian graphs (Meinshausen and Bühlmann, 2006)."""

from numbers import Real
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.utils._param_validation import Interval, StrOptions
from sklearn.utils.validation import validate_data

from benchmark_lasso.estimators.tuning import graph_alpha
from benchmark_lasso.solve.columns import Columns
from benchmark_lasso.solve.neighborhood import neighborhood_lassos


class NeighborhoodSelection(BaseEstimator):
    """Estimate the non-zeros of a precision matrix by a lasso of each column on the others.

    Parameters
    ----------
    alpha : float or None
        The penalty of every regression, as in `Lasso`, on X as given. None standardises the
        columns and takes the penalty that joins independent variables with probability `level`.
    rule : "and" or "or"
        Join two variables when both regressions select the other, or when either does.
    level : float
    tol : float
        As in `Lasso`.

    Attributes
    ----------
    edges_ : the joined pairs (j, k), j < k, one a row.
    adjacency_ : the same graph as a symmetric boolean array, built on each access.
    coef_ : a sparse array whose row j is the regression of column j, in the units of X.
    alpha_ : the penalty used.
    """

    _parameter_constraints = {
        "alpha": [Interval(Real, 0, None, closed="left"), None],
        "rule": [StrOptions({"and", "or", "AND", "OR"})],
        "level": [Interval(Real, 0, 1, closed="neither")],
        "tol": [Interval(Real, 0, None, closed="neither")],
    }

    def __init__(
        self,
        alpha: float | None = None,
        rule: str = "and",
        *,
        level: float = 0.05,
        tol: float = 1e-6,
    ) -> None:
        self.alpha = alpha
        self.rule = rule
        self.level = level
        self.tol = tol

    def fit(self, X: Any, y: Any = None) -> Self:
        self._validate_params()
        X = validate_data(
            self, X, accept_sparse="csc", dtype=[np.float64, np.float32], ensure_min_samples=2
        )
        n_samples, n_features = X.shape
        factors = np.ones(n_features)
        if self.alpha is None:
            X, factors = Columns(X, center=True).standardized()
            self.alpha_ = graph_alpha(n_samples, n_features, self.level)
        else:
            self.alpha_ = float(self.alpha)
        alphas = np.full(n_features, self.alpha_)
        coef = sparse.coo_array(neighborhood_lassos(X, alphas, tol=self.tol))
        coef.eliminate_zeros()
        coef.data *= factors[coef.col] / factors[coef.row]
        self.coef_ = coef.tocsr()
        chosen = self.coef_ != 0
        joined = chosen.multiply(chosen.T) if self.rule.lower() == "and" else chosen + chosen.T
        self.edges_ = np.column_stack(sparse.triu(joined, format="csr").nonzero())
        return self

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
