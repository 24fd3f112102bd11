import gc
from pathlib import Path
from types import FunctionType, ModuleType

import numpy as np
import pandas as pd
import pytest
import yaml
from benchopt.benchmark import Benchmark
from benchopt.runner import run_benchmark
from scipy import sparse

from benchmark_lasso.criteria.recovery import KNOWN_SIGMA, NoiseLevel
from benchmark_lasso.recovery.methods import METHODS
from benchmark_lasso.runs.suites import shipped_suites

ROOT = Path(__file__).parents[2]
# test_methods.py fits the others, which need compiling or an environment of their own.
ENTERED = [name for name in METHODS if name not in ("mcp-cv", "scad-cv", "abess")]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("recovery")
    for name in ("objective.py", "solvers", "datasets"):
        (folder / name).symlink_to(ROOT / name)
    return folder


def pose(folder, X, y, truth=None, **settings):
    settings = dict(criterion="recovery") | settings
    objective = Benchmark(folder).get_benchmark_objective().get_instance(**settings)
    objective.set_data(X, y, truth)
    return objective


def methods(folder):
    for plugin, parameters in Benchmark(folder).check_solver_patterns(ENTERED):
        ((key, values),) = (parameters or plugin.parameters).items() or [(None, [None])]
        yield from (plugin.get_instance(**({key: value} if key else {})) for value in values)


def test_the_suite_enters_every_method():
    entries = yaml.safe_load(shipped_suites()["recovery"].read_text())["solver"]
    assert {name if isinstance(name, str) else next(iter(name)) for name in entries} == {*METHODS}


def reachable_arrays(root):
    seen, queue = {}, [root]
    while queue:
        item = queue.pop()
        if id(item) not in seen and not isinstance(item, type | ModuleType | FunctionType):
            seen[id(item)] = item
            queue += [item.base] if isinstance(item, np.ndarray) else gc.get_referents(item)
    return [item for item in seen.values() if isinstance(item, np.ndarray)]


@pytest.mark.parametrize("criterion", ["recovery", "lasso"])
def test_nothing_that_a_solver_is_given_leads_to_the_true_coefficients(folder, problem, criterion):
    truth = dict(coef=np.arange(80.0), sigma=0.5)
    objective = pose(folder, *problem, truth, criterion=criterion)
    given = objective.get_objective()
    assert any(array is truth["coef"] for array in reachable_arrays(objective))
    assert {array.shape for array in reachable_arrays(given)} == {(60, 80), (60,)}
    assert 0.5 not in [value for value in given.values() if np.isscalar(value)]


def test_the_noise_level_is_only_for_a_method_labelled_so():
    assert NoiseLevel(0.5).reveal_to("mine[noise=known sigma]") == 0.5
    with pytest.raises(ValueError, match="its name must say 'known sigma'"):
        NoiseLevel(0.5).reveal_to("mine")


def fit(solver, objective):
    skipped, _ = solver._set_objective(objective)
    if not skipped:
        solver.run(1)
        return solver.get_result()["beta"][:80]


@pytest.mark.parametrize("fit_intercept", [True, False])
def test_methods_ignore_the_truth_and_all_units(folder, problem, fit_intercept):
    X, y = problem[0], problem[1] - 4
    units = np.geomspace(1e-3, 1e3, 80)
    posed = [
        (X, y, dict(coef=np.ones(80), sigma=0.5)),
        (sparse.csc_array(X * units), 1e-9 * y, dict(coef=np.zeros(80), sigma=0.5e-9)),
        (X, y, dict(coef=np.zeros(80), sigma=50.0)),
    ]
    plain, rescaled, misled = (pose(folder, *data, fit_intercept=fit_intercept) for data in posed)
    for solver in methods(folder):
        coef, other = fit(solver, plain), fit(solver, rescaled) * units * 1e9
        assert np.array_equal(np.sign(coef[:3]), [1, -1, 1]), solver
        assert np.array_equal(coef != 0, other != 0), solver
        assert other == pytest.approx(coef, abs=1e-4), solver
        assert np.array_equal(fit(solver, misled), coef) != (KNOWN_SIGMA in str(solver)), solver


def test_methods_skip_what_they_cannot_enter(folder, problem):
    optimisation, no_truth = pose(folder, *problem, criterion="lasso"), pose(folder, *problem)
    for solver in methods(folder):
        assert solver.skip(**optimisation.get_objective()) == (True, "does not solve lasso")
        assert solver.skip(**no_truth.get_objective())[0] == (KNOWN_SIGMA in str(solver))


def test_each_repetition_is_one_point_on_fresh_data_shared_by_the_methods(folder):
    results = run_benchmark(
        folder,
        solver_names=["lasso-cv", "gauss-dantzig[noise='known sigma']", "native"],
        dataset_names=["simulated[n_samples=80,n_features=30,n_nonzero=3,resample=True]"],
        objective_filters=["Sparse regression[criterion=recovery]"],
        n_repetitions=3,
        plot_result=False,
        no_cache=True,
    )
    table = pd.read_parquet(results)
    assert len(table) == 6 and (table.objective_power == 1).all()
    assert set(table.solver_name) == {"lasso-cv", "gauss-dantzig[noise=known sigma]"}
    # The provenance holds the hash of the data.
    assert table.objective_provenance.nunique() == 3
    assert (table.groupby("idx_rep").objective_provenance.nunique() == 1).all()
