"""Does a variable hold up, on all the rows, whichever other column joins the model?

Where the lasso prefers a stand-in to a true variable, it does so in most splits, and no median
over them can tell. With the true variable added, the stand-in's effect vanishes.
"""

from typing import Any, NamedTuple

import numpy as np
from scipy import special

from benchmark_lasso.inference.least_squares import NEGLIGIBLE, LeastSquares
from benchmark_lasso.solve.columns import Columns, blocks

MOST_ADDED = 10


class Worst(NamedTuple):
    """For each variable, the largest p-value and the outermost interval ends over its rivals."""

    p_values: np.ndarray
    low: np.ndarray
    high: np.ndarray


def beside_rivals(
    X: Any, y: np.ndarray, selected: np.ndarray, fit_intercept: bool, level: float
) -> Worst:
    """Complete the model by forward selection, then add each other column in turn.

    If one of these models holds every true variable, the result is no bolder than that model's.
    """
    columns, model = Columns(X, fit_intercept), selected
    while True:
        fit = LeastSquares(columns.X, y, model, fit_intercept)
        worst, gains = _add_each(columns, fit, model, level)
        # Rounded, so that columns which are equal up to their units stay tied.
        best = int(gains.round(9).argmax())
        chance = special.betaincc(0.5, (fit.freedom - 1) / 2, gains[best])
        full = len(model) >= min(len(selected) + MOST_ADDED, len(y) // 3)
        if full or chance * columns.n_features >= 1:
            return Worst(*(values[: len(selected)] for values in worst))
        model = np.append(model, best)


def _add_each(
    columns: Columns, fit: LeastSquares, model: np.ndarray, level: float
) -> tuple[Worst, np.ndarray]:
    """Each is a rank-one update. Also returns the share of the residual that each explains."""
    p, scales, freedom = columns.n_features, columns.inverse_norms, fit.freedom - 1
    products = columns.dot(fit.residual()) * scales
    outside = ~np.isin(np.arange(p), model)
    gains, least_t = np.zeros(p), np.full(len(model), np.inf)
    low, high = fit.estimates().interval(level)
    parts = list(blocks(p, columns.X.size / p + 8 * len(model)))
    for part, gram in zip(parts, columns.gram_rows(parts, model), strict=True):
        projections = (gram * scales[part, None] * scales[model]) @ fit.whitening
        slopes = projections @ fit.whitening.T * outside[part, None]
        novelty = 1 - (projections**2).sum(axis=1)
        new = (novelty > NEGLIGIBLE) & outside[part]
        weights = np.divide(1, novelty, out=np.zeros_like(novelty), where=new)
        gains[part] = np.minimum(products[part] ** 2 * weights / fit.squares, 1 - NEGLIGIBLE)
        coef = fit.unit_coef - slopes * (products[part] * weights)[:, None]
        inflation = fit.inflation + slopes**2 * weights[:, None]
        # A column that the model reproduces can replace any column that it is made of.
        inflation[~new[:, None] & (slopes**2 > NEGLIGIBLE)] = np.inf
        errors = np.sqrt(inflation * (1 - gains[part, None]) * fit.squares / freedom)
        least_t = np.minimum(least_t, (np.abs(coef) / errors).min(axis=0))
        lows, highs = fit.in_units(coef, errors, freedom).interval(level)
        low, high = np.minimum(low, lows.min(axis=0)), np.maximum(high, highs.max(axis=0))
    return Worst(2 * special.stdtr(freedom, -least_t), low, high), gains
