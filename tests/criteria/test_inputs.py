import tracemalloc

import numpy as np
import pytest
from scipy import sparse

from benchmark_lasso.criteria.inputs import check_data


@pytest.mark.parametrize(
    ("beta", "message"),
    [
        (np.zeros(50), r"shape \(50,\), expected \(51,\).*then the intercept"),
        (np.zeros((51, 1)), r"shape \(51, 1\)"),
        (np.full(51, np.nan), "beta contains NaN"),
        (np.full(51, np.inf), "beta contains inf"),
        (["a"] * 51, "beta must be an array of numbers"),
        (None, r"beta has shape \(\)"),
    ],
)
def test_a_bad_beta_is_named(pose, make_data, beta, message):
    with pytest.raises(ValueError, match=message):
        pose("lasso", *make_data()).score(beta)


def test_repeated_sparse_entries_are_summed_in_a_copy():
    indices = np.array([1, 0, 1, 0], dtype=np.int64)
    X = sparse.csc_array((np.array([1.0, 2, 3, 4]), indices, np.array([0, 3, 4])), shape=(2, 2))
    checked, _ = check_data(X, np.ones(2))
    np.testing.assert_array_equal(checked.toarray(), [[2, 4], [4, 0]])
    assert (checked.nnz, checked.indices.dtype) == (3, np.int32)
    np.testing.assert_array_equal(X.data, [1, 2, 3, 4])
    np.testing.assert_array_equal(X.indices, [1, 0, 1, 0])


@pytest.mark.parametrize("name", ["lasso", "dantzig"])
def test_the_judge_does_not_copy_X(pose, make_data, name):
    X, y = make_data(200, 5000)
    X = np.asfortranarray(X + 1)
    tracemalloc.start()
    judge = pose(name, X, y, 0.7)
    judge.score(np.ones(5001))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < X.nbytes / 4
