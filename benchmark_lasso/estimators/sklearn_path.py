"""The path functions with scikit-learn's signature, defaults and tuple."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from benchmark_lasso.solve.lasso import lasso_path


def enet_path(
    X: Any,
    y: ArrayLike,
    *,
    l1_ratio: float = 0.5,
    eps: float = 1e-3,
    n_alphas: int | None = None,
    alphas: int | ArrayLike | None = None,
    precompute: Any = "auto",
    Xy: Any = None,
    copy_X: bool = True,
    coef_init: ArrayLike | None = None,
    verbose: int = False,
    return_n_iter: bool = False,
    positive: bool = False,
    check_input: bool = True,
    random_state: Any = None,
    selection: str = "cyclic",
    **params: Any,
) -> tuple[Any, ...]:
    """Decreasing alphas (100 by default), coefficients with one column each, and duality gaps.

    No intercept is fitted. `params` are `tol`, `max_iter` and `sample_weight`. The counts that
    `return_n_iter` adds are the whole path's working sets, shared out evenly.
    """
    if np.ndim(y) != 1:
        raise ValueError(
            "y must be one target. scikit-learn's path for several is the multi-task lasso, a "
            "different model; Lasso().fit takes several targets and fits each alone."
        )
    if alphas is None:
        alphas = 100 if n_alphas is None else n_alphas
    path = lasso_path(
        X,
        y,
        alphas=alphas if np.ndim(alphas) == 0 else np.sort(alphas)[::-1],
        eps=eps,
        l1_ratio=l1_ratio,
        fit_intercept=False,
        coef_init=coef_init,
        positive=positive,
        **params,
    )
    result = path.alphas, path.coefs.T, path.gaps * path.objectives
    count = len(path.alphas)
    return (*result, [max(round(path.n_iter / count), 1)] * count) if return_n_iter else result


def sklearn_lasso_path(
    X: Any, y: ArrayLike, *, l1_ratio: float = 1.0, **options: Any
) -> tuple[Any, ...]:
    """`sklearn.linear_model.lasso_path`: the arguments and results of `ElasticNet.path`."""
    return enet_path(X, y, l1_ratio=l1_ratio, **options)
