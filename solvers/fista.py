from collections.abc import Iterator
from itertools import islice
from typing import Any

from benchmark_lasso.baselines.centring import Centred
from benchmark_lasso.baselines.first_order import Prox, fista, project_on_l1_ball, soft_threshold
from benchmark_lasso.plugin.solver import CriterionSolver


class Solver(CriterionSolver):
    """Accelerated proximal gradient (Beck and Teboulle 2009); in an l1 ball, projected gradient."""

    name = "fista"
    parameters = {"max_iter": [10_000]}
    criteria = ("lasso", "elastic_net", "constrained_lasso")
    sampling_strategy = "callback"

    max_iter: int

    def solve_lasso(self) -> Iterator[Any]:
        return self._descend(lambda coef, step: soft_threshold(coef, step * self.lmbd))

    def solve_elastic_net(self) -> Iterator[Any]:
        l1, l2 = self.lmbd * self.l1_ratio, self.lmbd * (1 - self.l1_ratio)
        return self._descend(lambda coef, step: soft_threshold(coef, step * l1) / (1 + step * l2))

    def solve_constrained_lasso(self) -> Iterator[Any]:
        return self._descend(lambda coef, step: project_on_l1_ball(coef, self.radius))

    def _descend(self, prox: Prox) -> Iterator[Any]:
        data = Centred(self.X, self.y, self.fit_intercept)
        return map(data.with_intercept, islice(fista(data, prox), self.max_iter))
