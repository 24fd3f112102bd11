"""Solvers in a second process: in a real environment of their own, and in C."""

import json
import os
import signal
from contextlib import closing
from pathlib import Path
from runpy import run_path

import numpy as np
import pytest
from click.testing import CliRunner
from scipy import sparse

from benchmark_lasso.cli.install import install
from benchmark_lasso.plugin.bridge import BridgedSolver
from benchmark_lasso.plugin.clock import HAS_PEAK
from benchmark_lasso.plugin.contestant import Contestant, Entrant, Supervisor
from benchmark_lasso.plugin.environment import HOME_VARIABLE, Environment
from benchmark_lasso.plugin.threads import pin_threads
from benchmark_lasso.runs.check import Verdict, check_solver
from benchmark_lasso.runs.worker import Worker

EXAMPLE = Path(__file__).parents[2] / "examples" / "my_c_solver.py"
ONE_PROBLEM = {"objective": ["*[criterion=lasso,reg=0.5]"], "n-repetitions": 1}

PLUGIN = """
from benchmark_lasso.plugin.bridge import BridgedSolver
from benchmark_lasso.plugin.environment import Environment, python_with


class Solver(BridgedSolver):
    name = "{name}"
    program = "{program}"
    environment = {environment}
    parameters = {parameters}
    sampling_strategy = "{strategy}"
"""

OLD_PYTHON = """
import sys

import numpy as np

from benchmark_lasso.baselines.centring import Centred

assert sys.version_info[:2] == (3, 12) and np.__version__ == "1.26.4"


def solve(problem, _):
    print("solved 0 0 0")
    if problem.fault == "raises":
        raise KeyError("no luck")
    if problem.fault == "overwrites":
        problem.y -= 1
    data = Centred(problem.X, problem.y, problem.fit_intercept)
    w, step = np.zeros(problem.n_features), 1 / np.sum(data.norms() ** 2)
    for _ in range(1000):
        w += step * data.correlate(data.y - data.predict(w))
        w -= np.clip(w, -step * problem.lmbd, step * problem.lmbd)
    return data.with_intercept(w)
"""

FAULTY_C = """
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include "problem.h"

void solve(const Problem *problem, double stop_val, double *w, double *b) {
    const char *fault = getenv("fault");
    if (!strcmp(fault, "segfaults")) raise(SIGSEGV);
    if (!strcmp(fault, "exits")) exit(3);
    while (!strcmp(fault, "hangs") && problem->n_samples == 31) {}
}
"""

# For each penalty, lmbd * X'y, and the sum of y for an intercept.
ECHO_C = """
#include "problem.h"

void solve(const Problem *p, double stop_val, double *w, double *b) {
    for (size_t k = 0; k < p->n_lmbds; k++, w += p->n_features) {
        for (size_t i = 0; i < p->n_samples; i++) b[k] += stop_val * p->y[i];
        for (size_t j = 0; j < p->n_features; j++) {
            size_t first = p->indptr ? p->indptr[j] : j * p->n_samples;
            size_t end = p->indptr ? p->indptr[j + 1] : first + p->n_samples;
            for (size_t at = first; at < end; at++)
                w[j] += p->lmbds[k] * p->X[at] * p->y[p->indptr ? p->indices[at] : at - first];
        }
    }
}
"""

# Its answer is its process, its solves so far and its thread limits. It takes 40 MB on the way.
WITNESS_C = """
#include <stdlib.h>
#include <unistd.h>
#include "problem.h"

void solve(const Problem *p, double stop_val, double *w, double *b) {
    static int solves;
    volatile char *memory = malloc(40000000);
    for (int at = 0; at < 40000000; at += 1000) memory[at] = 1;
    free((void *)memory);
    w[0] = getpid(), w[1] = ++solves, w[2] = p->threads, w[3] = atoi(getenv("OMP_NUM_THREADS"));
}
"""


def plugin(desk, name, program, environment="Environment()", faults=("none",)):
    settings = dict(environment=environment, parameters={"fault": [*faults]}, strategy="run_once")
    return str(desk.write(f"{name}.py", PLUGIN.format(name=name, program=program, **settings)))


def by_solver(status):
    return {row.solver: (row.status, row.detail) for row in status.itertuples()}


def test_a_solver_is_installed_and_raced_in_its_own_environment(desk, monkeypatch):
    monkeypatch.setenv(HOME_VARIABLE, str(desk.path.parent / "environments"))
    desk.write("old_program.py", OLD_PYTHON)
    environment = 'python_with(python="3.12", numpy="1.26.4", scipy="1.17.1")'
    old = plugin(desk, "old", "old_program.py", environment, ["none", "raises", "overwrites"])
    with pytest.raises(ModuleNotFoundError, match=r"run `benchmark-lasso install old\.py`"):
        run_path(old)

    code, output = desk.call("install", old)
    assert code == 0, output

    datasets = [{"simulated": {"n_samples": 30, "n_features": 10, "density": [1.0, 0.5]}}]
    desk.run("--suite", desk.suite(solver=[old], dataset=datasets, **ONE_PROBLEM))
    status = desk.status()
    assert list(status[status.solver == "old[fault=none]"].status) == ["converged"] * 2
    status = by_solver(status)
    assert status["old[fault=raises]"][0] == status["old[fault=overwrites]"][0] == "failed"
    assert "KeyError: 'no luck'" in status["old[fault=raises]"][1]
    assert "overwrites y" in status["old[fault=overwrites]"][1]
    packages = json.loads(desk.results().objective_provenance.iloc[0])["solver_packages"]
    assert packages["numpy"] == "1.26.4"
    assert packages["python"].startswith("3.12.")
    desk.assert_nothing_private()


