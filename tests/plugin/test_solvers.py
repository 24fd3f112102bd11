"""The shipped solvers reach the certified optimum, and no plugin handicaps its library."""

import os
import subprocess
import sys
from functools import cache
from itertools import product
from pathlib import Path
from runpy import run_path
from types import SimpleNamespace

import numpy as np
import pytest
from scipy import sparse
lazy import numba

from benchmark_lasso.baselines.continuation import penalties
from benchmark_lasso.criteria import CRITERIA
from benchmark_lasso.plugin import solver
from benchmark_lasso.plugin.contestant import Contestant, Entrant, Skipped, Supervisor
from benchmark_lasso.plugin.environment import NotBuilt
from benchmark_lasso.plugin.fingerprint import data_hash
from benchmark_lasso.plugin.lending import lend, statement
from benchmark_lasso.plugin.peers import GlmnetSolver
from benchmark_lasso.plugin.reference import certify

SOLVERS = Path(__file__).parents[2] / "solvers"
WITH_ENVIRONMENTS = "adelie blitz cyanure glmnet glmnet_r glum pycasso pyprimal spams".split()  # noqa: SIM905
LAYOUTS = [np.asfortranarray, sparse.csc_matrix]
THOROUGH = {"tolerance": 1e-14, "iteration": 1000, "callback": 1000, "run_once": 1}


def design(n_samples=30, n_features=50):
    rng = np.random.default_rng(0)
    X = rng.standard_normal((n_samples, n_features)) + rng.standard_normal((n_samples, 1)) + 1
    return np.asfortranarray(X), X[:, :4].sum(axis=1) + rng.standard_normal(n_samples) + 10


@cache
def plugin(name):
    try:
        return run_path(str(SOLVERS / f"{name}.py"))["Solver"]
    except NotBuilt:
        pytest.skip(f"{name} is not installed")


def forms(name):
    parameters = plugin(name).parameters
    return [dict(zip(parameters, values, strict=True)) for values in product(*parameters.values())]


def scores(name, X, y, criterion="lasso", reg=0.1, fit_intercept=True, stop_val=None, **form):
    """Of one call, with no curve drawn."""
    judge = CRITERIA[criterion](X, y, reg, fit_intercept, None)
    certify(judge, data_hash(X, y))
    strategy, form = plugin(name).sampling_strategy, forms(name)[0] | form
    entrant = Entrant(name, lambda: plugin(name).get_instance(**form), strategy, None, Supervisor())
    contestant = Contestant(entrant, lend(statement(judge, criterion)))
    return judge.score(**contestant.call(stop_val or THOROUGH[strategy])[0])


def assert_solves_all_that_it_enters(name, accuracy, shapes=((16, 20), (30, 8)), stop_val=None):
    entered = set()
    for form, criterion, shape, layout, fit_intercept in product(
        forms(name), plugin(name).criteria, shapes, LAYOUTS, [True, False]
    ):
        X, y = design(*shape)
        try:
            found = scores(name, layout(X), y, criterion, 0.3, fit_intercept, stop_val, **form)
        except Skipped:
            continue
        assert found["suboptimality"] < accuracy, (form, criterion, shape, layout, fit_intercept)
        entered.add(criterion)
    assert entered == set(plugin(name).criteria)


@pytest.mark.parametrize(
    "name",
    ["native", "celer", "sklearn", "lars", "fista", "highs", "sklearn_ridge"],
)
def test_a_solver_reaches_the_optimum(name):
    assert_solves_all_that_it_enters(name, 1e-9)


def test_the_primal_dual_method_reaches_the_optimum_of_a_tall_problem():
    assert_solves_all_that_it_enters("chambolle_pock", 1e-9, shapes=[(30, 8)], stop_val=4000)


def test_skglm_reaches_the_optimum():
    # Compiling it for each penalty and layout takes a minute, and would test only numba.
    subprocess.run(
        [sys.executable, __file__], env=os.environ | {"NUMBA_DISABLE_JIT": "1"}, check=True
    )


@pytest.mark.parametrize("name", WITH_ENVIRONMENTS)
def test_an_installed_rival_reaches_the_optimum(name):
    assert_solves_all_that_it_enters(name, 1e-6)


def test_the_hosts_entry_is_sampled_like_its_rivals():
    rules = {
        repr(plugin(name).stopping_criterion.kwargs) for name in ("native", "celer", "sklearn")
    }
    assert len(rules) == 1
    assert not hasattr(plugin("native"), "get_next")


@pytest.mark.parametrize("n_features", [12, 50])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_both_highs_forms_agree_where_the_lasso_differs(layout, n_features):
    X, y = design()
    X = layout(np.cumsum(X[:, :n_features], axis=1))
    lasso = scores("lars", X, y, "constrained_lasso", 0.002)
    for form in forms("highs"):
        found = scores("highs", X, y, "dantzig", 0.002, **form)
        assert found["suboptimality"] < 1e-9
        assert found["duality_gap"] < 1e-9 * found["value"]
        assert found["l1_norm"] < 0.999 * lasso["l1_norm"]


