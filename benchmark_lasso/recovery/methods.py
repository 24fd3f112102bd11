"""The selection methods by name: what the track's plugins enter, and what `fit` offers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

lazy import numpy as np
lazy from scipy import sparse

lazy from benchmark_lasso.estimators.refit import refit
lazy from benchmark_lasso.estimators.tuning import ridge_refusal
lazy from benchmark_lasso.inference.least_squares import NEGLIGIBLE
lazy from benchmark_lasso.inference.splitting import column_indices
lazy from benchmark_lasso.plugin.solver import too_large_to_densify
lazy from benchmark_lasso.recovery import recipes
lazy from benchmark_lasso.solve.columns import Columns


@dataclass(frozen=True)
class Method:
    """`recipe` names a function of `recipes`, which is imported only when one is fitted."""

    summary: str
    recipe: str
    # Why it cannot be fitted to X, if it cannot.
    refusal: Callable[[Any], str | None] = lambda X: None
    takes_weights: bool = False

    def fit(self, X: Any, y: np.ndarray, fit_intercept: bool, **options: Any) -> Any:
        """A model with `coef_` and `intercept_`. It takes the columns of X as they are."""
        return getattr(recipes, self.recipe)(X, y, fit_intercept, **options)


def _dense(X: Any) -> str | None:
    return too_large_to_densify(X)


METHODS = {
    "lasso-cv": Method(
        "The lasso, at the penalty of least cross-validated error.", "lasso_cv", takes_weights=True
    ),
    "lasso-1se": Method(
        "The lasso, at the largest penalty within one standard error of the least error.",
        "lasso_1se",
        takes_weights=True,
    ),
    "lasso-ebic": Method(
        "The lasso, at the penalty of least extended BIC.", "lasso_ebic", takes_weights=True
    ),
    "lasso-thresholded": Method(
        "Least squares on the cross-validated lasso's effects that exceed what noise would give.",
        "lasso_thresholded",
        takes_weights=True,
    ),
    "lasso-universal": Method("The lasso, at the universal penalty.", "lasso_universal"),
    "sqrt-lasso": Method("The square-root lasso, at its pivotal penalty.", "sqrt_lasso"),
    "elastic-net-cv": Method(
        "The cross-validated elastic net, with half of its penalty in each norm.",
        "elastic_net_cv",
        takes_weights=True,
    ),
    "relaxed-lasso": Method("The cross-validated relaxed lasso.", "relaxed_lasso"),
    "adaptive-lasso": Method(
        "A second cross-validated lasso, which spares the effects that the first found large.",
        "adaptive_lasso",
        takes_weights=True,
    ),
    "stability-selection": Method(
        "Least squares on the variables that the lasso selects on most halves of the rows.",
        "stability_selection",
        takes_weights=True,
    ),
    "screened-lasso": Method(
        "Sure screening, then the lasso, cross-validated together.", "screened_lasso"
    ),
    "iterated-screening": Method(
        "Screening against the residual, and the lasso by extended BIC, in turn.",
        "iterated_screening",
    ),
    "mcp-cv": Method("The cross-validated minimax concave penalty, by skglm.", "mcp_cv", _dense),
    "scad-cv": Method("The cross-validated SCAD penalty, by skglm.", "scad_cv", _dense),
    "abess": Method("Best-subset selection by abess, sized by extended BIC.", "abess", _dense),
    "dantzig-universal": Method(
        "The Dantzig selector, at the universal penalty.", "dantzig_universal"
    ),
    "gauss-dantzig": Method(
        "Least squares on the Dantzig selector's larger effects.", "gauss_dantzig"
    ),
    "omp-cv": Method(
        "Orthogonal matching pursuit, with a cross-validated number of steps.", "omp_cv", _dense
    ),
    "ridge-cv": Method(
        "Ridge regression, tuned by leave-one-out. It keeps every variable.",
        "ridge_cv",
        lambda X: ridge_refusal(X),
    ),
}


class Selection(NamedTuple):
    """A linear model in X's units, and what was fitted to the standardised columns."""

    coef: "np.ndarray"  # noqa: UP037  (a NamedTuple would evaluate it, and so import NumPy)
    intercept: float
    model: Any


def fit_method(
    name: str,
    X: Any,
    y: Any,
    *,
    keep: Sequence[int] = (),
    fit_intercept: bool = True,
    standardize: bool = True,
) -> Selection:
    """Fit a method to the standardised columns of X, with the columns `keep` unpenalised."""
    if name not in METHODS:
        raise ValueError(f"Unknown method {name!r}. Choose from: {', '.join(METHODS)}.")
    method, columns, y = METHODS[name], Columns(X, fit_intercept), np.asarray(y, dtype=np.float64)
    kept = column_indices(keep, columns.n_features)
    if reason := method.refusal(columns.X):
        raise ValueError(f"{name}: {reason}")
    standard, factors = (
        columns.standardized() if standardize else (columns.X, np.ones(columns.n_features))
    )
    if len(kept) == 0 or method.takes_weights:
        weights = {"weights": 1.0 - np.isin(np.arange(len(factors)), kept)} if len(kept) else {}
        model = method.fit(standard, y, fit_intercept, **weights)
        return Selection(model.coef_ * factors, float(model.intercept_), model)

    if reason := too_large_to_densify(standard):
        able = ", ".join(other for other in METHODS if METHODS[other].takes_weights)
        raise ValueError(f"With kept columns, {name} {reason}. These do not: {able}.")
    model = method.fit(*_partial_out(standard, y, kept, fit_intercept), fit_intercept)
    coef = model.coef_ * factors
    coef[kept] = 0.0
    coef[kept], intercept = refit(columns, y - columns.X @ coef, kept, fit_intercept)
    return Selection(coef, intercept, model)


def _partial_out(
    X: Any, y: np.ndarray, kept: np.ndarray, fit_intercept: bool
) -> tuple[np.ndarray, np.ndarray]:
    """What the kept columns leave of X and y. A fit to that is a fit with them unpenalised."""
    data = np.column_stack([X.toarray() if sparse.issparse(X) else X, y])
    if fit_intercept:
        data -= data.mean(axis=0)
    before = np.linalg.norm(data, axis=0)
    data -= data[:, kept] @ np.linalg.lstsq(data[:, kept], data, rcond=NEGLIGIBLE)[0]
    data[:, np.linalg.norm(data, axis=0) <= NEGLIGIBLE * before] = 0.0
    return np.asfortranarray(data[:, :-1]), data[:, -1].copy()
