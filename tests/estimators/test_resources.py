"""Threads change no result, and narrow integers are not copied."""

import tracemalloc

import numpy as np
import pytest
from sklearn.base import clone
from threadpoolctl import threadpool_limits

import benchmark_lasso as bl


def genotypes(n, p, dtype):
    rng = np.random.default_rng(0)
    X = rng.integers(0, 3, (n, p), dtype=dtype)
    return X, X[:, :3] @ [3.0, -2.0, 2.0] + rng.standard_normal(n)


@pytest.mark.parametrize("shape", [(100, 400), (1000, 40)])
@pytest.mark.parametrize(
    "estimator",
    [
        bl.LassoCV(alphas=20),
        bl.RelaxedLasso(),
        bl.StabilitySelection(n_subsamples=20),
        bl.Lasso(0.1),
    ],
    ids=str,
)
def test_threads_change_no_result(estimator, shape):
    X, y = genotypes(*shape, np.int8)
    if isinstance(estimator, bl.Lasso):
        y = y[:, None] + X[:, 5:25]
    with threadpool_limits(1):
        alone = clone(estimator).fit(X, y).coef_
    with threadpool_limits(3):
        first, second = (clone(estimator).fit(X, y).coef_ for _ in range(2))
    np.testing.assert_array_equal(first, second)
    np.testing.assert_allclose(first, alone, atol=1e-5)


@pytest.mark.parametrize("dtype", [np.int8, np.uint8])
@pytest.mark.parametrize(
    "estimator",
    [
        bl.Lasso(0.2, standardize=True),
        bl.ElasticNetCV(alphas=3, eps=0.2, cv=2),
        bl.DantzigSelector(0.3),
        bl.SqrtLasso(),
        bl.ConstrainedLasso(5),
        bl.GaussDantzig(sigma=1),
        bl.RelaxedLasso(0.3, 0.5),
        bl.StabilitySelection(n_selected=3, threshold=0.9, n_subsamples=2),
        bl.SureScreening(3),
    ],
    ids=lambda estimator: type(estimator).__name__,
)
def test_a_memory_map_of_bytes_is_fitted_in_place(estimator, dtype, tmp_path):
    X, y = genotypes(1500, 2000, dtype)
    np.save(tmp_path / "X.npy", X)
    mapped = np.load(tmp_path / "X.npy", mmap_mode="r")
    expected = clone(estimator).fit(X.astype(float), y)
    tracemalloc.start()
    try:
        model = clone(estimator).fit(mapped, y)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < X.nbytes
    result = "coef_" if hasattr(model, "coef_") else "scores_"
    np.testing.assert_allclose(getattr(model, result), getattr(expected, result), atol=1e-4)
