"""Nothing is lost to an interruption, and nothing stale is reused."""

import os
import signal

import pandas as pd

from benchmark_lasso.runs.dispatch import new_workers
from benchmark_lasso.runs.folder import claim
from benchmark_lasso.runs.schedule import Schedule
from benchmark_lasso.runs.suites import read_suite

# Logs each curve, and sticks in compiled code on the second problem while `gate` exists.
GATED = """
if n_iter == 0 and os.environ.get("CURVE") != str(self.get_seed(True, use_repetition=True)):
    os.environ["CURVE"] = str(self.get_seed(True, use_repetition=True))
    with open("curves.log", "a") as log:
        print(self.lmbd, file=log)
first = pathlib.Path("curves.log").read_text().split()[0]
if abs(self.lmbd / float(first) - 1) > 0.1 and os.path.exists("gate"):
    pathlib.Path("stuck").touch()
    ctypes.PyDLL(None).sleep(1000)
"""


def start_and_get_stuck(desk, *arguments):
    (desk.path / "gate").touch()
    process = desk.start("run", *arguments, "--out", desk.out)
    desk.wait_for(lambda: (desk.path / "stuck").exists() or process.poll() is not None)
    return process


def test_the_same_command_resumes(desk):
    suite = desk.suite(timeout=500, solver=[desk.solver("gated", GATED)])
    for stop in (signal.SIGKILL, signal.SIGTERM, signal.SIGINT):
        process = start_and_get_stuck(desk, "--suite", suite)
        os.killpg(process.pid, stop)
        output, _ = process.communicate(timeout=120)
        desk.wait_for(lambda: not desk.processes())
        (desk.path / "stuck").unlink()
        if stop != signal.SIGKILL:
            assert process.returncode == 130
            assert "the same command resumes" in output
            assert desk.status().status.tolist() == ["converged", "skipped"]
    kept = desk.results()
    assert kept.groupby(["objective_name", "idx_rep"]).ngroups == 2

    (desk.path / "gate").unlink()
    code, output = desk.run("--suite", suite)
    assert code == 0, output
    assert "Reused 2 curves" in output
    assert desk.status().status.tolist() == ["converged"] * 2
    # Two curves before the interruptions, the three that they cut, and two after.
    assert len((desk.path / "curves.log").read_text().split()) == 7
    assert set(kept.time) < set(desk.results().time)
    (archive,) = (desk.out / "earlier").iterdir()
    pd.testing.assert_frame_equal(pd.read_parquet(archive / "results.parquet"), kept)
    assert (archive / "index.html").exists()


def test_a_killed_parallel_run_leaves_no_process(desk):
    config = desk.write("loky.yml", "backend: loky\nn_jobs: 2")
    solver = desk.solver("gated", GATED)
    process = start_and_get_stuck(
        desk, "--suite", desk.suite(timeout=500, solver=[solver]), "--parallel-config", config
    )
    assert len(desk.processes()) > 3
    process.kill()
    process.communicate(timeout=120)
    desk.wait_for(lambda: not desk.processes())


def test_changed_data_code_or_settings_are_timed_again(desk, monkeypatch):
    seed = desk.write("seed.txt", "0")
    dataset = desk.write(
        "seeded.py",
        f"""
        import numpy as np
        from benchopt import BaseDataset
        class Dataset(BaseDataset):
            name = "seeded"
            def get_data(self):
                table = np.random.default_rng(int(open({str(seed)!r}).read())).random((30, 4))
                return dict(X=table[:, 1:], y=table[:, 0])
        """,
    )
    desk.write("library.py", "VERSION = 1")
    solver = desk.solver("mine", edits=[("import numpy", "import library\nimport numpy")])

    def reused(publish=False, **changes):
        config = {"dataset": [str(dataset)], "solver": ["fista", solver], "n-repetitions": 1}
        with claim(desk.out) as folder, new_workers() as workers:
            race = Schedule(read_suite(desk.suite(**config | changes)), folder, workers)
            race.run(lambda *_: None)
            if publish:
                race.write_results("")
        assert race.fault(required=[]) is None
        return race.reused

    assert reused() == 0
    desk.write("library.py", "VERSION = 22")
    assert reused(publish=True) == 2  # fista's two
    assert reused() == 2  # a user's solver is timed again after each finished run
    seed.write_text("1")
    assert reused(solver=["fista"]) == 0
    assert reused(solver=["fista"], timeout=31) == 0
    monkeypatch.setenv("BENCHMARK_LASSO_THREADS", "2")
    assert reused(solver=["fista"]) == 0
