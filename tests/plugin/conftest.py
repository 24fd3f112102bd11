from itertools import count
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import pytest
from benchopt.benchmark import Benchmark
from benchopt.runner import run_benchmark

ROOT = Path(__file__).parents[2]

STORED_DATASET = """
from pathlib import Path

import joblib
from benchopt import BaseDataset


class Dataset(BaseDataset):
    name = "stored"

    def get_data(self):
        return joblib.load(Path(__file__).with_name("data.pkl"))
"""


class Workspace:
    """A benchmark folder with its own cache, and a dataset that knows nothing of caching."""

    def __init__(self, folder):
        self.folder, self.run_numbers = folder, count()
        for name in ("objective.py", "solvers", "datasets"):
            (folder / name).symlink_to(ROOT / name)
        self.dataset = self.write("stored.py", STORED_DATASET)
        rng = np.random.default_rng(0)
        self.X = rng.standard_normal((30, 50)) + rng.standard_normal((30, 1)) + 1
        self.y = self.X[:, :4].sum(axis=1) + rng.standard_normal(30) + 10
        self.store(self.X, self.y)

    def write(self, name, text):
        (self.folder / name).write_text(text)
        return str(self.folder / name)

    def store(self, X, y):
        joblib.dump(dict(X=X, y=y), self.folder / "data.pkl")

    def run(self, *solvers, dataset=None, repetitions=1, max_runs=100, cache=False, **settings):
        settings = dict(criterion="lasso", reg=0.1) | settings
        listed = ",".join(f"{key}={value}" for key, value in settings.items())
        results = run_benchmark(
            self.folder,
            solver_names=list(solvers),
            dataset_names=[dataset or self.dataset],
            objective_filters=[f"Sparse regression[{listed}]"],
            max_runs=max_runs,
            n_repetitions=repetitions,
            plot_result=False,
            no_cache=not cache,
            output_file=f"run_{next(self.run_numbers)}",
        )
        return pd.read_parquet(results)

    def objective(self, **settings):
        return Benchmark(self.folder).get_benchmark_objective().get_instance(**settings)


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path)


@pytest.fixture
def plain_plugin(workspace):
    """Write a proximal-gradient plugin that knows only benchopt and the lasso's contract."""

    def write(name, strategy="iteration", top="", setup="pass", steps="int(stop_val)"):
        return workspace.write(
            f"{name}.py",
            f"""
import numpy as np
from benchopt import BaseSolver
{top}

class Solver(BaseSolver):
    name = "{name}"
    sampling_strategy = "{strategy}"

    def set_objective(self, X, y, lmbd, fit_intercept):
        self.X, self.y, self.lmbd = X, y, lmbd
        {setup}

    def run(self, stop_val):
        X, y = self.X - self.X.mean(axis=0), self.y - self.y.mean()
        step, self.w = np.linalg.norm(X, 2) ** -2, np.zeros(X.shape[1])
        for _ in {steps if strategy == "callback" else f"range({steps})"}:
            w = self.w + step * X.T @ (y - X @ self.w)
            self.w = w - np.clip(w, -step * self.lmbd, step * self.lmbd)

    def get_result(self):
        return dict(beta=np.append(self.w, np.mean(self.y - self.X @ self.w)))
""",
        )

    return write
