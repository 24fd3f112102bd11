"""Options of the path functions that the estimators apply around them."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from benchmark_lasso.solve import dantzig, grid, lasso, problem, reductions
from benchmark_lasso.solve.columns import WeightedColumns, rescaled


def _weights(X: Any, fit_intercept: bool, sample_weight: Any, weights: Any) -> Any:
    counts = None if sample_weight is None else problem.as_sample_weight(sample_weight, X.shape[0])
    scales = WeightedColumns(X, fit_intercept, counts).scales
    return scales if weights is None else scales * problem.as_penalty_weights(weights, len(scales))


def lasso_path(
    X: Any,
    y: Any,
    *,
    l1_ratio: float = 1.0,
    standardize: bool = False,
    max_support: int | None = None,
    **options: Any,
) -> Any:
    if l1_ratio != 1:
        raise ValueError("l1_ratio must be 1")
    if standardize:
        given = [options.get("sample_weight"), options.get("weights")]
        options["weights"] = _weights(X, options.get("fit_intercept", True), *given)
    return lasso.lasso_path(X, y, **options)


def lasso_path_from_moments(
    sums: Any, alphas: Any, *, l1_ratio: float, standardize: bool, **options: Any
) -> Any:
    if standardize:
        means = sums[-1, :-2] / sums[-1, -1] * options["fit_intercept"]
        scales = np.sqrt(np.maximum(sums.diagonal()[:-2] / sums[-1, -1] - means**2, 1e-300))
        options["weights"] = scales * (1 if options["weights"] is None else options["weights"])
    return lasso.lasso_path_from_moments(sums, alphas, **options)


def grid_for(
    X: Any,
    y: Any,
    alphas: Any,
    eps: float,
    *,
    fit_intercept: bool,
    sample_weight: Any = None,
    weights: Any = None,
    positive: bool = False,
    standardize: bool = False,
    l1_ratio: float = 1.0,
) -> Any:
    if standardize:
        weights = _weights(X, fit_intercept, sample_weight, weights)
    design = problem.make_design(X, y, fit_intercept, sample_weight)
    weights = problem.as_penalty_weights(weights, design.p)
    return grid.alpha_grid(design, alphas, eps, weights, positive)


def _plain(X: Any, y: Any, fit_intercept: bool, weight: Any, standardize: bool) -> Any:
    n = X.shape[0]
    weight = None if weight is None else problem.as_sample_weight(weight, n)
    if weight is None and not standardize:
        return X, y, fit_intercept, 1.0, lambda coef, intercept: intercept
    columns = WeightedColumns(X, fit_intercept, weight)
    factors = 1 / columns.scales if standardize else np.ones(X.shape[1])
    if weight is None:
        return rescaled(X, factors), y, fit_intercept, factors, lambda coef, intercept: intercept
    mean, root = np.average(y, weights=weight) * fit_intercept, np.sqrt(weight)
    Z = columns.dense(slice(None)) * factors * root[:, None]
    return Z, (y - mean) * root, False, factors, lambda coef, _: mean - coef @ columns.means


def dantzig_path(
    X: Any, y: Any, *, fit_intercept: bool, sample_weight: Any, standardize: bool, **options: Any
) -> Any:
    X, y, centre, factors, intercept = _plain(X, y, fit_intercept, sample_weight, standardize)
    fit = dantzig.dantzig_path(X, y, fit_intercept=centre, **options)
    coefs = fit.coefs * factors
    return replace(fit, coefs=coefs, intercepts=intercept(coefs, fit.intercepts))


def _reduction(solve: Any) -> Any:
    def wrapped(
        X: Any,
        y: Any,
        value: float,
        *,
        fit_intercept: bool,
        sample_weight: Any,
        standardize: bool,
        tol: float,
    ) -> Any:
        X, y, centre, factors, intercept = _plain(X, y, fit_intercept, sample_weight, standardize)
        fit = solve(X, y, value, fit_intercept=centre, tol=tol)
        coef = fit.coef * factors
        return replace(fit, coef=coef, intercept=intercept(coef, fit.intercept))

    return wrapped


sqrt_lasso = _reduction(reductions.sqrt_lasso)
constrained_lasso = _reduction(reductions.constrained_lasso)


def map_on_threads(function: Callable[..., Any], items: Iterable[Any]) -> list[Any]:
    return list(map(function, items))
