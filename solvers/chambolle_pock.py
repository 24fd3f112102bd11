from collections.abc import Iterator
from itertools import islice
from typing import Any

from benchmark_lasso.baselines.centring import Centred
from benchmark_lasso.baselines.first_order import dantzig_primal_dual, sqrt_lasso_primal_dual
from benchmark_lasso.plugin.solver import CriterionSolver
from benchmark_lasso.plugin.stopping import CertifiedStop


class Solver(CriterionSolver):
    """The first-order primal-dual method of Chambolle and Pock (2011), with restarts."""

    name = "chambolle_pock"
    parameters = {"max_iter": [10_000]}
    criteria = ("dantzig", "sqrt_lasso")
    sampling_strategy = "callback"
    # Its iterates spiral in, so they can look stalled for hundreds of iterations.
    stopping_criterion = CertifiedStop(grace=1000)

    max_iter: int

    def solve_dantzig(self) -> Iterator[Any]:
        data = Centred(self.X, self.y, self.fit_intercept)
        for coef, dual in islice(dantzig_primal_dual(data, self.lmbd), self.max_iter):
            yield *data.with_intercept(coef), dual

    def solve_sqrt_lasso(self) -> Iterator[Any]:
        data = Centred(self.X, self.y, self.fit_intercept)
        for coef, _ in islice(sqrt_lasso_primal_dual(data, self.lmbd), self.max_iter):
            yield data.with_intercept(coef)
