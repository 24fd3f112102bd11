import numpy as np
import pytest
from scipy import sparse

from benchmark_lasso.plugin import solver

ENTRANTS = {
    "lasso": ["native", "celer", "skglm", "sklearn", "lars", "fista"],
    "lasso_path": ["native", "celer", "skglm", "sklearn", "lars"],
    "elastic_net": ["native", "celer", "skglm", "sklearn", "fista"],
    "dantzig": ["native", "highs[form=generation]", "highs[form=whole]"],
    "sqrt_lasso": ["native", "chambolle_pock"],
    "constrained_lasso": ["native", "lars", "fista"],
    "ridge": [f"sklearn_ridge[method={name}]" for name in ("cholesky", "svd", "lsqr", "sparse_cg")],
}


def best(results):
    return results.groupby("solver_name").objective_suboptimality.min()


@pytest.mark.parametrize("criterion", ENTRANTS)
@pytest.mark.parametrize("layout", [np.asarray, sparse.csc_array])
def test_solvers_agree_on_the_optimum(workspace, criterion, layout):
    workspace.store(layout(workspace.X), workspace.y)
    results = workspace.run(*ENTRANTS[criterion], criterion=criterion, fit_intercept=[True, False])
    curves = results.groupby(["solver_name", "objective_name"]).objective_suboptimality.min()
    assert len(curves) == 2 * len(ENTRANTS[criterion])
    assert curves.max() < 1e-9, curves


@pytest.mark.parametrize("n_features", [12, 50])
@pytest.mark.parametrize("layout", [np.asarray, sparse.csc_array])
def test_both_highs_forms_agree_where_the_lasso_differs(workspace, layout, n_features):
    X = np.cumsum(workspace.X[:, :n_features], axis=1)
    workspace.store(layout(X), workspace.y)
    final = workspace.run("highs", criterion="dantzig", reg=0.002).groupby("solver_name").last()
    assert len(final) == 2
    assert final.objective_suboptimality.max() < 1e-9
    assert (final.objective_duality_gap < 1e-9 * final.objective_value).all()
    lasso = workspace.run("lars", criterion="constrained_lasso", reg=0.002).objective_l1_norm
    assert final.objective_l1_norm.max() < 0.999 * lasso.iloc[-1]


def test_the_first_order_dantzig_solver_converges(workspace):
    workspace.store(workspace.X[:, :10], workspace.y)
    assert best(workspace.run("chambolle_pock", criterion="dantzig")).item() < 1e-9


def test_skglm_solves_the_sqrt_lasso(workspace):
    assert best(workspace.run("skglm", criterion="sqrt_lasso", reg=0.5)).item() < 1e-9


@pytest.mark.parametrize("scale", [1e-12, 1e12])
def test_peers_are_not_handicapped_by_the_scale_of_y(workspace, scale):
    workspace.store(workspace.X, scale * workspace.y)
    results = workspace.run("lars", "sklearn", "highs", criterion=["lasso", "dantzig"])
    assert len(best(results)) == 4
    assert best(results).max() < 1e-9


@pytest.mark.parametrize("criterion", ["lasso", "lasso_path", "constrained_lasso"])
def test_lars_is_not_handicapped_by_the_scale_of_X(workspace, criterion):
    workspace.store(1e-8 * workspace.X, workspace.y)
    assert best(workspace.run("lars", criterion=criterion)).item() < 1e-9


def test_greedy_baselines_level_off_above_the_optimum(workspace):
    workspace.store(workspace.X * np.geomspace(1, 3, 50), workspace.y)
    for _, curve in workspace.run("omp", "matching_pursuit").groupby("solver_name"):
        first, last = curve.objective_suboptimality.iloc[[0, -1]]
        assert 1e-4 < last < first / 2
        assert len(curve) < 60


def test_omp_selects_on_normalised_columns(workspace):
    X = np.linalg.qr(workspace.X[:, :10])[0] * np.geomspace(1, 1e3, 10)
    workspace.store(X, X[:, 0] + 1e-4 * X[:, 9])
    results = workspace.run("omp", reg=1e-6, fit_intercept=False).set_index("stop_val")
    assert results.objective_value[1] == pytest.approx(0.5 * 0.1**2, rel=0.05)


def test_work_that_cannot_fit_is_skipped_with_the_reason(workspace, monkeypatch, capsys):
    monkeypatch.setattr(solver, "MAX_DENSIFIED_ENTRIES", 1000)
    workspace.store(sparse.csc_array(workspace.X), workspace.y)
    assert set(workspace.run("lars", "omp", "sklearn").solver_name) == {"sklearn"}
    assert capsys.readouterr().out.count("needs a dense X") == 2

    workspace.store(np.random.default_rng(0).standard_normal((30, 30_000)), workspace.y)
    results = workspace.run("highs", criterion="dantzig", reg=0.8)
    assert set(results.solver_name) == {"highs[form=generation]"}
    assert "the whole LP would have over" in capsys.readouterr().out


def test_a_constant_y_is_solved_or_skipped_but_never_fails(workspace, capsys):
    workspace.store(workspace.X, np.full(30, 0.1))
    solvers = ["native", "celer", "sklearn", "lars", "omp", "highs"]
    results = workspace.run(*solvers, criterion=["lasso", "dantzig"])
    assert results.objective_suboptimality.max() < 1e-9
    assert "Traceback" not in capsys.readouterr().err
