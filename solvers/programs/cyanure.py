from typing import Any

from cyanure.estimators import Lasso, Regression, fit_large_feature_number
from scipy import sparse

from benchmark_lasso.baselines.centring import Rescaled


def solve(problem: Any, tol: float) -> Any:
    data = Rescaled(problem.X, problem.y, problem.fit_intercept)
    l1, l2 = data.penalties(problem.lmbd / problem.n_samples, problem.l1_ratio)
    # Centring beats its own intercept, but it would fill in a sparse X.
    own_intercept = data.pending is not None
    options = dict(
        lambda_1=l1,
        fit_intercept=own_intercept,
        tol=tol,
        max_iter=10**4,
        duality_gap_interval=5,  # at its default of 10, an easy problem runs on well past `tol`
        verbose=False,
        safe=False,
        n_threads=problem.threads,
    )
    X = data.X.tocsr() if sparse.issparse(data.X) else data.X
    model = Regression(penalty="elasticnet" if l2 else "l1", lambda_2=l2, **options)
    if problem.form == "active_set":
        # What its Lasso does on wide data, less the pool of processes that it starts for the call.
        model.warm_start = not own_intercept
        model = fit_large_feature_number(Lasso(**options), model, X, data.y)
    else:
        model.fit(X, data.y)
    return data.with_intercept(model.coef_)
