from collections.abc import Iterator
from typing import Any

from benchmark_lasso.baselines.centring import Centred
from benchmark_lasso.baselines.first_order import matching_pursuit
from benchmark_lasso.plugin.solver import CriterionSolver


class Solver(CriterionSolver):
    """Matching pursuit with a soft-thresholded step. It levels off above the lasso's optimum."""

    name = "matching_pursuit"
    sampling_strategy = "callback"

    def solve_lasso(self) -> Iterator[Any]:
        data = Centred(self.X, self.y, self.fit_intercept)
        return map(data.with_intercept, matching_pursuit(data, self.lmbd))
