"""Does a variable hold up, on all the rows, whichever other columns join the model?

Where the lasso prefers a stand-in to a true variable, it does so in most splits, and no median
over them can tell. With the true variable added, the stand-in's effect vanishes.
"""

from typing import NamedTuple, Self

import numpy as np
from scipy import special

from benchmark_lasso.inference.least_squares import NEGLIGIBLE, Estimates, LeastSquares
from benchmark_lasso.inference.selection import predictors_of
from benchmark_lasso.solve.columns import Columns, blocks
from benchmark_lasso.solve.threads import map_on_threads

MOST_ADDED = 10


class Worst(NamedTuple):
    """For each variable, the largest p-value and the outermost interval ends over its rivals."""

    p_values: np.ndarray
    low: np.ndarray
    high: np.ndarray

    @classmethod
    def of(cls, estimates: Estimates, level: float) -> Self:
        return cls(estimates.p_values(), *estimates.interval(level))


def beside_rivals(
    columns: Columns, y: np.ndarray, selected: np.ndarray, level: float
) -> tuple[Worst, LeastSquares, np.ndarray]:
    """Complete the model by forward selection, then add each other column in turn.

    If one of these models holds every true variable, the result is no bolder than that model's.
    Also returns the completed fit and its columns, of which the selected ones are the first.
    """
    model = selected
    while True:
        fit = LeastSquares(columns.X, y, model, columns.center)
        worst, gains = _add_each(columns, fit, model, level)
        # Rounded, so that columns which are equal up to their units stay tied.
        best = int(gains.round(9).argmax())
        chance = special.betaincc(0.5, (fit.freedom - 1) / 2, gains[best])
        full = len(model) >= min(len(selected) + MOST_ADDED, len(y) // 3)
        if full or chance * columns.n_features >= 1:
            return worst, fit, model
        model = np.append(model, best)


def beside_predictors(
    columns: Columns, fit: LeastSquares, model: np.ndarray, level: float
) -> Worst:
    """For each variable in turn, add the columns that predict it (Belloni and others, 2014).

    A column can stand in for many true variables at once, as a total does for its items. Each may
    be too weak to be found from y, but they show in that column.
    """
    products = columns.dot(fit.residual()) * columns.inverse_norms

    def beside(column: int) -> Worst:
        added = np.setdiff1d(predictors_of(columns, column, fit.freedom // 2), model)
        return Worst.of(_add_all(columns, fit, model, added, products), level)

    p_values, low, high = zip(*map_on_threads(beside, model), strict=True)
    return Worst(np.max(p_values, axis=0), np.min(low, axis=0), np.max(high, axis=0))


def _add_all(
    columns: Columns, fit: LeastSquares, model: np.ndarray, added: np.ndarray, products: np.ndarray
) -> Estimates:
    """The model's estimates beside `added`. `products` are the unit columns' with the residual."""
    if len(added) == 0:
        return fit.estimates()
    both, scales = np.concatenate([model, added]), columns.inverse_norms
    gram = next(columns.gram_rows([added], both)) * scales[added, None] * scales[both]
    projections = gram[:, : len(model)] @ fit.whitening
    # Along these directions the added columns are orthogonal, once the model is taken out of them.
    novelty, directions = np.linalg.eigh(gram[:, len(model) :] - projections @ projections.T)
    slopes, along = directions.T @ projections @ fit.whitening.T, products[added] @ directions
    new = novelty > NEGLIGIBLE
    weights = np.divide(1, novelty, out=np.zeros_like(novelty), where=new)
    inflation = fit.inflation + weights @ slopes**2
    inflation[(slopes[~new] ** 2).sum(axis=0) > NEGLIGIBLE] = np.inf
    squares = max(fit.squares - weights @ along**2, NEGLIGIBLE * fit.squares)
    freedom = fit.freedom - int(new.sum())
    coef = fit.unit_coef - (weights * along) @ slopes
    return fit.in_units(coef, np.sqrt(inflation * squares / freedom), freedom)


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
