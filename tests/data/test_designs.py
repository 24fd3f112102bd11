import tracemalloc
from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

from benchmark_lasso.data import bundled
from benchmark_lasso.data.adversarial import load_adversarial, mairal_yu
from benchmark_lasso.data.simulation import DESIGNS, simulate_design
from benchmark_lasso.tables.matrix import solver_layout
from benchmark_lasso.tables.scaling import column_deviations, standardize_in_place


def dense(X):
    return X.toarray() if sparse.issparse(X) else X


def assert_solver_layout(X):
    assert X.dtype == np.float64
    if sparse.issparse(X):
        X.check_format(full_check=True)
        assert (X.format, X.indices.dtype, X.has_canonical_format) == ("csc", np.int32, True)
    else:
        assert X.flags.f_contiguous


@pytest.mark.parametrize("density", [1.0, 0.2])
@pytest.mark.parametrize("design", DESIGNS)
def test_simulated_correlations_and_density(design, density):
    X = simulate_design(30_000, 13, design, 0.6, density, np.random.default_rng(0))
    i, j = np.indices((13, 13))
    expected = {
        "independent": 0.0,
        "autoregressive": 0.6 ** abs(i - j),
        "equicorrelated": 0.6,
        "block": 0.6 * (i // 10 == j // 10),
    }[design]
    assert_solver_layout(X)
    assert sparse.issparse(X) == (density < 1)
    assert_allclose(np.corrcoef(dense(X).T), np.where(i == j, 1, expected), atol=0.04)
    assert_allclose((dense(X) != 0).mean(axis=0), density, atol=0.015)


@pytest.mark.parametrize("design", DESIGNS)
def test_tiny_and_nearly_empty_sparse_designs(design):
    cases = product(range(5), [(1, 1), (3, 11)], [1e-9, 0.1, 0.99])
    for seed, shape, density in cases:
        X = simulate_design(*shape, design, 0.95, density, np.random.default_rng(seed))
        assert X.shape == shape
        assert_solver_layout(X)


@pytest.mark.parametrize("design", DESIGNS)
def test_dense_simulation_holds_one_copy(dataset, design):
    plugin = dataset("simulated", n_samples=1000, n_features=4000, design=design)
    tracemalloc.start()
    X = plugin.get_data()["X"]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1.2 * X.nbytes


@pytest.mark.parametrize(
    ("name", "parameters"),
    [
        ("simulated", dict(n_samples=4000, n_features=40, n_nonzero=5)),
        ("simulated", dict(n_samples=4000, n_features=40, n_nonzero=5, density=0.1)),
        ("bundled", dict(design="digits_onehot", plant=5)),
    ],
)
@pytest.mark.parametrize("signal", ["sparse", "decaying"])
def test_the_truth_explains_the_response(dataset, name, parameters, signal):
    data = dataset(name, snr=2, signal=signal, **parameters).get_data()
    X, coef, sigma = dense(data["X"]), data["truth"]["coef"], data["truth"]["sigma"]
    effects = np.sort(np.abs(coef) * X.std(axis=0))[::-1]
    assert np.std(X @ coef) / sigma == pytest.approx(2)
    assert np.std(data["y"] - X @ coef) == pytest.approx(sigma, rel=0.06)
    assert effects[4] >= 1
    tail = (5 / np.arange(6, coef.size + 1)) ** 2 / 4
    assert_allclose(effects[5:], tail if signal == "decaying" else 0)


def test_no_noise_and_pure_noise(dataset):
    exact = dataset("simulated", snr="inf").get_data()
    assert_array_equal(exact["y"], exact["X"] @ exact["truth"]["coef"])
    noise = dataset("simulated", n_nonzero=0).get_data()["truth"]
    assert (noise["coef"].any(), noise["sigma"]) == (False, 1)


@pytest.mark.parametrize(
    ("name", "parameters", "fresh"),
    [
        ("simulated", {}, False),
        ("simulated", dict(resample=True), True),
        ("bundled", {}, False),
        ("bundled", dict(plant=3), True),
    ],
)
def test_repetitions_draw_afresh_only_when_asked(dataset, name, parameters, fresh):
    def response(**run):
        return dataset(name, **parameters, **run).get_data()["y"]

    assert_array_equal(response(repetition=1, solver="a"), response(repetition=1, solver="b"))
    assert np.array_equal(response(repetition=0), response(repetition=1)) != fresh


@pytest.mark.parametrize(
    ("name", "parameters", "message"),
    [
        ("simulated", dict(design="toeplitz"), "design must be one of"),
        ("simulated", dict(rho=1), "rho must"),
        ("simulated", dict(density=0), "density must"),
        ("simulated", dict(n_samples=0), "n_samples must"),
        ("simulated", dict(snr=float("nan")), "snr must"),
        ("simulated", dict(resample="false"), "resample must"),
        ("simulated", dict(n_samples=10**8, n_features=10**8), "more than this machine's memory"),
        ("bundled", dict(plant=11), "has 10 columns"),
        ("bundled", dict(design="iris"), "diabetes_poly2"),
    ],
)
def test_bad_parameters_are_named(dataset, name, parameters, message):
    with pytest.raises(ValueError, match=message):
        dataset(name, **parameters).get_data()


@pytest.mark.parametrize(
    ("design", "shape"),
    [
        ("diabetes_poly2", (442, 64)),  # Efron et al.'s quadratic model
        ("cancer_poly2", (569, 495)),
        ("digits_dictionary", (64, 1796)),
        ("digits_onehot", (1797, 826)),
        ("digits_pairs", (1797, 17847)),
        ("photo_patches", (65835, 120)),
    ],
)
def test_bundled_shapes(design, shape):
    X, y = bundled.load_bundled(design)
    assert (X.shape, y.shape) == (shape, shape[:1])
    assert_solver_layout(X)
    assert column_deviations(X).all()


def test_diabetes_is_efrons():
    X, y = bundled.load_bundled("diabetes")
    assert np.abs(X.T @ y).max() == pytest.approx(949.43526)
    assert np.abs(np.linalg.lstsq(X, y)[0]).sum() == pytest.approx(3460.00, abs=0.03)


@pytest.mark.parametrize("size", [2, 3, 4, 5])
def test_mairal_yu_has_the_longest_path(size):
    """Count the sign patterns that meet the optimality conditions on an interval of penalties."""
    X, y = mairal_yu(size)
    segments = 1  # the zero solution
    for pattern in np.ndindex(*[3] * size):
        signs = np.array(pattern) - 1
        if not (active := signs != 0).any():
            continue
        inverse = np.linalg.pinv(X[:, active])
        start, slope = inverse @ y, inverse @ inverse.T @ signs[active]
        fixed = X[:, ~active].T @ (y - X[:, active] @ start)
        moving = X[:, ~active].T @ (inverse.T @ signs[active])
        # Each condition reads a + b * lambda > 0.
        a = np.r_[signs[active] * start, -fixed, fixed]
        b = np.r_[-signs[active] * slope, 1 - moving, 1 + moving]
        segments += max([0, *(-a / b)[b > 0]]) < min([np.inf, *(-a / b)[b < 0]]) * (1 - 1e-7)
    assert segments == (3**size + 1) // 2


def test_ties_survive_centring():
    X, y = load_adversarial("ties")
    assert np.unique(np.abs(X.T @ (y - y.mean())), return_counts=True)[1].tolist() == [10] * 3


@pytest.mark.parametrize("layout", [np.array, sparse.csc_matrix])
def test_standardising_leaves_no_noise_in_constant_columns(layout):
    columns = np.array([[0.1] * 7, [0.0] * 7, 1e8 + np.arange(7), [0, 0, 5, 0, 0, 1, 0]]).T
    X = solver_layout(layout(columns))
    assert_allclose(column_deviations(X), [0, 0, 2, columns[:, 3].std()])
    assert_allclose(column_deviations(standardize_in_place(X)), [0, 0, 1, 1])
