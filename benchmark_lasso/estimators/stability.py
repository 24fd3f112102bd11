"""Stability selection (Meinshausen and Bühlmann, 2010; Shah and Samworth, 2013)."""

from bisect import bisect
from collections.abc import Callable, Iterable, Sequence
from itertools import batched
from numbers import Real
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, clone
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import Tags, _safe_indexing, check_random_state
from sklearn.utils._param_validation import HasMethods, Interval
from sklearn.utils.metadata_routing import UNUSED
from sklearn.utils.validation import check_is_fitted, validate_data

from benchmark_lasso.estimators.base import DTYPES
from benchmark_lasso.estimators.folds import map_folds
from benchmark_lasso.estimators.parameters import COUNT
from benchmark_lasso.estimators.refit import refit
from benchmark_lasso.estimators.selection import fitted_effects
from benchmark_lasso.estimators.tuning import DEEPEST
from benchmark_lasso.solve.columns import Columns
from benchmark_lasso.solve.lasso import lasso_path
from benchmark_lasso.solve.problem import Floats, as_penalty_weights
from benchmark_lasso.solve.threads import allowed_threads

type Indices = NDArray[np.intp]

USUAL_THRESHOLD = 0.8  # that an automatic q leaves room for
ROWS_PER_VARIABLE = 4  # of X, so two in each half
GRID_SIZE = 104


