from typing import Any

from pyprimal import dantzig_solver

from benchmark_lasso.baselines.centring import Rescaled

# For each row or column of X, whichever are fewer. A path seldom needs more than five.
MAX_PIVOTS = 50


def solve(problem: Any, _: Any) -> Any:
    data = Rescaled(problem.dense_X(), problem.y, problem.fit_intercept)
    lmbd = data.penalties(problem.lmbd)[0]
    path = dantzig_solver(data.X, data.y, MAX_PIVOTS * min(data.X.shape), lmbd)
    coef = path.beta[:, -1]
    # It stops at the first knot past the penalty, and the path is straight between knots.
    if path.iterN > 1 and path.lambda_[-1] < lmbd:
        above, below = path.lambda_[-2:]
        coef = coef + (path.beta[:, -2] - coef) * (lmbd - below) / (above - below)
    return data.with_intercept(coef)
