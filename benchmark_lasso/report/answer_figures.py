"""The numbers behind the figures of an answer's page."""

from typing import Any

import numpy as np
import pandas as pd

from benchmark_lasso.report import names
from benchmark_lasso.report.html import numbers
from benchmark_lasso.solve.plot import spread_out
lazy from benchmark_lasso.report.answer import Answer

MOST_LABELLED, SUREST_LABELLED, MOST_CURVES, MOST_BARS = 12, 8, 100, 16
_LABELS_HIGH = 22  # how many would fill a figure's height


def figure_data(answer: Answer, listed: pd.DataFrame) -> dict[str, Any]:
    """`listed` are the variables of the page's table, in its order."""
    lasso, variables = answer.lasso, answer.variables
    stable = variables.nlargest(MOST_BARS, "stability")
    bounded = listed.dropna(subset="ci_low").head(MOST_BARS)
    effects = bounded[["estimate", "ci_low", "ci_high"]].mul(bounded["scale"], axis=0)
    return {
        "alphas": numbers(lasso.alphas_),
        "penalties": numbers([lasso.alpha_min_, lasso.alpha_1se_]),
        "errors": {"mean": numbers(lasso.mse_mean_), "spread": numbers(lasso.mse_error_)},
        "drawn": len(answer.path),
        "curves": _curves(answer),
        "stability": {
            "names": stable["variable"].tolist(),
            "shares": numbers(stable["stability"]),
            "threshold": answer.stability.threshold_ if answer.bounds_stability else None,
            "selected": (stable["coefficient"] != 0).tolist(),
        },
        "intervals": {
            "names": bounded["variable"].tolist(),
            "significant": answer.significant[bounded.index].tolist(),
            **{name: numbers(values) for name, values in effects.items()},
        },
    }


def _curves(answer: Answer) -> list[dict[str, Any]]:
    """The surest variables are labelled, and then the largest."""
    surest = answer.ranked().index[:SUREST_LABELLED]
    used = np.flatnonzero(answer.path.any(axis=0))
    curves = answer.path[:, used] * answer.variables["scale"].to_numpy()[used]
    places = surest.get_indexer(used)
    order = np.lexsort((-np.abs(curves).max(axis=0), np.where(places < 0, len(surest), places)))
    used, curves = used[order[:MOST_CURVES]], curves[:, order[:MOST_CURVES]]
    gap = (curves.max(initial=0) - curves.min(initial=0)) / _LABELS_HIGH
    heights = numbers(spread_out(curves[-1, :MOST_LABELLED], gap))
    styles = list(names.styles(map(str, range(len(heights)))).values())
    return [
        {"name": answer.variables["variable"].iloc[feature], "values": numbers(curve)}
        | ({"label": heights[k], "colour": styles[k].colour} if k < len(heights) else {})
        for k, (feature, curve) in enumerate(zip(used, curves.T, strict=True))
    ]
