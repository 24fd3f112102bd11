"""Which columns a fitted model selected, whatever kind of model it is."""

from typing import Any

import numpy as np
from sklearn.pipeline import Pipeline

from benchmark_lasso.solve.columns import Columns
from benchmark_lasso.solve.problem import Floats


def fitted_effects(model: Any, X: Any, center: bool = True) -> Floats:
    """For each column of X, the size of its effect, free of its units; zero unless selected.

    `model` was fitted on X. It has `coef_` or `get_support`, or is a search over such a model, or a
    Pipeline of selectors and scalers that ends in one.
    """
    model, p = getattr(model, "best_estimator_", model), X.shape[1]
    if isinstance(model, Pipeline):
        if len(model) == 1:
            return fitted_effects(model[0], X, center)
        effects = np.zeros(p)
        kept = _columns_passed_on(model[:-1], p)
        effects[kept] = fitted_effects(model[-1], model[:-1].transform(X), center)
        return effects
    if np.shape(getattr(model, "coef_", ())) == (p,):
        return np.abs(model.coef_) * Columns(X, center).norms
    if hasattr(model, "get_support"):
        scores = np.nan_to_num(getattr(model, "scores_", 1.0))
        return model.get_support() * np.maximum(scores, np.finfo(float).tiny)
    raise ValueError(
        "selector must have, once fitted, a coef_ with one entry per column or get_support, "
        "or be a Pipeline that ends in such a step."
    )


def _columns_passed_on(steps: Pipeline, p: int) -> list[int]:
    names = getattr(steps, "feature_names_in_", [f"x{j}" for j in range(p)])
    places = {name: j for j, name in enumerate(names)}
    passed_on = steps.get_feature_names_out(names)
    if made := [name for name in passed_on if name not in places]:
        raise ValueError(
            f"A Pipeline that selects may only drop or scale columns, but this one makes {made[0]}."
        )
    return [places[name] for name in passed_on]
