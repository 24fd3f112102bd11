from collections.abc import Iterator
from typing import Any

import numpy as np
from celer import celer_path

from benchmark_lasso.baselines.centring import Centred
from benchmark_lasso.baselines.dantzig_generation import generate
from benchmark_lasso.baselines.dantzig_lp import count_entries, solve_whole
from benchmark_lasso.plugin.solver import CriterionSolver

MAX_LP_ENTRIES = 2_000_000
# The start only has to be near: a tighter lasso costs more than the pivots that it saves.
START = dict(tol=1e-4, max_iter=10, max_epochs=200)


class Solver(CriterionSolver):
    """The Dantzig LP in HiGHS: whole, or by column and constraint generation from the lasso."""

    name = "highs"
    requirements = ["pip::highspy", "pip::celer"]
    parameters = {"form": ["generation", "whole"]}
    criteria = ("dantzig",)
    sampling_strategy = "callback"

    form: str

    def cannot_solve(self, **problem: Any) -> str | None:
        if self.form not in ("generation", "whole"):
            raise ValueError(f"form must be 'generation' or 'whole', got {self.form!r}.")
        if self.form == "whole" and count_entries(problem["X"]) > MAX_LP_ENTRIES:
            return f"the whole LP would have over {MAX_LP_ENTRIES:,} non-zeros"
        return None

    def solve_dantzig(self) -> Iterator[Any]:
        data = Centred(self.X, self.y, self.fit_intercept)
        if self.form == "whole":
            solutions: Any = [solve_whole(data, self.lmbd)]
        else:
            solutions = generate(data, self.lmbd, self._rough_lasso(data))
        for coef, dual in solutions:
            yield *data.with_intercept(coef), dual

    def _rough_lasso(self, data: Centred) -> np.ndarray:
        alphas = [self.lmbd / len(data.y)]
        path = celer_path(
            data.X, data.y, "lasso", alphas=alphas, prune=1, **START, **data.offsets()
        )
        return path[1][:, 0]
