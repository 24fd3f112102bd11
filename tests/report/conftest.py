"""Simulated results, in the layout that benchopt writes, and a browser with no network."""

import json
import os
import shutil
from contextlib import contextmanager

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import sync_playwright

from benchmark_lasso.plugin.benchopt_hooks import to_parquet
from benchmark_lasso.report.analysis import analyse
from benchmark_lasso.report.build import write_report
from benchmark_lasso.report.files import read_file
from benchmark_lasso.report.selection import Selection, file_names, select


class Simulator:
    def __init__(self, folder, seed=0):
        self.folder = folder
        self.rng = np.random.default_rng(seed)

    @staticmethod
    def objective(criterion="lasso", reg=0.1):
        return f"Sparse regression[criterion={criterion},fit_intercept=True,reg={reg}]"

    def row(self, dataset, solver, repetition, criterion, date="2026-01-01", reg=0.1, **facts):
        provenance = {
            "format_version": 2,
            "packages": {"numpy": "2.0.0"},
            "blas": "openblas 0.3",
            "threads": 1,
            "cpu": "Test CPU",
            "machine": "m1",
            "data_hash": "d1",
            "n_samples": 100,
            "n_features": 300,
            "cores": 8,
            "memory": 16 * 2**30,
            "system": "Linux 6.1 x86_64",
        }
        return {
            "dataset_name": dataset,
            "objective_name": self.objective(criterion, reg),
            "solver_name": solver,
            "p_obj_criterion": criterion,
            "idx_rep": repetition,
            "sampling_strategy": "Iteration",
            "run_date": date,
            "time_limit": 8.0,
            "solver_description": f"How {solver} works.\n\nDetails.",
            "objective_provenance": json.dumps(provenance | facts),
        }

    def curves(
        self,
        solver,
        seconds,
        dataset="a",
        criterion="lasso",
        repetitions=5,
        noise=0.03,
        levels=(1.0, 5e-4, 5e-7, 0.0),
        load=1,
        unranked="",
        **facts,
    ):
        """Points at even steps in time; with the default levels, 1e-6 is met after `seconds`.

        With a `load` above 1, other work makes each call take that many times as long.
        """
        rows = []
        for repetition in range(repetitions):
            row = self.row(dataset, solver, repetition, criterion, **facts)
            jitter = np.exp(noise * self.rng.standard_normal(len(levels)))
            for step, level in enumerate(levels):
                time = seconds * (step + 1) / 3 * jitter[step]
                scores = dict(suboptimality=level, busy=load > 1, unranked=unranked)
                scores |= dict(cpu_time=time, peak_memory=1e9 * seconds)
                scores = {f"objective_{name}": value for name, value in scores.items()}
                rows.append(row | dict(stop_val=step, time=load * time) | scores)
        return rows

    def selections(self, method, skill, n_samples=100, repetitions=20, fresh=True):
        """A method that finds each of 5 true variables with a chance that grows with n."""
        dataset = f"simulated[design=independent,n_features=300,n_samples={n_samples}]"
        rows = []
        for repetition in range(repetitions):
            found = self.rng.binomial(5, 1 - (1 - skill) ** (n_samples / 100))
            false = self.rng.poisson(4 * (1 - skill))
            facts = {"n_samples": n_samples, "data_hash": f"{n_samples}-{repetition * fresh}"}
            rows.append(
                self.row(dataset, method, repetition, "recovery", **facts)
                | {
                    "stop_val": 1,
                    "time": 0.01,
                    "objective_support_size": found + false,
                    "objective_power": found / 5,
                    "objective_false_discovery_proportion": false / max(found + false, 1),
                    "objective_sign_recovery": float(found == 5 and false == 0),
                    "objective_rho2": self.rng.exponential(2 / skill),
                }
            )
        return rows

    def held_out(self, method, error, dataset="bundled[design=diabetes]"):
        return [
            self.row(dataset, method, repetition, "recovery")
            | {"stop_val": 1, "time": 0.01, "objective_support_size": 6 + repetition}
            | {"objective_held_out_error": error + 0.01 * repetition}
            for repetition in range(3)
        ]

    def status(self, solver, status, dataset="a", detail="", criterion="lasso", threads=1):
        entry = dict(dataset=dataset, objective=self.objective(criterion), solver=solver)
        return entry | dict(status=status, detail=detail, threads=threads)

    def save(self, rows, name="results.parquet", status=None, **run):
        """With `status`, as `benchmark-lasso run` stores it; without, as plain benchopt does."""
        run = {"format_version": 2, "command": "benchmark-lasso run", "workers": 1} | run
        metadata = None if status is None else {"benchmark_lasso": run | {"status": status}}
        to_parquet(pd.DataFrame(rows), self.folder / name, metadata)
        return self.folder / name

    def mixed(self):
        """Two races and a recovery track, with a stall, a skip, a crash and awkward names."""
        dataset = """</script><script>window.ran=1</script> "été" =1+1 $x^{$ & <b>b</b>"""
        solver = "=<img src=x onerror='window.ran=1'>"
        rows = []
        for name, scale in (("a", 1), (dataset, 20), ("file[path=/home/ann/My data/x.csv]", 5)):
            rows += self.curves("quick", 1e-4 * scale, name) + self.curves(solver, scale / 50, name)
            rows += self.curves("stuck", 1e-3 * scale, name, levels=(1, 0.1, 0.1, 0.1))
            rows += self.curves("simplex", 1e-2 * scale, name, "dantzig")
        rows += self.curves("dense", 1e-3) + self.curves("recalls", 1e-6, unranked="remembers")
        for reg, seconds in ((0.1, 3e-3), (0.01, 2e-2)):
            notes = {"imputed": "<b>dose</b>: 2", "columns left out": "id (an identifier)"}
            facts = dict(dataset="digits", reg=reg, data_notes=notes, noise=0.2)
            rows += self.curves("native", seconds, **facts) + self.curves("quick", 1e-2, **facts)
        for n_samples in (50, 100, 200):
            rows += self.selections("sharp", 0.9, n_samples) + self.selections(
                "dull", 0.5, n_samples
            )
        rows += self.held_out("sharp", 0.4) + self.held_out("dull", 0.6)
        status = [
            self.status("dense", "skipped", dataset, "needs a dense X"),
            self.status("absent", "not installed"),
            self.status("dense", "timed out"),
            self.status("broken", "crashed", detail="@SUM(1) in '/home/ann/code/broken.py'"),
        ]
        command = "benchmark-lasso run --data /home/ann/x.csv --target '<i>y</i>'"
        return self.save(rows, status=status, command=command), dataset, solver


