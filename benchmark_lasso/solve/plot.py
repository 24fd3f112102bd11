"""Draws a coefficient path, and a cross-validation curve."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.optimize import isotonic_regression
lazy from matplotlib import pyplot

from benchmark_lasso.solve.path import Path
from benchmark_lasso.solve.problem import Floats

MOST_LABELS = 15
_LABEL_POINTS = 9  # the size of their letters
_POINTS_A_CURVE = 200


def plot_path(
    path: Path, against: str = "alpha", names: Sequence[str] | None = None, ax: Any = None
) -> Any:
    """Draw each coefficient that is ever non-zero against "alpha" or the l1 "radius".

    Alpha falls from left to right, on a log axis. The largest curves are labelled at their ends:
    by `names`, one per feature, or by the DataFrame's names, or by number. Returns the axes.
    """
    p = path.coefs.shape[1]
    if against not in ("alpha", "radius"):
        raise ValueError(f'against must be "alpha" or "radius", got {against!r}')
    if names is not None and len(names) != p:
        raise ValueError(f"names must hold {p} names, got {len(names)}")
    given = getattr(path, "feature_names", None) if names is None else names
    labels = range(p) if given is None else list(given)
    ax = ax or pyplot.subplots(layout="constrained")[1]
    position = path.alphas if against == "alpha" else path.l1_norms
    order, sizes = position.argsort(), np.abs(path.coefs).max(axis=0)
    features = (-sizes).argsort()[: np.count_nonzero(sizes)]
    position, curves = position[order], path.coefs[np.ix_(order, features)]
    logarithmic = against == "alpha" and position[-1] > 0
    if logarithmic:
        position, curves = _resampled(position, curves)
        ax.set_xscale("log")
        ax.xaxis.set_inverted(True)
    lines = ax.plot(position, curves)
    ax.set(xlabel="alpha" if against == "alpha" else "l1 norm", ylabel="coefficient", xmargin=0)
    ax.spines[["top", "right"]].set_visible(False)
    ends = curves[0 if logarithmic else -1, :MOST_LABELS]
    points_high = ax.get_position().height * ax.figure.bbox.height * 72 / ax.figure.dpi
    gap = 1.15 * _LABEL_POINTS * np.ptp(ax.get_ylim()) / points_high
    for line, feature, height in zip(lines, features, spread_out(ends, gap), strict=False):
        style = dict(color=line.get_color(), size=_LABEL_POINTS, va="center", parse_math=False)
        ax.text(1.01, height, labels[feature], transform=ax.get_yaxis_transform(), **style)
    return ax


def plot_cross_validation(model: Any, ax: Any = None) -> Any:
    """Draw a fitted `LassoCV` or `ElasticNetCV`'s mean held-out error, a standard error either
    side of it, and the two usual penalties. Returns the axes.
    """
    if not hasattr(model, "mse_error_"):
        raise ValueError("model must be a fitted LassoCV or ElasticNetCV of this package")
    alphas, mean, error = model.alphas_, model.mse_mean_, model.mse_error_
    if alphas.ndim == 2:
        alphas = alphas[np.ravel(model.l1_ratio).tolist().index(model.l1_ratio_)]
    ax = ax or pyplot.subplots(layout="constrained")[1]
    ax.fill_between(alphas, mean - error, mean + error, alpha=0.2, linewidth=0)
    ax.plot(alphas, mean)
    ax.axvline(model.alpha_min_, color="0.3", linestyle="--", label="least error")
    ax.axvline(model.alpha_1se_, color="0.3", linestyle=":", label="one standard error")
    ax.set(xlabel="alpha", ylabel="held-out mean squared error", xmargin=0)
    if alphas[0] > 0:
        ax.set_xscale("log", nonpositive="mask")
    ax.xaxis.set_inverted(True)
    ax.legend()
    return ax


def spread_out(heights: Floats, gap: float) -> Floats:
    """The nearest heights that keep their order and lie at least `gap` apart."""
    order, steps = heights.argsort(), gap * np.arange(len(heights))
    spread = np.empty(len(heights))
    if len(heights):
        spread[order] = isotonic_regression(heights[order] - steps).x + steps
    return spread


def _resampled(alphas: Floats, curves: Floats) -> tuple[Floats, Floats]:
    """Lines in alpha bend on a log axis. One that ends at zero is drawn nine tenths of the way."""
    knots = alphas[alphas > 0]
    lowest = knots[0] if alphas[0] > 0 else knots[0] / 10
    grid = np.union1d(knots, np.geomspace(lowest, knots[-1], _POINTS_A_CURVE).clip(max=knots[-1]))
    values = [np.interp(grid, alphas, curve) for curve in curves.T]
    return grid, np.reshape(values, (-1, len(grid))).T
