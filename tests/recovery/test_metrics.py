import numpy as np
import pytest
from scipy import sparse

from benchmark_lasso.criteria import recovery
from benchmark_lasso.criteria.recovery import Recovery, Truth
from benchmark_lasso.data.truth import plant_truth


def test_every_metric_on_an_orthogonal_design():
    X = 2 * np.eye(8)[:, :6]
    truth = Truth(X, dict(coef=[3, -4, 2, 0.25, 0, 0], sigma=1.0), fit_intercept=False)
    assert truth.score(np.array([0, 0, 1.0, 0.25, 2, 0])) == pytest.approx(
        dict(
            support_size=3,
            false_discovery_proportion=1 / 3,
            power=2 / 4,
            sign_recovery=0,
            estimation_error=30**0.5,
            prediction_error=4 * 30 / 8,
            rho2=4 * 30 / 3.25,
            bias=10,
            zeta_0=2,
            zeta_1=7,
            zeta_2=5,
            zeta_inf=4,
        )
    )
    assert truth.score(np.array([1, -1, 1, 1, 0, 0.0]))["sign_recovery"] == 1
    assert truth.score(np.array([1, 1, 1, 1, 0, 0.0]))["sign_recovery"] == 0
    assert truth.score(truth.coef, intercept=3)["prediction_error"] == 9
    empty = truth.score(np.zeros(6))
    assert (empty["false_discovery_proportion"], empty["power"]) == (0, 0)


@pytest.mark.parametrize("fit_intercept", [False, True])
@pytest.mark.parametrize(
    ("layout", "limit"), [(np.array, 0), (sparse.csc_matrix, 0), (sparse.csc_matrix, 1e9)]
)
def test_bias_is_the_distance_to_the_selected_span(monkeypatch, layout, limit, fit_intercept):
    monkeypatch.setattr(recovery, "MAX_DENSIFIED_ENTRIES", limit)
    rng = np.random.default_rng(0)
    X, coef = rng.random((20, 12)), rng.standard_normal(12)
    X[:, 1], X[:, 2] = X[:, 0], 0
    span = np.column_stack([X[:, :6], np.full(20, float(fit_intercept))])
    expected = np.linalg.norm(X @ coef - span @ np.linalg.pinv(span) @ X @ coef)
    truth = Truth(layout(X), dict(coef=coef, sigma=1), fit_intercept)
    assert truth.score(1.0 * (np.arange(12) < 6))["bias"] == pytest.approx(expected)


@pytest.mark.parametrize("signal", ["sparse", "decaying"])
@pytest.mark.parametrize("count", [0, 1, 7, 29])
def test_the_variables_to_find_are_the_planted_ones(signal, count):
    rng = np.random.default_rng(count)
    X = rng.standard_normal((40, 30)) * np.geomspace(1e-3, 1e3, 30)
    X[:, 4] = 1
    truth = plant_truth(X, count, signal, 3.0, rng)["truth"]
    planted = np.abs(truth["coef"]) * X.std(axis=0) >= 1
    for fit_intercept in (False, True):
        assert np.array_equal(Truth(X, truth, fit_intercept).large, planted)
    assert Truth(X, truth | dict(n_large=3), True).large.sum() == 3


def test_without_a_truth_the_score_uses_only_rows_that_solvers_never_get():
    X, y = np.arange(40.0)[:, None], np.arange(40.0) ** 2
    judge = Recovery(X, y, 0.1, True)
    given = judge.parameters()
    hidden = np.setdiff1d(X, given["X"])
    assert len(hidden) == 10 and np.array_equal(given["y"], given["X"][:, 0] ** 2)
    error = np.mean((hidden**2 - 2 * hidden - 1) ** 2)
    assert judge.score([2, 1]) == pytest.approx(dict(held_out_error=error, support_size=1))


@pytest.mark.parametrize(
    ("truth", "cause"), [(dict(coef=[1], sigma=1), "coef"), (dict(coef=[1, 0]), "sigma")]
)
def test_a_malformed_truth_is_named(truth, cause):
    with pytest.raises(ValueError, match=cause):
        Truth(np.eye(2), truth, True)
