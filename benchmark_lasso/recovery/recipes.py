"""Each method's estimator and tuning, for columns of mean square 1. `methods` names them."""

from typing import Any, NamedTuple

import numpy as np
lazy from skglm.penalties import SCAD, MCPenalty

from benchmark_lasso.estimators import tuning
from benchmark_lasso.estimators.adaptive import AdaptiveLasso
from benchmark_lasso.estimators.dantzig import DantzigSelector
from benchmark_lasso.estimators.gauss_dantzig import GaussDantzig
from benchmark_lasso.estimators.information import LassoIC
from benchmark_lasso.estimators.lasso import Lasso
from benchmark_lasso.estimators.reductions import SqrtLasso
from benchmark_lasso.estimators.refit import refit
from benchmark_lasso.estimators.relaxed import RelaxedLasso
from benchmark_lasso.estimators.stability import StabilitySelection
from benchmark_lasso.recovery.penalties import best_on_path, tolerance
from benchmark_lasso.recovery.pursuit import CrossValidatedPursuit
from benchmark_lasso.recovery.screened import IteratedScreening, ScreenedLasso
from benchmark_lasso.solve.columns import Columns
from benchmark_lasso.solve.lasso import lasso_path
lazy from benchmark_lasso.recovery.best_subset import best_subset
lazy from benchmark_lasso.recovery.concave import CrossValidatedConcave

L1_RATIO = 0.5


class Linear(NamedTuple):
    coef_: np.ndarray
    intercept_: float


def lasso_cv(X: Any, y: np.ndarray, fit_intercept: bool, weights: Any = None) -> Any:
    return tuning.cross_validated_lasso(X, y, fit_intercept, weights=weights)


def lasso_1se(X: Any, y: np.ndarray, fit_intercept: bool, weights: Any = None) -> Any:
    return tuning.cross_validated_lasso(X, y, fit_intercept, weights=weights, rule="1se")


def lasso_ebic(X: Any, y: np.ndarray, fit_intercept: bool, weights: Any = None) -> Any:
    return LassoIC(fit_intercept=fit_intercept, standardize=False, weights=weights).fit(X, y)


def lasso_thresholded(X: Any, y: np.ndarray, fit_intercept: bool, weights: Any = None) -> Any:
    """The threshold is the universal one, sqrt(2 log p) standard errors."""
    lasso, columns = lasso_cv(X, y, fit_intercept, weights), Columns(X, fit_intercept)
    freedom = max(len(y) - int(np.count_nonzero(lasso.coef_)) - fit_intercept, 1)
    sigma = float(np.linalg.norm(y - lasso.predict(X)) / np.sqrt(freedom))
    threshold = tuning.universal_alpha(columns, sigma, standardize=True) / columns.scales
    threshold *= 1 if weights is None else weights
    support, coef = np.flatnonzero(np.abs(lasso.coef_) > threshold), np.zeros(X.shape[1])
    coef[support], intercept = refit(columns, y, support, fit_intercept)
    return Linear(coef, intercept)


def lasso_universal(X: Any, y: np.ndarray, fit_intercept: bool, sigma: float | None = None) -> Any:
    alpha = _universal(X, y, fit_intercept, sigma)
    return Lasso(alpha, fit_intercept=fit_intercept, tol=tuning.TOLERANCE).fit(X, y)


def sqrt_lasso(X: Any, y: np.ndarray, fit_intercept: bool) -> Any:
    alpha = tuning.pivotal_alpha(Columns(X, fit_intercept))
    return SqrtLasso(alpha, fit_intercept=fit_intercept, tol=tuning.TOLERANCE).fit(X, y)


def elastic_net_cv(X: Any, y: np.ndarray, fit_intercept: bool, weights: Any = None) -> Any:
    """y is standardised too, or its unit would set the share of the ridge penalty."""
    scale = float(Columns(y[:, None], fit_intercept).scales[0])
    problem: dict[str, Any] = dict(fit_intercept=fit_intercept, weights=weights)

    def path(X: Any, y: np.ndarray, alphas: np.ndarray) -> tuning.Models:
        fits = lasso_path(
            X, y / scale, alphas=alphas, l1_ratio=L1_RATIO, tol=tolerance(alphas), **problem
        )
        return fits.coefs * scale, fits.intercepts * scale

    grid = tuning.tuning_grid(X, y / scale, **problem) / L1_RATIO
    return Linear(*best_on_path(X, y, grid, path))


def relaxed_lasso(X: Any, y: np.ndarray, fit_intercept: bool) -> Any:
    return RelaxedLasso(fit_intercept=fit_intercept, standardize=False).fit(X, y)


def adaptive_lasso(
    X: Any, y: np.ndarray, fit_intercept: bool, first_stage: Any = "lasso", weights: Any = None
) -> Any:
    model = AdaptiveLasso(
        first_stage=first_stage, fit_intercept=fit_intercept, standardize=False, weights=weights
    )
    return model.fit(X, y)


def stability_selection(X: Any, y: np.ndarray, fit_intercept: bool, weights: Any = None) -> Any:
    return StabilitySelection(fit_intercept=fit_intercept, weights=weights).fit(X, y)


def screened_lasso(X: Any, y: np.ndarray, fit_intercept: bool) -> Any:
    return ScreenedLasso(fit_intercept=fit_intercept).fit(X, y)


def iterated_screening(X: Any, y: np.ndarray, fit_intercept: bool) -> Any:
    return IteratedScreening(fit_intercept=fit_intercept).fit(X, y)


def mcp_cv(X: Any, y: np.ndarray, fit_intercept: bool) -> Any:
    return CrossValidatedConcave(MCPenalty, 3.0, fit_intercept=fit_intercept).fit(X, y)


def scad_cv(X: Any, y: np.ndarray, fit_intercept: bool) -> Any:
    return CrossValidatedConcave(SCAD, 3.7, fit_intercept=fit_intercept).fit(X, y)


def abess(X: Any, y: np.ndarray, fit_intercept: bool) -> Any:
    return Linear(*best_subset(X, y, fit_intercept))


def dantzig_universal(
    X: Any, y: np.ndarray, fit_intercept: bool, sigma: float | None = None
) -> Any:
    alpha = _universal(X, y, fit_intercept, sigma)
    return DantzigSelector(alpha, fit_intercept=fit_intercept).fit(X, y)


def gauss_dantzig(X: Any, y: np.ndarray, fit_intercept: bool, sigma: float | None = None) -> Any:
    return GaussDantzig(sigma=sigma, fit_intercept=fit_intercept, standardize=False).fit(X, y)


def omp_cv(X: Any, y: np.ndarray, fit_intercept: bool) -> Any:
    return CrossValidatedPursuit(fit_intercept=fit_intercept).fit(X, y)


def ridge_cv(X: Any, y: np.ndarray, fit_intercept: bool) -> Any:
    return tuning.cross_validated_ridge(X, y, fit_intercept)


def _universal(X: Any, y: np.ndarray, fit_intercept: bool, sigma: float | None) -> float:
    sigma = tuning.estimate_noise(X, y, fit_intercept) if sigma is None else sigma
    return tuning.universal_alpha(Columns(X, fit_intercept), sigma)
