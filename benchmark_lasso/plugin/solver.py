"""The base class of this benchmark's own solver plugins."""

import warnings
from abc import abstractmethod
from collections.abc import Callable
from typing import Any

import numpy as np
from benchopt import BaseSolver
from scipy import sparse

from .stopping import CertifiedStop

MAX_DENSIFIED_ENTRIES = 50_000_000
# A call cannot be interrupted, and at celer's and skglm's default of 50,000 epochs a subproblem one
# that stalls takes minutes. With this limit, those that converge are no slower.
WORKING_SET_BUDGET = {"max_iter": 100, "max_epochs": 2000}


def too_large_to_densify(X: Any) -> str | None:
    if sparse.issparse(X) and np.prod(X.shape) > MAX_DENSIFIED_ENTRIES:
        return f"needs a dense X, which would have over {MAX_DENSIFIED_ENTRIES:,} entries"
    return None


class CriterionSolver(BaseSolver):
    """A solver that declares its criteria, and skips the others with a reason.

    The problem arrives as attributes: `criterion`, `X`, `y`, `fit_intercept`, and the criterion's
    own (`lmbd`, `lmbds` or `radius`). For each criterion write `solve_<criterion>(stop_val)`, which
    is timed and returns `(coef, intercept)`, or `(coef, intercept, dual)`. With the "callback"
    strategy it takes no argument and yields that after each iteration. Or else override `run` and
    `get_result`, as in any benchopt plugin.
    """

    criteria: tuple[str, ...] = ("lasso",)
    sampling_strategy = "tolerance"
    # The library takes no sparse X: `dense_X` converts it, and one that is too large is skipped.
    dense_only = False

    criterion = "lasso"
    X: Any
    y: np.ndarray
    fit_intercept: bool
    lmbd: float
    lmbds: np.ndarray
    radius: float
    l1_ratio = 1.0  # of the elastic net

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        # benchopt writes to a stopping criterion, so no two solvers may share one.
        if "stopping_criterion" not in vars(cls):
            cls.stopping_criterion = CertifiedStop(first_tolerance=1.0)
        if "test_config" not in vars(cls):
            cls.test_config = {"objective": {"criterion": cls.criteria[0]}}

    def skip(self, criterion: str = "lasso", **problem: Any) -> tuple[bool, str | None]:
        if criterion not in self.criteria:
            return True, f"does not solve {criterion}"
        reason = too_large_to_densify(problem["X"]) if self.dense_only else None
        reason = reason or self.cannot_solve(criterion=criterion, **problem)
        return reason is not None, reason

    def cannot_solve(self, **problem: Any) -> str | None:
        """Any further reason to skip a problem."""
        return None

    def set_objective(self, criterion: str = "lasso", **problem: Any) -> None:
        self.criterion = criterion
        self.__dict__.update(problem)

    def run(self, stop_val: Any) -> None:
        solve = getattr(self, f"solve_{self.criterion}")
        # Loose tolerances and iteration limits are asked for on purpose, and the score tells all.
        with warnings.catch_warnings(action="ignore"):
            if self.sampling_strategy == "callback":
                self._iterate(solve, stop_val)
            else:
                self.fit = solve(stop_val)

    def _iterate(self, solve: Callable[[], Any], keep_going: Callable[[], bool]) -> None:
        self.fit = np.zeros(self.X.shape[1]), self.y.mean()
        if keep_going():
            for self.fit in solve():
                if not keep_going():
                    break

    def get_result(self) -> dict[str, Any]:
        coef, intercept, *dual = self.fit
        beta = coef.toarray() if sparse.issparse(coef) else np.array(coef)
        if self.fit_intercept:
            beta = np.concatenate([beta, np.reshape(intercept, (*beta.shape[:-1], 1))], axis=-1)
        return {"beta": beta, "dual": np.array(dual[0])} if dual else {"beta": beta}

    def dense_X(self) -> np.ndarray:
        return self.X.toarray(order="F") if sparse.issparse(self.X) else self.X


class PathSolver(CriterionSolver):
    """A library whose cheapest call is its path function: one penalty is a path of one point."""

    criteria: tuple[str, ...] = ("lasso", "lasso_path")

    @abstractmethod
    def path(self, alphas: np.ndarray, tol: float) -> tuple[Any, Any]:
        """Coefficients, one row for each decreasing alpha = lambda / n, and intercepts."""

    def solve_lasso(self, tol: float) -> Any:
        return self.path(np.array([self.lmbd / len(self.y)]), tol)

    solve_elastic_net = solve_lasso  # for a `path` that reads `l1_ratio`

    def solve_lasso_path(self, tol: float) -> Any:
        return self.path(self.lmbds / len(self.y), tol)

    def get_result(self) -> dict[str, Any]:
        result = super().get_result()
        if len(result["beta"]) == 1 and result["beta"].ndim == 2:
            result["beta"] = result["beta"][0]
        return result
