"""Where abess runs: it has no build for this Python, and so has an environment of its own."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from benchmark_lasso.plugin.bridge import BridgedSolver
from benchmark_lasso.plugin.environment import python_with

ENVIRONMENT = python_with("abess==0.4.11", python="3.14")
PROGRAM = str(Path(__file__).with_name("programs") / "abess.py")


def best_subset(X: Any, y: np.ndarray, fit_intercept: bool) -> tuple[np.ndarray, float]:
    """One fit, outside a benchmark."""
    solver = _solver_class().get_instance()
    solver.set_objective("recovery", X=X, y=y, fit_intercept=fit_intercept, tuning="ebic")
    solver.run(1)
    return solver.fit


@cache
def _solver_class() -> Any:
    if not ENVIRONMENT.is_built:
        raise ValueError("abess is not installed: run `benchmark-lasso install abess`")

    class Solver(BridgedSolver):
        name, environment, program = "abess", ENVIRONMENT, PROGRAM

    return Solver
