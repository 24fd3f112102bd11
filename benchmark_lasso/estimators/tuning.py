"""Choose a penalty from the data: by cross-validation along a path, or by a theory rule.

Every choice follows the units of y, so the variables selected do not depend on them.
"""

from collections.abc import Callable
from numbers import Integral
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import special
from sklearn.linear_model import RidgeCV
from sklearn.model_selection import KFold, check_cv

from benchmark_lasso.estimators.base import row_counts
from benchmark_lasso.estimators.folds import CrossValidated, Fold, make_folds, map_folds
from benchmark_lasso.estimators.lasso_cv import LassoCV
from benchmark_lasso.estimators.residuals import mean_squared_errors
from benchmark_lasso.solve.columns import Columns, WeightedColumns
from benchmark_lasso.solve.grid import alpha_grid
from benchmark_lasso.solve.problem import Floats, as_matrix, make_design

# Selection reads the zeros of a solution, so fits are solved past what prediction needs.
TOLERANCE = 1e-7
GRID_SIZE = 60
GRID_DEPTH = 1e-3
SHALLOW_SIZE, PAST_THE_BEST = 38, 7  # in points of that grid
# One huge effect sets the top of a grid, and can leave the others below its usual end.
DEEPEST = 1e-7
DEEP_TOLERANCE = 1e-4  # what float64 can certify down there, on collinear columns
STILL_FALLING = 0.99  # the most that is left of the error after PAST_THE_BEST points
# Candidates that differ by rounding alone are tied.
ROUNDING = 1e-9
MAX_RIDGE_SIDE = 5_000

type Models = tuple[Any, Floats]  # coefficients, one row a model, and intercepts


class TwoStage(CrossValidated):
    """A regressor that cross-validates whatever parameter is left at None."""

    fit_intercept: bool

    def fit(
        self,
        X: Any,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        groups: ArrayLike | None = None,
        **params: Any,
    ) -> Self:
        X, y = self._validate(X, y, scan=False)
        columns = WeightedColumns(X, self.fit_intercept, row_counts(sample_weight, len(y)))
        params = self._split_params(sample_weight, groups, params)
        self._fit(columns, y, lambda: list(folds(self.cv).split(X, y, **params)))
        return self

    def _fit(self, columns: WeightedColumns, y: Floats, splits: Callable[[], list[Any]]) -> None:
        """Call `splits` at most once, and only to tune: a plain fit may have too few rows."""
        raise NotImplementedError


def folds(cv: Any = 5) -> Any:
    """A splitter. A count gives shuffled folds, as tables are often sorted, with a fixed seed."""
    return KFold(cv, shuffle=True, random_state=0) if isinstance(cv, Integral) else check_cv(cv)


def best_candidate(
    X: Any, y: Floats, candidates: Callable[[Any, Floats], Models], cv: Any = 5
) -> int:
    """Of the models that `candidates` fits to a copy of each fold's rows, the one of least
    cross-validated squared error; the first, among ties.
    """

    def fit(fold: Fold) -> Models:
        rows = np.repeat(np.arange(len(y)), fold.training_weights())
        return candidates(X[rows], y[rows])

    return _least_error(as_matrix(X), y, make_folds(folds(cv), X, y, None), fit)


def best_weighted_candidate(
    columns: WeightedColumns, y: Floats, candidates: Callable[[WeightedColumns], Models], cv: Any
) -> int:
    """`best_candidate` for a method that takes each fold as row weights, with no copy of X."""

    def fit(fold: Fold) -> Models:
        return candidates(WeightedColumns(columns.X, columns.center, fold.training_weights()))

    return _least_error(columns.X, y, make_folds(folds(cv), columns.X, y, columns.counts), fit)


def _least_error(X: Any, y: Floats, parts: list[Fold], fit: Callable[[Fold], Models]) -> int:
    def squares(fold: Fold) -> Floats:
        held_out = fold.test_weights()
        return held_out.sum() * mean_squared_errors(X, y, held_out, *fit(fold))

    errors = np.sum(map_folds(squares, parts, X), axis=0)
    return int(np.argmax(errors <= errors.min() * (1 + ROUNDING)))


def tuning_grid(
    X: Any,
    y: Floats,
    fit_intercept: bool,
    depth: float = GRID_DEPTH,
    *,
    weights: Floats | None = None,
    **problem: Any,
) -> Floats:
    """Penalties from just above the one that selects nothing down to `depth` times that."""
    grid = alpha_grid(make_design(X, y, fit_intercept, **problem), GRID_SIZE, depth, weights)
    return grid * (1 + ROUNDING) if grid[0] else np.ones(1)


def deepened(alphas: Floats, end: float) -> Floats:
    """A log-spaced grid, continued at its own spacing if it stops short of `end`."""
    if len(alphas) < 2 or end >= alphas[-1]:
        return alphas
    step = alphas[1] / alphas[0]
    count = np.ceil(np.log(end / alphas[-1]) / np.log(step))
    return np.append(alphas, alphas[-1] * step ** np.arange(1, count + 1))


