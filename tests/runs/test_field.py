"""Who is raced on what, and who is named when that goes wrong."""

import json
import os
import signal
from contextlib import closing

import pandas as pd
import pytest
from click.testing import CliRunner

from benchmark_lasso.cli import main
from benchmark_lasso.runs import worker as workers
from benchmark_lasso.runs.curve import hash_data
from benchmark_lasso.runs.plugins import find, load
from benchmark_lasso.runs.rivals import LEFT_OUT
from benchmark_lasso.runs.worker import CallError, Worker

ONE_PROBLEM = ["Sparse regression[criterion=lasso,reg=0.5]"]
DATASET = """
    import numpy as np
    from benchopt import BaseDataset
    from shapes import ROWS

    class Dataset(BaseDataset):
        name = "mine"
        parameters = {"columns": [3]}

        def get_data(self):
            table = np.random.default_rng(0).random((ROWS, self.columns + 1))
            return dict(X=table[:, 1:], y=table[:, 0])
"""


def test_a_suite_finds_its_plugins_and_they_find_their_neighbours(desk):
    desk.write("shapes.py", "ROWS = 17")
    desk.write("data.py", DATASET)
    skips = '(True, "no intercept") if fit_intercept else (False, None)'
    edits = [
        ('"mine"', '"mine"\n    parameters = {"step": [1]}'),
        ("import numpy", "import shapes\nimport numpy"),
        ('(True, "needs a dense X") if sparse.issparse(X) else (False, None)', skips),
    ]
    desk.solver("mine", edits=edits)
    suite = desk.suite(
        dataset=[{"data.py": {"columns": 4}}],
        objective=ONE_PROBLEM,
        solver=["fista", {"mine.py": {"step": 2}}],
    )
    desk.path = desk.path.parent  # the command starts in another folder than the suite's

    code, output = desk.run("--suite", suite, "--solver=fista", f"--solver={suite[:-9]}mine.py")
    assert code == 1
    assert "mine[step=1]: skipped on 1 of 1 problems (no intercept)" in output
    assert "mine.py skipped every problem" in output

    code, output = desk.run("--suite", suite, "--no-intercept", "--threads=1", "--threads=2")
    assert code == 0, output
    status = desk.status()
    assert set(status.dataset) == {"mine[columns=4]"}
    assert status[["solver", "threads", "status"]].to_numpy().tolist() == [
        [solver, threads, "converged"]
        for threads in (1, 2)
        for solver in ("fista[max_iter=10000]", "mine[step=2]")
    ]
    records = list(map(json.loads, desk.results().objective_provenance.unique()))
    assert {(record["threads"], record["n_samples"]) for record in records} == {(1, 17), (2, 17)}


def test_only_the_fastest_rivals_of_each_problem_are_raced(desk):
    fistas = {"fista": {"max_iter": [1001, 1002, 1003]}}
    suite = desk.suite(solver=[fistas], **{"n-repetitions": 1})
    # The reader of its output leaves at once, as in `run | head -1`.
    with desk.start("run", "--suite", suite, "--out", desk.out) as process:
        process.stdout.close()
    assert process.returncode == 0
    assert (desk.out / "index.html").exists()

    published = desk.results()
    order = published.p_solver_max_iter - 1000
    published["time"] = order.where(published.p_obj_reg == 0.5, 4 - order).astype(float)
    published.to_parquet(file := desk.path / "published.parquet")
    arguments = ["--suite", suite, "--rivals", file, "--solver", "matching_pursuit"]
    listed = (
        CliRunner()
        .invoke(main, ["run", *map(str, arguments), "--dry-run"], catch_exceptions=False)
        .output
    )
    assert "Up to 6 curves on 2 problems" in listed
    assert "    fista[max_iter=1002], fista[max_iter=1003], matching_pursuit\n" in listed

    code, output = desk.run(*arguments)
    assert code == 0, output
    left_out = desk.status().query("detail == @LEFT_OUT", local_dict={"LEFT_OUT": LEFT_OUT})
    assert left_out.solver.tolist() == ["fista[max_iter=1003]", "fista[max_iter=1001]"]
    assert desk.results().groupby("objective_name").solver_name.nunique().tolist() == [3, 3]
    desk.assert_nothing_private()


def test_a_file_that_is_edited_during_a_run_does_not_keep_its_name(desk):
    table = pd.DataFrame({"x": [1, 2, 4, 3], "y": [2.5, 1, 7, 3]})
    table.to_csv(file := desk.path / "table.csv", index=False)
    with closing(Worker()) as worker:
        (dataset,) = load(*find("Dataset", {"file": {"path": str(file), "target": "y"}}), worker)
        assert worker.call(hash_data, dataset, 0)
        (2 * table).to_csv(file, index=False)
        with pytest.raises(CallError, match="changed during the run"):
            worker.call(hash_data, dataset, 1)


def test_a_worker_that_floods_its_log_or_is_suspended_stays_within_its_limits():
    flood = "import os, time\nfor _ in range(40): os.write(1, bytes(2**18)); time.sleep(0.02)"
    suspends = (
        f"from {workers.__name__} import *\n"
        f"with time_limit(0.1): os.kill(os.getpid(), {signal.SIGSTOP})"
    )
    with closing(Worker()) as worker:
        worker.call(exec, f"{flood}\ntime.sleep(1)", {})
        assert os.fstat(worker._log.fileno()).st_size < 2 * 2**20
        with pytest.raises(CallError, match="killed inside one call"):
            worker.call(exec, suspends, {})
        assert not worker.alive
