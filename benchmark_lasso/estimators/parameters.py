"""The values that the estimators' parameters may take, in scikit-learn's notation."""

from functools import cache, lru_cache
from inspect import signature
from numbers import Integral, Real
from typing import Any

import numpy as np
from sklearn.utils._param_validation import Interval, StrOptions, make_constraint

Constraints = dict[str, list[Any]]

NON_NEGATIVE = Interval(Real, 0, None, closed="left")
FRACTION = Interval(Real, 0, 1, closed="both")
COUNT = Interval(Integral, 1, None, closed="left")

FIT: Constraints = {"fit_intercept": ["boolean"], "standardize": ["boolean"]}
CERTIFIED: Constraints = FIT | {"tol": [NON_NEGATIVE]}
SELF_TUNED: Constraints = FIT | {
    "alpha": [NON_NEGATIVE, "array-like", None],
    "standardize": ["boolean", StrOptions({"auto"})],
}
LASSO_PATH: Constraints = CERTIFIED | {
    "weights": ["array-like", None],
    "positive": ["boolean"],
    "max_iter": [NON_NEGATIVE],
    "precompute": ["boolean", "array-like", StrOptions({"auto"})],
    "copy_X": ["boolean"],
    "random_state": ["random_state"],
    "selection": [StrOptions({"cyclic", "random"})],
}


def check_parameters(estimator: Any) -> None:
    """scikit-learn's check, which takes longer than a small fit, run only to word the error."""
    kind, values = estimator.__class__, estimator.__dict__
    for name, default in _defaults(kind):
        value = values.get(name, default)
        if value is not default:
            allows = _allows_scalar if type(value) in _SCALARS else _allows
            if not allows(kind, name, value):
                estimator._validate_params()


def _allows(kind: Any, name: str, value: Any) -> bool:
    return any(constraint.is_satisfied_by(value) for constraint in _constraints(kind, name))


_SCALARS = {bool, int, float, str, np.float64}
_allows_scalar = lru_cache(typed=True)(_allows)


@cache
def _constraints(kind: Any, name: str) -> list[Any]:
    return [make_constraint(each) for each in kind._parameter_constraints[name]]


@cache
def _defaults(kind: Any) -> list[tuple[str, Any]]:
    checked, parameters = getattr(kind, "_parameter_constraints", {}), signature(kind).parameters
    return [(name, parameters[name].default) for name in parameters if name in checked]
