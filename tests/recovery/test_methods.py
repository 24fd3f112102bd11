import numpy as np
import pytest
from scipy import sparse
from skglm.penalties import SCAD, MCPenalty

from benchmark_lasso import Lasso
from benchmark_lasso.recovery.best_subset import ENVIRONMENT
from benchmark_lasso.recovery.concave import CrossValidatedConcave
from benchmark_lasso.recovery.methods import METHODS, fit_method

# skglm compiles for seconds in each process, so one test alone fits these.
COMPILED = ["mcp-cv", "scad-cv"]
PLAIN = [name for name in METHODS if name not in [*COMPILED, "abess"]]


def check_kept_columns_and_units(name, X, y):
    units = np.geomspace(1e-3, 1e3, 80)
    fit = fit_method(name, X, y, keep=[8, 9])
    moved = fit_method(name, sparse.csc_array(X * units), 1e-6 * y, keep=[8, 9])
    assert np.array_equal(np.sign(fit.coef[:3]), [1, -1, 1]) and fit.coef[8:10].all()
    assert np.array_equal(fit.coef != 0, moved.coef != 0)
    assert moved.coef * units * 1e6 == pytest.approx(fit.coef, abs=1e-3)
    residual = y - X @ fit.coef - fit.intercept
    assert np.abs([residual.mean(), *(residual @ X[:, 8:10] / 60)]).max() < 1e-4
    assert not fit_method(name, X, np.full(60, 2.0)).coef.any()


def check_a_huge_effect_hides_nothing(name, X, y):
    coef = fit_method(name, X[:, :12], y + 1e4 * X[:, 0]).coef
    assert coef[1:3] == pytest.approx([-2, 2.5], abs=0.7)


@pytest.mark.parametrize("name", PLAIN)
def test_a_huge_effect_hides_nothing(problem, name):
    check_a_huge_effect_hides_nothing(name, *problem)


@pytest.mark.parametrize("name", PLAIN)
def test_kept_columns_are_unpenalised_in_any_units_and_layout(problem, name):
    check_kept_columns_and_units(name, *problem)


def test_concave_penalties(problem):
    for name in COMPILED:
        check_kept_columns_and_units(name, *problem)
        check_a_huge_effect_hides_nothing(name, *problem)
    # On orthogonal columns each has a closed form, here at alpha = 1.
    X = np.sqrt(20) * np.linalg.qr(np.random.default_rng(0).standard_normal((20, 4)))[0]
    y = X @ [0.5, -1.5, 2.5, 5]
    cases = [(MCPenalty, 3.0, [0, -0.75, 2.25, 5]), (SCAD, 3.7, [0, -0.5, 3.05 / 1.7, 5])]
    for penalty, gamma, expected in cases:
        model = CrossValidatedConcave(penalty, gamma, fit_intercept=False)
        assert model._path(X, y, np.ones(1))[0][0] == pytest.approx(expected, abs=1e-4)


def test_abess_fits_once_it_is_installed(problem):
    if ENVIRONMENT.is_built:
        check_kept_columns_and_units("abess", *problem)
        check_a_huge_effect_hides_nothing("abess", *problem)
        assert np.flatnonzero(fit_method("abess", *problem).coef).tolist() == [0, 1, 2]
    else:
        with pytest.raises(ValueError, match="benchmark-lasso install abess"):
            fit_method("abess", *problem)


def test_partialling_out_equals_a_zero_penalty(problem):
    X, y = problem
    fit = fit_method("lasso-universal", X, y, keep=[9])
    weights = X.std(axis=0) * (np.arange(80) != 9)
    expected = Lasso(fit.model.alpha, weights=weights, tol=1e-10).fit(X, y)
    assert fit.coef == pytest.approx(expected.coef_, abs=1e-6)
    assert fit.intercept == pytest.approx(expected.intercept_)


@pytest.mark.filterwarnings("error")
def test_pursuit_ends_quietly_when_it_runs_out_of_columns(problem):
    fit = fit_method("omp-cv", problem[0][:, :6], problem[1], keep=[5])
    assert fit.coef[[0, 1, 2, 5]].all()


def test_columns_can_be_left_in_their_units(problem):
    fit = fit_method("lasso-1se", *problem, standardize=False)
    assert fit.coef == pytest.approx(Lasso(fit.model.alpha_, tol=1e-10).fit(*problem).coef_)


def test_iterating_finds_a_variable_that_is_uncorrelated_with_y():
    rng = np.random.default_rng(0)
    X = rng.standard_normal((150, 1000))
    X[:, 0] = 0.6 * X[:, 1] + 0.8 * X[:, 0]
    y = 5 * X[:, 1] - 3 * X[:, 0] + 0.5 * rng.standard_normal(150)
    assert fit_method("screened-lasso", X, y).coef[0] == 0
    assert fit_method("iterated-screening", X, y).coef[0] < -2


def test_refusals_name_their_cause(problem):
    wide, y = sparse.eye_array(6000, 10_000, format="csc"), np.arange(6000.0)
    with pytest.raises(ValueError, match="Choose from: lasso-cv"):
        fit_method("lasso", *problem)
    with pytest.raises(ValueError, match="omp-cv: needs a dense X"):
        fit_method("omp-cv", wide, y)
    with pytest.raises(ValueError, match="These do not: lasso-cv"):
        fit_method("sqrt-lasso", wide, y, keep=[0])