def cross_validated_lasso(
    X: Any,
    y: Floats,
    fit_intercept: bool,
    cv: Any = 5,
    *,
    sample_weight: Floats | None = None,
    standardize: bool = False,
    weights: Floats | None = None,
    **parameters: Any,
) -> LassoCV:
    """The lasso tuned for prediction.

    The smallest penalties cost the most by far, so they are tried only if the error has not
    clearly turned upwards before them; and those past GRID_DEPTH only while it still falls.
    """
    problem: dict[str, Any] = dict(standardize=standardize, weights=weights)
    alphas = tuning_grid(X, y, fit_intercept, sample_weight=sample_weight, **problem)
    model = LassoCV(
        alphas=alphas[:SHALLOW_SIZE],
        cv=list(folds(cv).split(X, y)),
        fit_intercept=fit_intercept,
        tol=TOLERANCE,
    )
    model.set_params(**problem, **parameters).fit(X, y, sample_weight)
    if np.count_nonzero(model.alphas_ < model.alpha_min_) < PAST_THE_BEST:
        model.set_params(alphas=alphas).fit(X, y, sample_weight)
        errors = model.mse_mean_[-PAST_THE_BEST:]
        if errors[-1] < STILL_FALLING * errors[0]:
            model.set_params(alphas=deepened(alphas, DEEPEST * alphas[0]), tol=DEEP_TOLERANCE)
            model.fit(X, y, sample_weight)
    return model


def cross_validated_ridge(
    X: Any, y: Floats, fit_intercept: bool, counts: Floats | None = None
) -> RidgeCV:
    """Ridge regression tuned by leave-one-out, which costs one decomposition of X."""
    if reason := ridge_refusal(X):
        raise ValueError(reason)
    scale = np.mean(WeightedColumns(X, fit_intercept, counts).norms ** 2) or 1.0
    penalties = scale * np.geomspace(1e-4, 1e3, 29)
    return fit_ridge(RidgeCV(penalties, fit_intercept=fit_intercept), X, y, counts)


def fit_ridge(model: Any, X: Any, y: Floats, counts: Floats | None = None) -> Any:
    """Fit a scikit-learn ridge model, whose own centring of sparse X cancels on large means."""
    if counts is not None:
        rows = np.flatnonzero(counts)
        X, y, counts = X[rows], y[rows], counts[rows]
    columns = Columns(X, model.fit_intercept)
    shifted, remaining_means = columns.block(slice(None))
    model.fit(shifted, y, sample_weight=counts)
    model.intercept_ -= (columns.means - remaining_means) @ model.coef_
    return model


def ridge_refusal(X: Any) -> str | None:
    """Why ridge cannot be tuned on X, if it cannot."""
    if min(X.shape) <= MAX_RIDGE_SIDE:
        return None
    return f"Tuning ridge is limited to X with at most {MAX_RIDGE_SIDE:,} rows or columns."


def estimate_noise(
    X: Any,
    y: Floats,
    fit_intercept: bool,
    cv: Any = 5,
    *,
    counts: Floats | None = None,
    standardize: bool = True,
) -> float:
    """The noise level, from the cross-validated lasso's residual and degrees of freedom."""
    lasso = cross_validated_lasso(
        X, y, fit_intercept, cv, sample_weight=counts, standardize=standardize
    )
    counts = np.ones(len(y)) if counts is None else counts
    freedom = max(counts.sum() - np.count_nonzero(lasso.coef_) - fit_intercept, 1)
    return float(np.sqrt(counts @ (y - lasso.predict(X)) ** 2 / freedom))


def universal_alpha(columns: WeightedColumns, sigma: float, *, standardize: bool = False) -> float:
    """The penalty that pure noise rarely exceeds: lambda = sigma ||x_j|| sqrt(2 log p)."""
    level = np.sqrt(2 * np.log(max(columns.n_features, 2)) / columns.total)
    return float(sigma * level * _largest_scale(columns, standardize))


def pivotal_alpha(
    columns: WeightedColumns, level: float = 0.05, margin: float = 1.1, *, standardize: bool = False
) -> float:
    """The square-root lasso's penalty, which needs no noise level (Belloni and others, 2011)."""
    quantile = -special.ndtri(level / (2 * columns.n_features))
    return float(margin * quantile * _largest_scale(columns, standardize))


def graph_alpha(n_samples: int, n_features: int, level: float = 0.05) -> float:
    """On standardised columns, joins independent variables with probability at most `level`."""
    return float(-special.ndtri(level / (2 * n_features**2)) / np.sqrt(n_samples))


def _largest_scale(columns: WeightedColumns, standardize: bool) -> float:
    return 1.0 if standardize else columns.norms.max() / np.sqrt(columns.total)
