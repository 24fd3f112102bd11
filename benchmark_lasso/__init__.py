"""Sparse regression: a certified benchmark, and fast native solvers."""

from importlib import import_module
from typing import Any

# Resolved on first use, so that importing the package loads neither SciPy nor scikit-learn.
_HOME = {
    "lasso_path": "solve.lasso",
    "dantzig_path": "solve.dantzig",
    "exact_path": "solve.exact",
    "plot_path": "solve.plot",
    "Lasso": "estimators.lasso",
    "LassoCV": "estimators.lasso_cv",
    "DantzigSelector": "estimators.dantzig",
    "SqrtLasso": "estimators.reductions",
    "ConstrainedLasso": "estimators.reductions",
    "RelaxedLasso": "estimators.relaxed",
    "AdaptiveLasso": "estimators.adaptive",
    "GaussDantzig": "estimators.gauss_dantzig",
    "SureScreening": "estimators.screening",
    "NeighborhoodSelection": "estimators.neighborhood",
}
__all__ = list(_HOME)


def __getattr__(name: str) -> Any:
    if name not in _HOME:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f"{__name__}.{_HOME[name]}"), name)
    return value


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
