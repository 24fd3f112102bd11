"""The values that the estimators' parameters may take, in scikit-learn's notation."""

from collections.abc import Iterable
from functools import cache
from inspect import signature
from numbers import Integral, Real
from typing import Any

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
    for name, default, constraints in _rules(estimator.__class__):
        value = getattr(estimator, name)
        if value is not default and not _satisfies(value, constraints):
            estimator._validate_params()


def _satisfies(value: Any, constraints: Iterable[Any]) -> bool:
    return any(constraint.is_satisfied_by(value) for constraint in constraints)


@cache
def _rules(kind: Any) -> list[tuple[str, Any, list[Any]]]:
    allowed = getattr(kind, "_parameter_constraints", {})
    return [
        (name, parameter.default, [make_constraint(each) for each in allowed[name]])
        for name, parameter in signature(kind).parameters.items()
        if name in allowed
    ]
