"""Sparse regression: a certified benchmark, and fast native solvers."""

# Lazy, so that importing the package loads neither SciPy nor scikit-learn.
lazy from benchmark_lasso.estimators.adaptive import AdaptiveLasso
lazy from benchmark_lasso.estimators.dantzig import DantzigSelector
lazy from benchmark_lasso.estimators.gauss_dantzig import GaussDantzig
lazy from benchmark_lasso.estimators.information import LassoIC
lazy from benchmark_lasso.estimators.lasso import ElasticNet, Lasso
lazy from benchmark_lasso.estimators.lasso_cv import ElasticNetCV, LassoCV
lazy from benchmark_lasso.estimators.neighborhood import NeighborhoodSelection
lazy from benchmark_lasso.estimators.reductions import ConstrainedLasso, SqrtLasso
lazy from benchmark_lasso.estimators.relaxed import RelaxedLasso
lazy from benchmark_lasso.estimators.screening import SureScreening
lazy from benchmark_lasso.estimators.stability import StabilitySelection
lazy from benchmark_lasso.solve.dantzig import dantzig_path
lazy from benchmark_lasso.solve.exact import exact_path
lazy from benchmark_lasso.solve.lasso import lasso_path
lazy from benchmark_lasso.solve.plot import plot_cross_validation, plot_path

__all__ = [
    "AdaptiveLasso",
    "ConstrainedLasso",
    "DantzigSelector",
    "ElasticNet",
    "ElasticNetCV",
    "GaussDantzig",
    "Lasso",
    "LassoCV",
    "LassoIC",
    "NeighborhoodSelection",
    "RelaxedLasso",
    "SqrtLasso",
    "StabilitySelection",
    "SureScreening",
    "dantzig_path",
    "exact_path",
    "lasso_path",
    "plot_cross_validation",
    "plot_path",
]
