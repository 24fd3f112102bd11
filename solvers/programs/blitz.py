from typing import Any

import blitzl1
import numpy as np

from benchmark_lasso.baselines.centring import Centred

# Its own conversion fails on NumPy 2.4 and later. The arrays here have the types that it wants.
blitzl1._blitzl1.data_as = lambda array, pointer: (array, array.ctypes.data_as(pointer))


def solve(problem: Any, tol: float) -> Any:
    data = Centred(problem.X, problem.y, problem.fit_intercept)
    # Centring beats Blitz's own intercept, but it would fill in a sparse X.
    blitzl1.set_use_intercept(data.pending is not None)
    blitzl1.set_tolerance(tol)
    lasso = blitzl1.LassoProblem(data.X, data.y)
    coef, intercept = np.zeros(problem.n_features), 0.0
    coefs = np.empty((len(problem.lmbds), problem.n_features))
    for row, lmbd in zip(coefs, problem.lmbds, strict=True):
        intercept = lasso.solve(lmbd, coef, intercept).intercept
        row[:] = coef  # which is updated in place, and starts the next penalty
    return data.with_intercept(coefs)
