from itertools import combinations, product

import numpy as np
import pytest
from scipy import sparse

from benchmark_lasso import theory
from benchmark_lasso.theory.diagnostics import describe_design

LAYOUTS = [np.asarray, sparse.csc_array, sparse.csr_matrix]


def table(seed=0, shape=(30, 9)):
    rng = np.random.default_rng(seed)
    return rng.standard_normal(shape) * (rng.random(shape) < 0.6) * rng.uniform(1, 3, shape[1])


@pytest.mark.parametrize(("coef", "value"), [((2, 3, 0), 4 / 3), ((-2, 3, 0), 0), ((0, 0, 0), 0)])
def test_irrepresentable_value_of_zhao_and_yus_example(coef, value):
    X = np.array([[1, 0, 2 / 3], [0, 1, 2 / 3], [0, 0, 1 / 3]])
    assert theory.irrepresentable_value(X, coef, center=False) == pytest.approx(value, abs=1e-12)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("shift", [0, 1e8])
def test_centred_conditions_match_their_definitions(layout, shift):
    X = table()
    coef = np.array([1.0, -2, 0, 0, 3, 0, 0, 0, 0])
    gram, on = np.cov(X.T), coef != 0
    kappa = np.abs(gram[~on][:, on] @ np.linalg.solve(gram[on][:, on], np.sign(coef[on]))).max()
    largest = np.abs(np.corrcoef(X.T) - np.eye(9)).max()
    given = layout(X + shift * (np.arange(9) % 2))
    assert theory.irrepresentable_value(given, coef) == pytest.approx(kappa, rel=1e-6)
    assert theory.coherence(given) == pytest.approx(largest, rel=1e-6)


def test_column_means_do_not_hide_an_irrepresentable_design():
    Z = np.random.default_rng(0).standard_normal((5000, 3))
    Z[:, 2] = (2 * Z[:, 0] + 2 * Z[:, 1] + Z[:, 2]) / 3
    value = theory.irrepresentable_value(Z + np.array([5, 5, 0]), [2, 3, 0])
    assert value == pytest.approx(4 / 3, abs=0.02)


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(("k", "m"), [(1, 1), (2, 1), (2, 3), (3, 4)])
def test_isometry_constants_match_brute_force_in_any_units(layout, k, m):
    X = table(shape=(30, 7))
    R, given = np.corrcoef(X.T), layout(X * np.geomspace(1e-6, 1e6, 7) + np.arange(7) % 2)
    delta = max(np.linalg.norm(R[np.ix_(A, A)] - np.eye(k), 2) for A in combinations(range(7), k))
    theta = max(
        np.linalg.norm(R[np.ix_(A, B)], 2)
        for A in combinations(range(7), k)
        for B in combinations(set(range(7)) - set(A), m)
    )
    assert theory.restricted_isometry(given, k) == pytest.approx(delta, abs=1e-9)
    assert theory.restricted_orthogonality(given, k, m) == pytest.approx(theta)
    mu, rounding = theory.coherence(X), 1e-9
    assert delta - rounding <= theory.restricted_isometry_bound(given, k) <= (k - 1) * mu + rounding
    bound = theory.restricted_orthogonality_bound(given, k, m)
    assert theta - rounding <= bound <= np.sqrt(k * m) * mu + rounding


def test_a_dependent_support_has_no_irrepresentable_value():
    with pytest.raises(theory.HypothesisError, match="linearly dependent"):
        theory.irrepresentable_value(table()[:, [0, 0, 1]], [1, 1, 0])


@pytest.mark.parametrize(("seed", "layout"), list(enumerate(LAYOUTS)))
def test_etas_match_brute_force(seed, layout):
    X = table(seed)
    coef = np.array([0.1, 5, -0.3, 0.2, -4, 0, -0.25, 0.15, 0.05])
    small = np.where(np.abs(coef) < 1, coef, 0)
    brute = max(
        np.linalg.norm((X - X.mean(axis=0)) @ (small * keep)) for keep in product([0, 1], repeat=9)
    )
    assert theory.eta1(coef, 2) == pytest.approx(1.05)
    assert theory.eta2(layout(X), coef, 2) == pytest.approx(brute)
    bound = theory.eta2_bound(layout(X), coef, 2)
    assert brute * (1 - 1e-12) <= bound <= 1.05 * np.linalg.norm(X, axis=0).max()
    assert theory.eta2(layout(X), coef, 8) == theory.eta2_bound(layout(X), coef, 8) == 0