class StabilitySelection(SelectorMixin, BaseEstimator):
    """Keep the columns that are selected on most halves of the rows.

    If each half selects q of p columns, `error_bound` limits how many are expected to be kept among
    those that a half selects no more often than chance would.

    Parameters
    ----------
    selector : estimator or None
        Its q largest effects count: see `fitted_effects`. None takes the first q columns to enter
        the standardised lasso's path.
    n_selected : int or None
        q. None is the most that `max_false` allows, up to a quarter of the number of rows.
    threshold : float in (0.5, 1] or None
        None is the lowest that `max_false` allows.
    max_false : float
        The bound to aim at.
    n_subsamples : int
        How many halves, rounded up to pairs that share no row.
    fit_intercept, weights
        As in `Lasso`. An unpenalised column is always kept, and counts in neither q nor p.
    random_state : int, RandomState or None

    Attributes
    ----------
    stability_ : the share of the halves that selected each column.
    support_ : a mask of the columns kept.
    n_selected_, threshold_, error_bound_ : the values used, and the bound that they give.
    coef_, intercept_ : least squares on the columns kept.
    """

    _parameter_constraints = {
        "selector": [HasMethods("fit"), None],
        "n_selected": [COUNT, None],
        "threshold": [Interval(Real, 0.5, 1, closed="right"), None],
        "max_false": [Interval(Real, 0, None, closed="neither")],
        "n_subsamples": [COUNT],
        "fit_intercept": ["boolean"],
        "weights": ["array-like", None],
        "random_state": ["random_state"],
    }

    def __init__(
        self,
        selector: Any = None,
        *,
        n_selected: int | None = None,
        threshold: float | None = None,
        max_false: float = 1.0,
        n_subsamples: int = 100,
        fit_intercept: bool = True,
        weights: ArrayLike | None = None,
        random_state: Any = 0,
    ) -> None:
        self.selector = selector
        self.n_selected = n_selected
        self.threshold = threshold
        self.max_false = max_false
        self.n_subsamples = n_subsamples
        self.fit_intercept = fit_intercept
        self.weights = weights
        self.random_state = random_state

    __metadata_request__fit = {"progress": UNUSED}

    def fit(
        self, X: Any, y: ArrayLike, *, progress: Callable[[Sequence[Any]], Iterable[Any]] = iter
    ) -> Self:
        """`progress` wraps the sequence of batches of halves, as `tqdm` does."""
        self._validate_params()
        given = X  # a Pipeline may pick a DataFrame's columns by name
        X, y = validate_data(
            self, X, y, accept_sparse="csc", dtype=DTYPES, y_numeric=True, ensure_min_samples=4
        )
        target, (n, p) = np.asarray(y, dtype=np.float64), X.shape
        weights = as_penalty_weights(self.weights, p)
        columns = Columns(X, self.fit_intercept)
        free = np.zeros(p, bool) if weights is None else weights == 0
        candidates = ~free & (columns.norms > 0) & (True if weights is None else weights < np.inf)
        pairs = -(-self.n_subsamples // 2)
        self._set_bound(n, max(int(candidates.sum()), 1), pairs)

        def select(rows: Indices) -> Indices:
            if self.selector is None:
                return self._first_to_enter(X, target, rows, weights, candidates)
            half = _safe_indexing(given if hasattr(given, "columns") else X, rows)
            model = clone(self.selector).fit(half, target[rows])
            effects = fitted_effects(model, half, self.fit_intercept) * candidates
            return np.argsort(-effects, kind="stable")[: np.count_nonzero(effects)]

        batches = list(batched(self._halves(n, pairs), 4 * allowed_threads(), strict=False))
        chosen = [
            ranked[: self.n_selected_]
            for batch in progress(batches)
            for ranked in map_folds(select, batch, X)
        ]
        self.stability_ = np.bincount(np.concatenate(chosen), minlength=p) / len(chosen)
        self.stability_[free] = 1
        self.support_ = self.stability_ >= self.threshold_
        self.coef_, kept = np.zeros(p), np.flatnonzero(self.support_)
        self.coef_[kept], self.intercept_ = refit(columns, target, kept, self.fit_intercept)
        return self

    def _set_bound(self, n: int, p: int, pairs: int) -> None:
        q = self.n_selected or affordable_size(n, p, pairs, self.max_false, self.threshold)
        self.n_selected_ = q = min(q, p)
        shares = (count / (2 * pairs) for count in range(pairs + 1, 2 * pairs + 1))
        enough = (share for share in shares if error_bound(q, p, share, pairs) <= self.max_false)
        self.threshold_ = self.threshold or next(enough, 1.0)
        self.error_bound_ = error_bound(q, p, self.threshold_, pairs)

    def _halves(self, n: int, pairs: int) -> list[Indices]:
        random, half = check_random_state(self.random_state), n // 2
        orders = [random.permutation(n) for _ in range(pairs)]
        return [np.sort(rows) for order in orders for rows in (order[:half], order[-half:])]

    def _first_to_enter(
        self, X: Any, y: Floats, rows: Indices, weights: Floats | None, candidates: NDArray[np.bool]
    ) -> Indices:
        """Columns that enter between the same two penalties are ranked by their size."""
        free = 0 if weights is None else int(np.count_nonzero(weights == 0))
        path = lasso_path(
            X,
            y,
            alphas=GRID_SIZE,
            eps=DEEPEST,
            fit_intercept=self.fit_intercept,
            standardize=True,
            weights=weights,
            sample_weight=np.bincount(rows, minlength=len(y)),
            max_support=self.n_selected_ + free - 1,
        )
        entered = np.flatnonzero(path.coefs.any(axis=0) & candidates)
        if entered.size == 0:
            return entered
        steps = (path.coefs[:, entered] != 0).argmax(axis=0)
        sizes = np.abs(path.coefs[steps, entered]) * Columns(X[:, entered], True).norms
        return entered[np.lexsort((-sizes, steps))]

    def _get_support_mask(self) -> NDArray[np.bool]:
        check_is_fitted(self)
        return self.support_

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.target_tags.required = True
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags


def error_bound(q: int, p: int, threshold: float, pairs: int) -> float:
    """Shah and Samworth's bound on the expected number of false selections.

    Where it applies, it is the one that takes a column's count of pairs that select it twice to be
    unimodal. Elsewhere it is q² / ((2 threshold - 1) p), which assumes nothing.
    """
    rate, step, margin = q / p, 1 / (2 * pairs), 2 * threshold - 1
    lowest = 0.5 + max(min(rate**2, step + 0.75 * rate**2), 1.5 * step)
    factor = 1 / margin
    if 3 * rate**2 <= 1 and threshold > lowest:
        if threshold <= 0.75:
            factor = min(factor, 1 / (2 * (margin - step)))
        else:
            factor = min(factor, 4 * (1 - threshold + step) / (1 + 2 * step))
    return factor * q * rate


def affordable_size(
    n: int, p: int, pairs: int = 50, max_false: float = 1.0, threshold: float | None = None
) -> int:
    """How many of p columns each half of n rows may select, within the bound."""
    sizes = range(1, min(n // ROWS_PER_VARIABLE, p) + 1)
    share = threshold or USUAL_THRESHOLD
    return bisect(sizes, max_false, key=lambda q: error_bound(q, p, share, pairs)) or 1
