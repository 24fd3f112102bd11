"""Conditions on a design, and the bounds on the lasso that follow from them.

Penalties here are lambda, on the loss 0.5 ||y - Xw||^2; the estimators' alpha is lambda / n.
Columns are centred, as the estimators' intercept centres them, unless `center=False`.
"""

from benchmark_lasso.theory.conditions import (
    HypothesisError,
    coherence,
    eta1,
    eta2,
    eta2_bound,
    irrepresentable_value,
)
from benchmark_lasso.theory.isometry import (
    restricted_isometry,
    restricted_isometry_bound,
    restricted_orthogonality,
    restricted_orthogonality_bound,
)
from benchmark_lasso.theory.riesz import (
    RieszBounds,
    riesz_exact,
    riesz_from_correlations,
    riesz_gaussian,
    riesz_sampled,
)
from benchmark_lasso.theory.zhang_huang import SelectionBounds, ZhangHuang

__all__ = [
    "HypothesisError",
    "RieszBounds",
    "SelectionBounds",
    "ZhangHuang",
    "coherence",
    "eta1",
    "eta2",
    "eta2_bound",
    "irrepresentable_value",
    "restricted_isometry",
    "restricted_isometry_bound",
    "restricted_orthogonality",
    "restricted_orthogonality_bound",
    "riesz_exact",
    "riesz_from_correlations",
    "riesz_gaussian",
    "riesz_sampled",
]
