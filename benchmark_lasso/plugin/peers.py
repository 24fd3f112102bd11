"""What the plugins of several rival libraries share."""

from typing import Any

import numpy as np
from scipy import sparse

from .bridge import BridgedSolver


class SolverWithForms(BridgedSolver):
    """A library with several forms, none of which wins everywhere. Each is raced as a parameter."""

    def skip(self, criterion: str = "lasso", **problem: Any) -> tuple[bool, str | None]:
        for name, forms in self.parameters.items():
            if (form := getattr(self, name)) not in forms:
                raise ValueError(f"{name} must be {' or '.join(map(repr, forms))}, got {form!r}.")
        return super().skip(criterion, **problem)


class PathwiseSolver(SolverWithForms):
    """A library that is built for paths. One penalty is raced twice: cold, and by a short path.

    The path is far quicker at small penalties, and slower at large.
    """

    parameters = {"start": ["cold", "path"]}
    criteria: tuple[str, ...] = ("lasso", "lasso_path", "elastic_net")

    start: str

    def cannot_solve(self, **problem: Any) -> str | None:
        if self.start == "cold" and problem["criterion"] == "lasso_path":
            return "a path is always warm-started: see start=path"
        return "refuses a constant y" if np.ptp(problem["y"]) == 0 else None


class GlmnetSolver(PathwiseSolver):
    """The limits of glmnet's core, in Python and in R."""

    def cannot_solve(self, **problem: Any) -> str | None:
        highest, lowest = (_flat(problem["X"].max(axis=0)), _flat(problem["X"].min(axis=0)))
        constant = highest == lowest
        if constant.all():
            return "needs a column that varies"
        if not problem["fit_intercept"] and highest[constant].any():
            return "drops constant columns, even with no intercept to stand in for them"
        return super().cannot_solve(**problem)


def _flat(row: Any) -> np.ndarray:
    return np.ravel(row.toarray() if sparse.issparse(row) else row)
