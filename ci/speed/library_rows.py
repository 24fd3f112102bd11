"""The public functions and estimators, each with the call that a user would write instead.

A row gives the peer's name, and a function from an input to our call and the peer's.
"""

from typing import Any

import numpy as np
from inputs import Input
from scipy import sparse
from skglm.experimental import SqrtLasso as SkglmSqrtLasso
from sklearn import feature_selection, linear_model

import benchmark_lasso as bl
from benchmark_lasso import theory
from benchmark_lasso.baselines.centring import Centred
from benchmark_lasso.baselines.dantzig_generation import generate
from benchmark_lasso.inference.splitting import split_p_values
from benchmark_lasso.theory.diagnostics import describe_design

GRAPH_COLUMNS = 400


def _lasso(d: Input, X: Any = None, alpha: float | None = None) -> np.ndarray:
    return linear_model.Lasso(alpha or d.alpha).fit(d.X if X is None else X, d.y).coef_


def _highs(d: Input, alpha: float) -> np.ndarray:
    start = _lasso(d, alpha=alpha)
    *_, (coef, _) = generate(Centred(d.X, d.y, True), len(d.y) * alpha, start)
    return coef


def _lars(d: Input) -> Any:
    X = d.dense()
    X, y = X - X.mean(axis=0), d.y - d.y.mean()
    return linear_model.lars_path(X, y, method="lasso", alpha_min=d.alpha, max_iter=10**4)


def _path(d: Input) -> Any:
    data = Centred(d.X, d.y, True)
    return linear_model.lasso_path(data.X, data.y, alphas=d.grid, **data.offsets())


def _adaptive(d: Input) -> np.ndarray:
    first = np.abs(linear_model.LassoCV(alphas=40, eps=0.03).fit(d.X, d.y).coef_)
    kept = np.flatnonzero(first)
    return _lasso(d, d.X[:, kept] @ sparse.diags_array(first[kept]))


def _gauss_dantzig(d: Input) -> Any:
    return linear_model.LinearRegression().fit(d.X[:, _highs(d, d.alpha) != 0], d.y)


def _sqrt(d: Input) -> Any:
    alpha = 0.3 * d.alpha_max * len(d.y) / np.linalg.norm(d.y - d.y.mean())
    return (
        lambda: bl.SqrtLasso(alpha).fit(d.X, d.y),
        lambda: SkglmSqrtLasso(alpha).fit(d.dense(), d.y),
    )


def _constrained(d: Input) -> Any:
    radius = np.abs(_lasso(d)).sum()
    return lambda: bl.ConstrainedLasso(radius).fit(d.X, d.y), lambda: _lars(d)


def _graph(d: Input) -> Any:
    X = d.X[:, :GRAPH_COLUMNS]
    dense = X if isinstance(X, np.ndarray) else X.toarray()
    alpha, columns = 0.2 * dense.var(axis=0).mean(), np.arange(X.shape[1])
    return (
        lambda: bl.NeighborhoodSelection(alpha).fit(X),
        lambda: [linear_model.Lasso(alpha).fit(X[:, columns != j], dense[:, j]) for j in columns],
    )


LIBRARY_ROWS: dict[str, Any] = {
    "`lasso_path`, one alpha": (
        "sklearn `Lasso`",
        lambda d: (lambda: bl.lasso_path(d.X, d.y, alphas=[d.alpha]), lambda: _lasso(d)),
    ),
    "`Lasso`": (
        "sklearn",
        lambda d: (lambda: bl.Lasso(d.alpha).fit(d.X, d.y), lambda: _lasso(d)),
    ),
    "`lasso_path`, 40 alphas": (
        "sklearn",
        lambda d: (lambda: bl.lasso_path(d.X, d.y, alphas=d.grid), lambda: _path(d)),
    ),
    "`LassoCV`": (
        "sklearn",
        lambda d: (
            lambda: bl.LassoCV(alphas=d.grid).fit(d.X, d.y),
            lambda: linear_model.LassoCV(alphas=d.grid).fit(d.X, d.y),
        ),
    ),
    "`exact_path`": (
        "`lars_path`",
        lambda d: (lambda: bl.exact_path(d.X, d.y, alpha_min=d.alpha), lambda: _lars(d)),
    ),
    "`DantzigSelector`": (
        "HiGHS generation",
        lambda d: (lambda: bl.DantzigSelector(d.alpha).fit(d.X, d.y), lambda: _highs(d, d.alpha)),
    ),
    "`dantzig_path`, 6 alphas": (
        "HiGHS generation",
        lambda d: (
            lambda: bl.dantzig_path(d.X, d.y, alphas=d.grid[5:31:5]),
            lambda: [_highs(d, alpha) for alpha in d.grid[5:31:5]],
        ),
    ),
    "`SqrtLasso`": ("skglm", _sqrt),
    "`ConstrainedLasso`": ("`lars_path`", _constrained),
    "`RelaxedLasso`": (
        "two sklearn fits",
        lambda d: (
            lambda: bl.RelaxedLasso(d.alpha, 0.5).fit(d.X, d.y),
            lambda: _lasso(d, d.X[:, _lasso(d) != 0], d.alpha / 2),
        ),
    ),
    "`AdaptiveLasso`": (
        "sklearn `LassoCV`, `Lasso`",
        lambda d: (lambda: bl.AdaptiveLasso(d.alpha).fit(d.X, d.y), lambda: _adaptive(d)),
    ),
    "`GaussDantzig`": (
        "HiGHS, least squares",
        lambda d: (lambda: bl.GaussDantzig(d.alpha, 0).fit(d.X, d.y), lambda: _gauss_dantzig(d)),
    ),
    "`SureScreening`": (
        "`SelectKBest`",
        lambda d: (
            lambda: bl.SureScreening(50).fit(d.X, d.y),
            lambda: feature_selection.SelectKBest(feature_selection.f_regression, k=50).fit(
                d.X, d.y
            ),
        ),
    ),
    "`NeighborhoodSelection`": ("a loop of sklearn fits", _graph),
    "`split_p_values`": ("", lambda d: (lambda: split_p_values(d.X, d.y), None)),
    "`irrepresentable_value`": (
        "",
        lambda d: (lambda: theory.irrepresentable_value(d.X, d.coef), None),
    ),
    "`describe`'s diagnostics": ("", lambda d: (lambda: describe_design(d.X), None)),
}
