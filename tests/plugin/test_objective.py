import json
import os
import platform

import numpy as np
import pytest
import threadpoolctl
from scipy import sparse

from benchmark_lasso.plugin import reference


def test_the_lasso_has_the_public_contract_and_the_others_add_keys(workspace):
    keys = {}
    for criterion in ("lasso", "dantzig"):
        objective = workspace.objective(criterion=criterion)
        objective.set_data(workspace.X, workspace.y, dict(coef=np.ones(50), sigma=1.0))
        keys[criterion] = set(objective.get_objective())
    assert keys["lasso"] == {"X", "y", "lmbd", "fit_intercept"}
    assert keys["dantzig"] == keys["lasso"] | {"criterion"}


@pytest.mark.parametrize(
    ("settings", "X", "y", "message"),
    [
        ({}, [[np.nan, 1]], [1], "X contains NaN"),
        ({}, sparse.csr_array([[np.inf, 1]]), [1], "X contains inf"),
        ({}, [[1, 2]], [np.nan], "y contains NaN"),
        ({}, [[1, 2]], [-np.inf], "y contains inf"),
        ({}, [[1, 2]], [1, 2], r"y has shape \(2,\), but X has 1 rows"),
        ({}, [1, 2], [1, 2], "X must be a matrix"),
        ({}, [[1j, 2]], [1], "X must be real"),
        ({"criterion": "laso"}, [[1]], [1], "Unknown criterion 'laso'.*lasso, dantzig"),
        ({"reg": -0.1}, [[1]], [1], "reg must be .* not negative, got -0.1"),
        ({"reg": np.nan}, [[1]], [1], "reg must be a finite number"),
        ({"reg": "big"}, [[1]], [1], "reg must be a finite number"),
        ({"fit_intercept": "no"}, [[1]], [1], "fit_intercept must be True or False"),
    ],
)
def test_bad_input_names_its_cause(workspace, settings, X, y, message):
    with pytest.raises(ValueError, match=message):
        workspace.objective(**settings).set_data(X, y)


@pytest.mark.parametrize("criterion", ["dantzig", "lasso_path", "constrained_lasso"])
def test_criteria_with_no_meaning_at_zero_reg_skip_it(workspace, criterion):
    skip, reason = workspace.objective(criterion=criterion, reg=0).skip(workspace.X, workspace.y)
    assert skip
    assert "reg" in reason


def test_plain_plugins_of_every_strategy_converge_in_one_run(workspace, plain_plugin):
    results = workspace.run(
        plain_plugin("steps"),
        plain_plugin("tolerant", "tolerance", steps="int(-300 * np.log10(stop_val))"),
        plain_plugin("calling", "callback", steps="iter(stop_val, False)"),
        plain_plugin("once", "run_once", steps="5000"),
        reg=0.3,
    )
    curves = results.groupby("solver_name").objective_suboptimality
    assert len(curves) == 4
    for _, curve in curves:
        assert curve.iloc[-1] < 1e-9
        assert (curve.iloc[:-1] >= 1e-9).all()


def test_a_plain_plugin_skips_a_criterion_that_it_does_not_know(workspace, plain_plugin, capsys):
    results = workspace.run(plain_plugin("steps"), "highs[form=whole]", criterion="dantzig")
    assert set(results.solver_name) == {"highs[form=whole]"}
    assert "solves only the lasso" in capsys.readouterr().out


def test_a_plateau_does_not_end_a_curve_but_a_stall_does(workspace, plain_plugin):
    results = workspace.run(
        plain_plugin("late", steps="stop_val * (stop_val > 100)"),
        plain_plugin("stuck", steps="min(stop_val, 3)"),
        reg=0.3,
    ).groupby("solver_name")
    assert results.objective_suboptimality.min()["late"] < 1e-9
    assert 300 <= results.stop_val.max()["stuck"] < 400


def test_a_solver_cannot_change_the_data_for_the_next(workspace, plain_plugin):
    vandal = plain_plugin("a_vandal", setup="X[:] = X[::-1] ** 2; y[:] = 0")
    results = workspace.run(vandal, plain_plugin("b_honest"), reg=0.3, repetitions=2)
    best = results.groupby(["solver_name", "idx_rep"]).objective_suboptimality.min()
    assert (best["b_honest"] < 1e-9).all()
    assert (best["a_vandal"] > 0.1).all()


@pytest.mark.parametrize("layout", [np.ascontiguousarray, sparse.coo_array])
def test_solvers_get_a_restored_copy_in_the_peers_layout(workspace, layout):
    objective = workspace.objective()
    objective.set_data(layout(workspace.X), workspace.y)
    objective.get_objective()["X"] *= 0
    X = objective.get_objective()["X"]
    assert X.format == "csc" if sparse.issparse(X) else X.flags.f_contiguous
    np.testing.assert_array_equal(X @ np.eye(50), workspace.X)


def test_threads_are_pinned_and_provenance_is_recorded(workspace, plain_plugin):
    pools = "{pool['num_threads'] for pool in threadpoolctl.threadpool_info()}"
    probe = plain_plugin("probe", top="import threadpoolctl", setup=f"assert {pools} == {{1}}")
    with threadpoolctl.threadpool_limits(2):
        (text,) = set(workspace.run(probe, max_runs=2).objective_provenance)
    record = json.loads(text)
    assert (record["format_version"], record["threads"]) == (2, 1)
    assert (record["n_samples"], record["n_features"]) == (30, 50)
    assert record["packages"]["numpy"] == np.__version__
    assert all(
        record[key] for key in ("blas", "cpu", "cores", "memory", "system", "machine", "data_hash")
    )
    assert platform.node() not in record.values()
    assert os.getcwd() not in text


def test_the_reference_is_solved_once_and_survives_a_wrong_native_solver(workspace, monkeypatch):
    calls = []

    def wrong(oracle, lmbds):
        calls.append(lmbds)
        return np.eye(1, oracle.data[0].shape[1])

    monkeypatch.setattr(reference.NativeOracle, "lasso", wrong)
    results = workspace.run("lars", "omp", reg=0.123, repetitions=2)
    assert sum(lmbds[0] == calls[0][0] for lmbds in calls) == 1
    assert results.objective_reference_gap.max() < 1e-11
    assert results.objective_suboptimality.min() < 1e-11


def test_resampled_data_is_fresh_for_each_repetition_and_shared_by_solvers(workspace):
    dataset = "simulated[n_samples=20,n_features=30,resample=True]"
    results = workspace.run("lars", "sklearn", dataset=dataset, repetitions=2)
    assert list(results.groupby("idx_rep").objective_provenance.nunique()) == [1, 1]
    assert results.objective_provenance.nunique() == 2
    assert results.groupby(["solver_name", "idx_rep"]).objective_suboptimality.min().max() < 1e-9


def test_held_out_rows_are_fresh_for_each_repetition(workspace):
    results = workspace.run("lasso-cv", criterion="recovery", repetitions=2)
    assert results.objective_held_out_error.nunique() == 2
