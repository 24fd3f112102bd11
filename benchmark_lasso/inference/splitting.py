"""P-values and intervals after selection: select on some rows, test on the others, many times."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np
from sklearn.utils import check_scalar, check_X_y
lazy import pandas as pd

from benchmark_lasso.inference.corrections import bonferroni, holm
from benchmark_lasso.inference.least_squares import Estimates, LeastSquares
from benchmark_lasso.inference.rivals import Worst, beside_predictors, beside_rivals
from benchmark_lasso.inference.selection import chosen_by, generous_lasso
from benchmark_lasso.solve.columns import Columns
from benchmark_lasso.solve.threads import map_on_threads

CORRECTIONS = {"holm": holm, "bonferroni": bonferroni}
INTERVAL_LEVEL = 0.05
FEWEST_ROWS = 5
# A test's cost grows as the cube of its columns.
MOST_TESTED = 2000

Correction = Callable[[np.ndarray], np.ndarray]


@dataclass(frozen=True)
class SplitInference:
    """The columns `selected`, and in the same order their estimates, p-values and 95% intervals.

    `p_values` are for one variable at a time, and `adjusted` for all at once. An interval is NaN
    where the data give none. `n_splits` is 0 if every column was tested, on all the rows.
    """

    selected: np.ndarray
    coef: np.ndarray
    p_values: np.ndarray
    adjusted: np.ndarray
    ci_low: np.ndarray
    ci_high: np.ndarray
    n_splits: int
    n_features: int
    feature_names: np.ndarray | None

    @property
    def names(self) -> np.ndarray | None:
        """The names of the selected columns, if X was a DataFrame."""
        return None if self.feature_names is None else self.feature_names[self.selected]

    def significant(self, level: float = 0.05) -> np.ndarray:
        """The columns declared non-zero, at a family-wise error rate of `level`."""
        check_scalar(level, "level", Real, min_val=0, max_val=1, include_boundaries="neither")
        return self.selected[self.adjusted <= level]

    def to_frame(self) -> pd.DataFrame:
        """One row for every column of X, under its name. `p_value` is the adjusted one."""
        columns = dict(
            coef=self.coef, p_value=self.adjusted, ci_low=self.ci_low, ci_high=self.ci_high
        )
        frame = pd.DataFrame(columns, index=self.selected).reindex(range(self.n_features))
        if self.feature_names is not None:
            frame.index = pd.Index(self.feature_names)
        return frame.fillna({"p_value": 1.0})


def split_p_values(
    X: Any,
    y: Any,
    selector: Any = None,
    *,
    keep: Sequence[int | str] = (),
    n_splits: int = 100,
    correction: str = "holm",
    selection_fraction: float = 0.5,
    fit_intercept: bool = True,
    seed: int = 0,
    progress: Callable[[Sequence[Any]], Iterable[Any]] | None = None,
) -> SplitInference:
    """Twice the median p-value over many sample splits (Meinshausen, Meier and Bühlmann, 2009).

    Each split selects on a random `selection_fraction` of the rows, and t-tests its choice on the
    others. A variable must also hold up on all rows: under robust errors, beside any other column,
    and beside the columns that predict it.

    Parameters
    ----------
    selector : an estimator with `coef_` or `get_support`, or a pipeline that ends in one
        Its choice is cut to the largest effects, at most half as many as the testing rows. The
        default is a lasso on standardised columns; or, if X has at least twice as many rows as
        columns, no selection and no split: least squares on all of X, with robust errors.
    keep : indices or names
        Columns that are in every model, unpenalised.
    progress : callable
        Wraps the sequence of splits, as `tqdm` does.
    """
    if correction not in CORRECTIONS:
        raise ValueError(f"correction must be one of {list(CORRECTIONS)}, not {correction!r}.")
    check_scalar(selection_fraction, "selection_fraction", Real, min_val=0, max_val=1)
    check_scalar(n_splits, "n_splits", Integral, min_val=1)
    frame = X if hasattr(X, "iloc") else None
    names = None if frame is None else np.asarray(frame.columns, dtype=object)
    X, y = check_X_y(X, y, accept_sparse="csc", y_numeric=True)
    y, (n, p) = y.astype(np.float64), X.shape
    kept = column_indices(keep, p, names)
    n_choosing = int(selection_fraction * n)
    if min(n_choosing, n - n_choosing) < FEWEST_ROWS:
        raise ValueError(
            f"The split leaves {n_choosing} rows to select on and {n - n_choosing} to test on; "
            f"each part needs at least {FEWEST_ROWS}."
        )
    correct = CORRECTIONS[correction]
    if selector is None and p <= min(n // 2, MOST_TESTED):
        fit = LeastSquares(X, y, range(p), fit_intercept).robust_estimates()
        return _result(np.arange(p), _evidence(fit, correct, INTERVAL_LEVEL), 0, p, names)

    most = min((n - n_choosing) // 2, MOST_TESTED)
    if len(kept) >= most:
        raise ValueError(f"keep has {len(kept)} columns; {n} rows allow at most {most - 1}.")
    columns, weights = Columns(X, fit_intercept), 1.0 - np.isin(np.arange(p), kept)

    def choose(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        if selector is None:
            ranked = generous_lasso(columns.X, y, weights, most, fit_intercept, rows=rows)
        else:
            half = X[rows] if frame is None else frame.iloc[rows]
            ranked = chosen_by(selector, half, y[rows], fit_intercept)
        return ~rows, np.sort(np.concatenate([kept, ranked[weights[ranked] > 0]])[:most])

    draws = _draw_rows(n, n_choosing, n_splits, np.random.default_rng(seed))
    splits = map_on_threads(choose, progress(draws) if progress else draws)
    selected, evidence = _over_splits(X, y, splits, correct, fit_intercept)
    return _result(selected, _doubted(evidence, columns, y, selected), n_splits, p, names)


def column_indices(keep: Sequence[int | str], p: int, names: Any = None) -> np.ndarray:
    """The distinct positions of some columns, each given by its position or its name."""
    places = {} if names is None else {name: place for place, name in enumerate(names)}
    found: list[int] = []
    for column in [keep] if isinstance(keep, str) else keep:
        place = places.get(column) if isinstance(column, str) else column
        if isinstance(place, bool) or not isinstance(place, Integral) or not 0 <= int(place) < p:
            raise ValueError(f"keep holds {column!r}, which is none of the {p} columns of X.")
        found.append(int(place))
    return np.unique(np.array(found, dtype=np.intp))


def _draw_rows(n: int, size: int, count: int, rng: np.random.Generator) -> list[np.ndarray]:
    """Masks of `size` rows. They come in pairs that overlap least, which steadies the median."""
    masks: list[np.ndarray] = []
    while len(masks) < count:
        places = rng.permutation(n)
        masks += [places < size, places >= n - size]
    return masks[:count]


class _Evidence(NamedTuple):
    """One entry a variable. An interval that excludes nothing has infinite ends."""

    coef: np.ndarray
    p_values: np.ndarray
    adjusted: np.ndarray
    low: np.ndarray
    high: np.ndarray


def _evidence(fit: Estimates, correct: Correction, level: float) -> _Evidence:
    p_values, (low, high) = fit.p_values(), fit.interval(level)
    coef = np.where(np.isfinite(fit.errors), fit.coef, np.nan)
    return _Evidence(coef, p_values, correct(p_values), low, high)


def _over_splits(
    X: Any,
    y: np.ndarray,
    splits: list[tuple[np.ndarray, np.ndarray]],
    correct: Correction,
    fit_intercept: bool,
) -> tuple[np.ndarray, _Evidence]:
    """The columns that at least half of the (rows, model) pairs test, and what that half says."""
    half = (len(splits) + 1) // 2
    # By Markov's inequality, half of the splits err at most this much more often than one does.
    factor = len(splits) / half
    selected = np.flatnonzero(np.bincount(np.concatenate([model for _, model in splits])) >= half)
    # A split that does not test a variable rejects nothing about it.
    untested = np.array([np.nan, 1, 1, -np.inf, np.inf])
    table = np.tile(untested[:, None, None], (1, len(splits), len(selected)))
    for split, (rows, model) in enumerate(splits):
        _, inside, places = np.intersect1d(model, selected, True, return_indices=True)
        if len(inside):
            tested = X[:, model][rows]
            fit = LeastSquares(tested, y[rows], range(len(model)), fit_intercept).estimates()
            evidence = _evidence(fit, correct, INTERVAL_LEVEL / factor)
            table[:, split, places] = np.array(evidence)[:, inside]
    _, p_values, adjusted, low, high = np.sort(table, axis=1)
    return selected, _Evidence(
        coef=np.ma.median(np.ma.masked_invalid(table[0]), axis=0).filled(np.nan),
        p_values=np.minimum(factor * p_values[half - 1], 1.0),
        adjusted=np.minimum(factor * adjusted[half - 1], 1.0),
        low=low[-half],
        high=high[half - 1],
    )


def _doubted(
    evidence: _Evidence, columns: Columns, y: np.ndarray, selected: np.ndarray
) -> _Evidence:
    """The evidence, weakened to the worst that any check on all the rows leaves of it."""
    if len(selected) == 0:
        return evidence
    worst, fit, model = beside_rivals(columns, y, selected, INTERVAL_LEVEL)
    # These rows also chose the variables, so the first two correct for all the columns.
    checks = [
        (worst, columns.n_features),
        (Worst.of(fit.robust_estimates(), INTERVAL_LEVEL), columns.n_features),
        (beside_predictors(columns, fit, model, INTERVAL_LEVEL), len(selected)),
    ]
    for check, family in checks:
        p_values, low, high = (values[: len(selected)] for values in check)
        evidence = _Evidence(
            coef=evidence.coef,
            p_values=np.maximum(evidence.p_values, p_values),
            adjusted=np.maximum(evidence.adjusted, np.minimum(p_values * family, 1.0)),
            low=np.minimum(evidence.low, low),
            high=np.maximum(evidence.high, high),
        )
    return evidence


def _result(
    selected: np.ndarray, evidence: _Evidence, n_splits: int, p: int, names: np.ndarray | None
) -> SplitInference:
    coef, p_values, adjusted, *ends = evidence
    low, high = np.where(np.isfinite(ends).all(axis=0), ends, np.nan)
    return SplitInference(selected, coef, p_values, adjusted, low, high, n_splits, p, names)
