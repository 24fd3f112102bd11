import os
from typing import Any

import numpy as np
from scipy import sparse

from benchmark_lasso.baselines.centring import Centred
from benchmark_lasso.baselines.continuation import penalties

# By default adelie binds its threads to cores, so a lone thread could never leave a busy first one.
if os.environ.get("OMP_NUM_THREADS") == "1":
    os.environ["OMP_PROC_BIND"] = "FALSE"

import adelie


def gram_pays(problem: Any) -> bool:
    """Its covariance method is the quicker on a tall X; the longer the path, the wider X may be."""
    is_sparse = sparse.issparse(problem.X)
    if len(problem.lmbds) > 1:
        widest = 500 if is_sparse else 2000
    else:
        widest = 500 if problem.start == "path" and not is_sparse else 0
    return problem.n_features < min(problem.n_samples, widest)


def solve(problem: Any, tol: float) -> Any:
    X, n_samples, wanted = problem.X, problem.n_samples, slice(-len(problem.lmbds), None)
    options = dict(
        lmda_path=penalties(problem) / n_samples,
        alpha=problem.l1_ratio,
        early_exit=False,
        max_iters=10**7,
        progress_bar=False,
        n_threads=problem.threads,
    )
    if gram_pays(problem):
        data = Centred(X, problem.y, problem.fit_intercept)
        moments = np.asfortranarray(data.gram().T / n_samples), data.X.T @ data.y / n_samples
        state = adelie.gaussian_cov(*moments, tol=tol * (data.y @ data.y) / n_samples, **options)
        return data.with_intercept(state.betas[wanted])
    wrap = adelie.matrix.sparse if sparse.issparse(X) else adelie.matrix.dense
    state = adelie.grpnet(
        wrap(X, method="naive", n_threads=problem.threads),
        adelie.glm.gaussian(problem.y),
        intercept=problem.fit_intercept,
        tol=tol,
        **options,
    )
    return state.betas[wanted], state.intercepts[wanted]