def test_install_goes_on_past_a_broken_plugin_and_names_the_cause(desk):
    desk.write("beside_the_plugin.py", "SETTINGS = {}")
    uses = desk.write("uses.py", f"import beside_the_plugin\n{EXAMPLE.read_text()}")
    desk.write("my_c_solver.c", ECHO_C)
    typo = desk.write("typo.py", f"1 / 0\n{EXAMPLE.read_text()}")
    result = CliRunner().invoke(install, [str(typo), str(uses)])
    assert result.exit_code == 1
    assert "typo: its plugin does not load: ZeroDivisionError" in result.output
    assert "uses: ready" in result.output


def test_the_c_example_passes_the_checks():
    with closing(Worker()) as worker:
        findings = list(check_solver(str(EXAMPLE), worker))
    verdicts = {finding.topic: finding.verdict for finding in findings}
    assert Verdict.FAIL not in verdicts.values(), findings
    assert verdicts["dense X with an intercept"] == Verdict.PASS


def test_a_program_that_dies_or_hangs_costs_only_its_own_curve(desk):
    desk.write("faulty.c", FAULTY_C)
    desk.write("broken.c", "this is not C")
    faulty = plugin(desk, "faulty", "faulty.c", faults=["segfaults", "exits", "hangs", "none"])
    dataset = [{"simulated": {"n_samples": 31, "n_features": 10}}]
    solvers = [faulty, plugin(desk, "broken", "broken.c")]
    desk.run("--suite", desk.suite(solver=solvers, dataset=dataset, timeout=1, **ONE_PROBLEM))
    status = by_solver(desk.status())
    assert "Segmentation fault" in status["faulty[fault=segfaults]"][1]
    assert "faulty.c exited with status 3" in status["faulty[fault=exits]"][1]
    assert status["faulty[fault=hangs]"][0] == "timed out"
    assert status["faulty[fault=none]"][0] == "stalled"
    assert status["broken[fault=none]"][0] == "failed"
    assert not desk.processes()


def test_problems_cross_intact_when_solvers_take_turns(tmp_path):
    (tmp_path / "echo.c").write_text(ECHO_C)

    class Echo(BridgedSolver):
        program = str(tmp_path / "echo.c")
        parameters = {"low, high": [(0, np.inf)]}

    rng, turns = np.random.default_rng(0), []
    for layout, shape in [(sparse.csc_matrix, (7, 4)), (np.asfortranarray, (3000, 11))]:
        X = layout(rng.standard_normal(shape) * (rng.random(shape) < 0.5))
        y, lmbds = rng.standard_normal(shape[0]), rng.random(3)
        solver = Echo.get_instance(low=0, high=np.inf)
        solver.set_objective("lasso_path", X=X, y=y, lmbds=lmbds, fit_intercept=True)
        turns.append((solver, np.c_[np.outer(lmbds, X.T @ y), np.full(3, 1e-13 * y.sum())]))
    for solver, expected in 2 * turns:
        solver.run(1e-13)
        np.testing.assert_allclose(solver.get_result()["beta"], expected, rtol=1e-10)
        assert solver.cost_elsewhere().wall > 0


@pytest.fixture
def witness(tmp_path):
    (tmp_path / "witness.c").write_text(WITNESS_C)

    class Witness(BridgedSolver):
        program = str(tmp_path / "witness.c")

    def call():
        pin_threads()
        entrant = Entrant("witness", Witness.get_instance, "tolerance", None, Supervisor())
        problem = dict(X=np.eye(4, order="F"), y=np.ones(4), lmbd=1.0, fit_intercept=False)
        result, cost = Contestant(entrant, problem).call(1e-3)
        return result["beta"].astype(int), cost

    return call


def test_a_program_that_was_ended_is_rehearsed_again_before_it_is_timed(witness):
    first = witness()[0][0]
    assert list(witness()[0][:2]) == [first, 2]
    os.kill(first, signal.SIGKILL)
    os.waitid(os.P_PID, first, os.WEXITED | os.WNOWAIT)
    (second, n_solves, *_), _ = witness()
    assert second != first
    assert n_solves > 1


def test_a_program_has_the_thread_limit_and_a_peak_memory_of_its_own(witness, monkeypatch):
    for threads in (2, 1):
        monkeypatch.setenv("BENCHMARK_LASSO_THREADS", str(threads))
        answer, cost = witness()
        assert list(answer[2:]) == [threads, threads]
        assert not HAS_PEAK or 35e6 < cost.peak_memory < 45e6


def test_an_edited_program_is_another_version(tmp_path):
    def version():
        class Solver(BridgedSolver):
            program = str(tmp_path / "echo.c")

        return json.dumps(Solver.solver_packages)

    versions = set()
    for name, text in [("echo.c", ECHO_C), ("echo.c", FAULTY_C), ("included.h", "int n;")]:
        (tmp_path / name).write_text(text)
        versions.add(version())
    assert len(versions) == 3


def test_a_failed_build_leaves_nothing_that_counts_as_installed(tmp_path, monkeypatch):
    monkeypatch.setenv(HOME_VARIABLE, str(tmp_path))
    environment = Environment(conda=["python=>=3"])
    with pytest.raises(OSError, match="conda-forge"):
        environment.build()
    assert not environment.is_built
