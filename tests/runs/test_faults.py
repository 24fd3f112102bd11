"""Solvers that misbehave cost only their own curves."""

from contextlib import closing
from dataclasses import replace

import pytest

from benchmark_lasso.runs.curve import Task, time_curve
from benchmark_lasso.runs.plugins import find, load
from benchmark_lasso.runs.worker import Worker

# A C call that keeps the GIL and ignores the alarm, as a stuck compiled loop does.
STUCK = """
import signal
signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGALRM])
if n_iter > 2:
    ctypes.PyDLL(None).sleep(1000)
"""


# One plugin holds them all, since each file costs a worker.
FAULTS = {
    "raises": "open(pathlib.Path(__file__).with_name('missing.txt'))",
    "garbles": "raise OSError(os.fsdecode(bytes([99, 233])))",
    "nan": "self.lmbd = np.nan",
    "short": "self.X = self.X[:, :3]",
    "sleeps": "time.sleep(1000)",
    "hangs": STUCK,
    "segfaults": "ctypes.string_at(0)",
    "sound": "pass",
}


def test_each_fault_is_named_and_the_other_curves_are_whole(desk):
    members = f"""
    parameters = dict(fault={list(FAULTS)})
    def __repr__(self): return self.fault
    """
    solvers = [
        desk.solver("faulty", f"exec({FAULTS}[self.fault])", [('"faulty"', f'"faulty"{members}')]),
        desk.solver("lacks", edits=[("import numpy", "import no_such_library\nimport numpy")]),
    ]
    suite = desk.suite(objective=["Sparse regression[criterion=lasso,reg=0.5]"])
    before = set(desk.path.rglob("*"))
    code, output = desk.run("--suite", suite, "--timeout", 1, *(f"--solver={s}" for s in solvers))

    assert code == 1
    status = desk.status().set_index("solver")
    assert status.status.to_dict() == {
        "fista[max_iter=10000]": "converged",
        "raises": "failed",
        "garbles": "failed",
        "segfaults": "crashed",
        "hangs": "timed out",
        "sleeps": "timed out",
        "nan": "failed",
        "short": "failed",
        "lacks": "not installed",
        "sound": "converged",
    }
    assert "FileNotFoundError" in status.detail["raises"]
    assert "'missing.txt'" in status.detail["raises"]
    assert "Segmentation fault" in status.detail["segfaults"]
    assert "NaN" in status.detail["nan"]
    assert "shape" in status.detail["short"]
    assert "no_such_library" in status.detail["lacks"]
    for name, ending in status.status[status.status != "converged"].items():
        assert f"{name}: {ending}" in output

    curves = desk.results().groupby(["solver_name", "idx_rep"])
    best = curves.objective_suboptimality.min()
    assert list(best.index.levels[0]) == ["fista[max_iter=10000]", "hangs", "sound"]
    assert (best.drop("hangs") < 1e-9).tolist() == [True] * 4
    assert curves.stop_val.max()["hangs"].tolist() == [2, 2]  # all that came before the hang

    stored = desk.metadata()
    assert (stored["format_version"], stored["workers"]) == (2, 1)
    assert "--solver faulty.py" in stored["command"]
    assert "segfaults" in (desk.out / "index.html").read_text()
    assert str(desk.out / "index.html") in output
    desk.assert_nothing_private()
    assert all(path.is_relative_to(desk.out) for path in set(desk.path.rglob("*")) - before)
    assert desk.processes() == []


def test_a_broken_dataset_or_import_leaves_a_status_and_no_results(desk):
    dataset = desk.write(
        "broken.py",
        """
        from benchopt import BaseDataset
        class Dataset(BaseDataset):
            name = "broken"
            def get_data(self):
                raise OSError("the download failed")
        """,
    )
    dies = desk.solver("dies", edits=[("import numpy", "ctypes.string_at(0)\nimport numpy")])
    suite = desk.suite(dataset=[str(dataset), "bundled[design=diabetes]"], solver=[dies])
    code, output = desk.run("--suite", suite)

    assert code == 1
    assert "The dataset broken: failed on 2 of 4 problems (OSError: the download failed)" in output
    status = desk.status()
    assert status.status.tolist() == ["failed", "failed", "crashed", "crashed"]
    assert "the download failed" in status.detail[0]
    assert "on import" in status.detail[2]
    assert not (desk.out / "results.parquet").exists()


def test_set_up_has_its_own_limit(desk):
    slow = "\n    def warm_up(self): time.sleep(0.3)\n"
    last = "if there is one\n"
    selectors = {
        "Dataset": "bundled[design=diabetes]",
        "Objective": "*[criterion=lasso,reg=0.9]",
        "Solver": desk.solver("compiles", edits=[(last, last + slow)]),
    }
    with closing(Worker()) as worker:
        plugins = [load(*find(*selector), worker)[0] for selector in selectors.items()]
        patient, _ = time_curve(Task(*plugins, 0, 0, 100, timeout=0.25, setup_limit=60), worker, {})
        hasty, _ = time_curve(Task(*plugins, 0, 0, 100, timeout=60, setup_limit=0.1), worker, {})
    assert patient.status == "converged"
    assert (hasty.status, hasty.points, hasty.hung_in_setup) == ("timed out", [], True)


def test_a_new_worker_takes_over_the_reference_bound():
    selectors = {
        "Dataset": "bundled[design=diabetes]",
        "Objective": "*[criterion=lasso,reg=0.9]",
        "Solver": "fista",
    }
    with closing(Worker()) as worker:
        plugins = [load(*find(*selector), worker)[0] for selector in selectors.items()]
        task, certificates = Task(*plugins, 0, 0, max_runs=50, timeout=60), {}
        assert time_curve(task, worker, certificates)[0].status == "converged"
        worker.stop()
        # Half the true bound shows in the scores only if it is not worked out again.
        halved = {key: replace(proof, lower=proof.lower / 2) for key, proof in certificates.items()}
        outcome, _ = time_curve(task, worker, halved)
    assert outcome.points[-1]["objective_suboptimality"] == pytest.approx(1)
