from typing import Any

import numpy as np
import spams

from benchmark_lasso.baselines.centring import Centred
from benchmark_lasso.plugin.solver import CriterionSolver
from benchmark_lasso.plugin.threads import thread_count


class Solver(CriterionSolver):
    """LARS in C++, from the SPAMS toolbox (Mairal et al. 2010)."""

    name = "spams"
    requirements = ["pip::spams-bin"]
    criteria = ("lasso", "constrained_lasso")
    sampling_strategy = "run_once"
    dense_only = True

    def solve_lasso(self, _: Any) -> Any:
        return self._lars(self.lmbd, spams.spams_wrap.PENALTY)

    def solve_constrained_lasso(self, _: Any) -> Any:
        return self._lars(self.radius, spams.spams_wrap.L1COEFFS)

    def _lars(self, level: float, mode: int) -> Any:
        data = Centred(self.dense_X(), self.y, self.fit_intercept)
        signals = np.asfortranarray(data.y[:, None])
        coef = spams.lasso(signals, D=data.X, lambda1=level, mode=mode, numThreads=thread_count())
        return data.with_intercept(coef.toarray()[:, 0])