def test_eta2_bound_falls_back_on_the_triangle_inequality():
    assert theory.eta2_bound(np.ones((4, 6001)), np.ones(6001), 1, center=False) == pytest.approx(
        12000
    )


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("rank", [1, 2, 4, 9])
def test_riesz_bounds_nest_around_brute_force(layout, rank):
    X = table(shape=(400, 9))
    Z = X - X.mean(axis=0)
    values = [np.linalg.svdvals(Z[:, list(A)]) ** 2 / 400 for A in combinations(range(9), rank)]
    exact = theory.riesz_exact(layout(X), rank)
    assert (exact.lower, exact.upper) == pytest.approx((np.min(values), np.max(values)))
    certified = theory.riesz_from_correlations(layout(X), rank)
    sampled = theory.riesz_sampled(layout(X), rank, n_subsets=5)
    order = [certified.lower, exact.lower, sampled.lower]
    order += [sampled.upper, exact.upper, certified.upper]
    assert np.all(np.diff(order) > -1e-12)
    assert sampled.probability is None and "no certificate" in sampled.method


def test_two_columns_attain_the_correlation_bound():
    X = np.sqrt(2) * np.linalg.cholesky([[1, 1 / 3], [1 / 3, 1]]).T
    bounds = theory.riesz_from_correlations(X, 2, center=False)
    assert (bounds.lower, bounds.upper) == pytest.approx((2 / 3, 4 / 3))


def test_failed_riesz_hypotheses_are_named():
    with pytest.raises(theory.HypothesisError, match="not under 1"):
        theory.riesz_from_correlations(table(shape=(5, 9)), 8)
    with pytest.raises(theory.HypothesisError, match="Column 1 is empty"):
        theory.riesz_from_correlations(np.diag([1.0, 0, 1]), 2)
    with pytest.raises(theory.HypothesisError, match="needs more than"):
        theory.riesz_gaussian(50, 1000, 10)
    assert theory.riesz_exact(table(shape=(5, 9)), 6).lower == 0


def test_the_gaussian_bound_covers_gaussian_designs():
    bound = theory.riesz_gaussian(200, 10, 3, spectrum=(1, 4))
    for seed in range(20):
        X = np.random.default_rng(seed).standard_normal((200, 10)) * np.linspace(1, 2, 10)
        exact = theory.riesz_exact(X, 3)
        assert bound.lower < exact.lower < exact.upper < bound.upper


@pytest.mark.parametrize(("n_samples", "enough"), [(2200, False), (2600, True)])
def test_the_gaussian_bound_meets_the_rank_condition_near_2400_samples(n_samples, enough):
    bounds = [theory.riesz_gaussian(n_samples, 1000, rank) for rank in range(7, 80)]
    assert any(3 + 4 * b.upper / b.lower <= b.rank for b in bounds) == enough


def test_work_past_the_limits_is_refused():
    wide = sparse.eye_array(5, 60_000, format="csc")
    with pytest.raises(ValueError, match="too many subsets"):
        theory.riesz_exact(wide, 30_000)
    with pytest.raises(ValueError, match="Use restricted_orthogonality_bound"):
        theory.restricted_orthogonality(table(shape=(30, 40)), 3, 6)
    with pytest.raises(ValueError, match="limited to 50,000"):
        theory.coherence(wide)
    with pytest.raises(ValueError, match="eta2_bound"):
        theory.eta2(wide, np.ones(60_000), 3)


@pytest.mark.parametrize("shape", [(30, 9), (20, 2100), (2, 3), (1, 3), (5, 1)])
def test_the_same_table_gets_the_same_description(shape):
    X = np.column_stack([table(shape=shape), np.full(shape[0], 0.1), np.zeros(shape[0])])
    dense = describe_design(X)
    assert dense == describe_design(sparse.csr_array(X)) == describe_design(np.asfortranarray(X))
    assert dense["constant columns"] == str(np.count_nonzero(np.ptp(X, axis=0) == 0))
    assert dense.get("coherence", "").startswith("at least") == (shape[1] > 2000)


def test_description_of_known_correlations():
    basis = np.array([[1, 1, -1, -1], [1, -1, 1, -1]]).T
    lines = describe_design(basis @ [[1, 0.6], [0, 0.8]])
    assert lines["coherence"].startswith("0.600")
    assert lines["sparse Riesz, certified"].endswith("[0.4, 1.6]")
    assert "[0.4, 1.6] (no certificate)" in lines["sparse Riesz, sampled"]
    assert "perfectly" in describe_design(basis[:, [0, 1, 0]])["sparse Riesz, certified"]