@pytest.mark.parametrize("scale", [1e-12, 1e12])
@pytest.mark.parametrize("name", ["lars", "sklearn", "celer", "highs", *WITH_ENVIRONMENTS])
def test_peers_are_not_handicapped_by_the_scale_of_y(name, scale):
    X, y = design()
    assert scores(name, X, scale * y, plugin(name).criteria[0])["suboptimality"] < 1e-8


@pytest.mark.parametrize("name", ["lars", "spams"])
def test_homotopies_are_not_handicapped_by_the_scale_of_X(name):
    X, y = design()
    for criterion in plugin(name).criteria:
        assert scores(name, 1e-8 * X, y, criterion)["suboptimality"] < 1e-9


@pytest.mark.parametrize("name", ["native", "celer", "sklearn", "spams", "glmnet", "adelie"])
def test_an_elastic_net_can_have_more_non_zeros_than_rows(name):
    found = scores(name, *design(10, 200), "elastic_net", 0.005)
    assert found["suboptimality"] < 1e-6
    assert found["support_size"] > 10


@pytest.mark.parametrize(("reg", "needs_gram"), [(0.5, False), (0.001, True)])
def test_sklearn_makes_a_large_gram_matrix_only_for_a_hard_fit(monkeypatch, reg, needs_gram):
    X, y = design(400, 330)
    X -= X.mean(axis=1, keepdims=True)
    made, centred = [], plugin("sklearn").path.__globals__["Centred"]
    gram = centred.gram
    monkeypatch.setattr(centred, "gram", lambda data: made.append(1) or gram(data))
    assert scores("sklearn", X, y, reg=reg, stop_val=1e-7)["suboptimality"] < 1e-6
    assert bool(made) == needs_gram


def test_greedy_baselines_level_off_above_the_optimum(workspace):
    workspace.store(workspace.X * np.geomspace(1, 3, 50), workspace.y)
    for _, curve in workspace.run("omp", "matching_pursuit").groupby("solver_name"):
        first, last = curve.objective_suboptimality.iloc[[0, -1]]
        assert 1e-4 < last < first / 2
        assert len(curve) < 60


def test_omp_selects_on_normalised_columns():
    X = np.asfortranarray(np.linalg.qr(design()[0][:, :10])[0] * np.geomspace(1, 1e3, 10))
    found = scores("omp", X, X[:, 0] + 1e-4 * X[:, 9], reg=1e-6, fit_intercept=False, stop_val=1)
    assert found["value"] == pytest.approx(0.5 * 0.1**2, rel=0.05)


def test_work_that_cannot_fit_is_skipped_with_the_reason(monkeypatch):
    monkeypatch.setattr(solver, "MAX_DENSIFIED_ENTRIES", 1000)
    X, y = design()
    for name in ("lars", "omp"):
        with pytest.raises(Skipped, match="needs a dense X"):
            scores(name, sparse.csc_matrix(X), y)
    assert scores("sklearn", sparse.csc_matrix(X), y)["suboptimality"] < 1e-9

    X, y = design(30, 30_000)
    with pytest.raises(Skipped, match="the whole LP would have over"):
        scores("highs", X, y, "dantzig", 0.8, form="whole")
    assert scores("highs", X, y, "dantzig", 0.8, form="generation")["suboptimality"] < 1e-9


@pytest.mark.parametrize(
    "name", ["native", "celer", "sklearn", "lars", "omp", "highs", *WITH_ENVIRONMENTS]
)
def test_a_constant_y_is_solved_or_skipped_but_never_fails(name):
    try:
        found = scores(name, design()[0], np.full(30, 0.1), plugin(name).criteria[0])
    except Skipped as reason:
        assert "constant y" in str(reason) or "positive penalty" in str(reason)
    else:
        assert found["suboptimality"] < 1e-9


@pytest.mark.parametrize("layout", LAYOUTS)
def test_glmnet_skips_a_constant_column_that_no_intercept_stands_in_for(layout):
    def reason(constant, fit_intercept, start="cold"):
        X, y = design()
        X[:, 7] = constant
        problem = dict(X=layout(X), y=y, fit_intercept=fit_intercept)
        return GlmnetSolver.get_instance(start=start).skip(**problem)[1]

    assert "drops constant columns" in reason(2.0, fit_intercept=False)
    assert reason(2.0, fit_intercept=True) is reason(0.0, fit_intercept=False) is None
    with pytest.raises(ValueError, match="start must be 'cold' or 'path', got 'warm'"):
        reason(2.0, True, start="warm")


@pytest.mark.parametrize(("reg", "n_steps"), [(2.0, 1), (0.9, 1), (0.1, 5), (0.001, 13)])
def test_a_short_path_descends_to_the_penalty(reg, n_steps):
    X, y = design()
    largest = np.abs(X.T @ (y - y.mean())).max()
    problem = dict(X=X, y=y, fit_intercept=True, l1_ratio=1.0, lmbds=np.array([reg * largest]))
    steps = penalties(SimpleNamespace(start="path", **problem))
    assert len(steps) == n_steps
    assert steps[-1] == reg * largest
    assert np.all(np.diff(steps) < 0)
    assert list(penalties(SimpleNamespace(start="cold", **problem))) == [reg * largest]


if __name__ == "__main__":
    numba.types.bool_ = np.bool_  # skglm uses it as a dtype, which only compiled code may
    assert_solves_all_that_it_enters("skglm", 1e-9)