@pytest.fixture
def sim(tmp_path):
    return Simulator(tmp_path)


@pytest.fixture(scope="session")
def mixed_report(tmp_path_factory):
    out = tmp_path_factory.mktemp("report")
    results, dataset, solver = Simulator(out).mixed()
    text = write_report([results], out, link="https://example.org/project")
    return dict(out=out, results=results, text=text, dataset=dataset, solver=solver)


@pytest.fixture
def analysed(sim):
    """Analyse results files, or the rows of one."""

    def run(*sources, selection=None, **options):
        paths = [sim.save(s, **options) if isinstance(s, list) else s for s in sources]
        files = list(map(read_file, paths))
        return analyse(*select(files, file_names(paths), selection or Selection()))

    return run


@pytest.fixture(scope="module")
def browser():
    found = map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))
    executable = next(filter(None, found), None)
    if executable is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable, args=["--disable-gpu"])


@pytest.fixture(scope="module")
def opened(browser):
    """Opens a page, which must raise no error. Only benchopt's may ask for remote files."""

    @contextmanager
    def open_page(path, query="", stand_ins=None, width=1280, **options):
        faults = []

        def answer(route):
            if stand_ins is None:
                faults.append(route.request.url)
            known = (stand_ins or {}).items()
            route.fulfill(body="".join(text for name, text in known if name in route.request.url))

        page = browser.new_page(viewport={"width": width, "height": 800}, **options)
        page.set_default_timeout(90_000)  # the machine may be busy
        page.route(lambda url: url.startswith("http"), answer)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.goto(path.as_uri() + query)
        yield page
        assert page.evaluate("window.ran") is None
        assert faults == []
        page.close()

    return open_page
