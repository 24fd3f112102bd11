"""Valid p-values after selection: select on some rows, test on the others."""

from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
from scipy import stats
from sklearn.base import clone
from sklearn.utils import check_scalar, check_X_y

from benchmark_lasso.estimators.tuning import cross_validated_lasso
from benchmark_lasso.inference.corrections import bonferroni, holm
from benchmark_lasso.solve.columns import Columns

CORRECTIONS = {"holm": holm, "bonferroni": bonferroni}
# Relative sizes under this are rounding error.
NEGLIGIBLE = 1e-10


@dataclass(frozen=True)
class SplitInference:
    """The columns `selected`, and for each its estimate and p-values on the held-out rows."""

    selected: np.ndarray
    coef: np.ndarray
    p_values: np.ndarray
    adjusted: np.ndarray

    def significant(self, level: float = 0.05) -> np.ndarray:
        """The columns declared non-zero, at a family-wise error rate of `level`."""
        return self.selected[self.adjusted <= level]


def split_p_values(
    X: Any,
    y: Any,
    selector: Any = None,
    *,
    correction: str = "holm",
    selection_fraction: float = 0.5,
    fit_intercept: bool = True,
    seed: int = 0,
) -> SplitInference:
    """Sample splitting (Wasserman and Roeder, 2009).

    `selector` is an unfitted estimator with `coef_`; the default is the cross-validated lasso on
    standardised columns. It sees a random `selection_fraction` of the rows. Its choice is cut to
    the largest effects, at most half as many as the other rows, and t-tested on those rows.
    """
    if correction not in CORRECTIONS:
        raise ValueError(f"correction must be one of {list(CORRECTIONS)}, not {correction!r}.")
    check_scalar(selection_fraction, "selection_fraction", Real, min_val=0, max_val=1)
    X, y = check_X_y(X, y, accept_sparse="csr", y_numeric=True)
    y = y.astype(np.float64)
    rows = np.random.default_rng(seed).permutation(len(y))
    choosing, testing = np.split(rows, [int(selection_fraction * len(y))])
    if min(len(choosing), len(testing)) < 5:
        raise ValueError(
            f"The split leaves {len(choosing)} rows to select on and {len(testing)} to test on; "
            "each part needs at least 5."
        )
    effects = _effects(selector, X[choosing], y[choosing], fit_intercept)
    count = min(np.count_nonzero(effects), len(testing) // 2)
    selected = np.sort(np.argsort(-effects, kind="stable")[:count])
    coef, p_values = t_tests(X[testing], y[testing], selected, fit_intercept=fit_intercept)
    return SplitInference(selected, coef, p_values, CORRECTIONS[correction](p_values))


def t_tests(
    X: Any, y: np.ndarray, support: np.ndarray, *, fit_intercept: bool = True
) -> tuple[np.ndarray, np.ndarray]:
    """Least squares on the columns `support`, and two-sided p-values.

    They are valid only if `support` was chosen without this y. A column that the others
    reproduce cannot be tested, and gets a p-value of 1.
    """
    if len(support) == 0:
        return np.zeros(0), np.zeros(0)
    columns = Columns(X[:, support], center=fit_intercept)
    response = y - y.mean() if fit_intercept else y
    block = columns.dense(slice(None)) * columns.inverse_norms
    left, singular, right = np.linalg.svd(block, full_matrices=False)
    kept = singular > NEGLIGIBLE * singular[0]
    freedom = len(y) - kept.sum() - fit_intercept
    if freedom < 1:
        raise ValueError(f"{len(y)} rows are too few to test {len(support)} columns.")
    inverse = right[kept].T / singular[kept]
    coef = inverse @ (left[:, kept].T @ response)
    # With an exact fit, rounding error over rounding error would look like an effect.
    residual = max(np.linalg.norm(response - block @ coef), 1e-14 * np.linalg.norm(y))
    errors = residual / np.sqrt(freedom) * np.linalg.norm(inverse, axis=1)
    testable = (errors > 0) & ((right[kept] ** 2).sum(axis=0) > 1 - NEGLIGIBLE)
    statistics = np.divide(np.abs(coef), errors, out=np.zeros(len(coef)), where=testable)
    return coef * columns.inverse_norms, 2 * stats.t.sf(statistics, freedom)


def _effects(selector: Any, X: Any, y: np.ndarray, fit_intercept: bool) -> np.ndarray:
    """The size of each column's fitted effect, free of the column's units."""
    columns = Columns(X, center=fit_intercept)
    if selector is None:
        return np.abs(cross_validated_lasso(columns.standardized()[0], y, fit_intercept).coef_)
    coef = np.asarray(getattr(clone(selector).fit(X, y), "coef_", ()))
    if coef.shape != (X.shape[1],):
        raise ValueError("selector must have, once fitted, a coef_ with one entry per column.")
    return np.abs(coef) * columns.norms
