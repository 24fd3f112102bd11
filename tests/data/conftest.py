from importlib.resources import files
from pathlib import Path

import pytest
from benchopt.benchmark import Benchmark
from benchopt.utils.run_context import RunContext

from benchmark_lasso.tables.files import load_file
from benchmark_lasso.tables.options import FileOptions


@pytest.fixture(scope="session")
def plugin_folder():
    return Path(str(files("benchmark_lasso") / "benchmark" / "objective.py")).parent


@pytest.fixture(scope="session")
def dataset(plugin_folder):
    """Make a dataset plugin as benchopt would, for one repetition of one solver."""
    classes = {plugin.name: plugin for plugin in Benchmark(plugin_folder).get_datasets()}

    def make(name, repetition=0, solver="a", **parameters):
        instance = classes[name].get_instance(**parameters)
        RunContext().set_run_context("objective", instance, solver, repetition, base_seed=0)
        return instance

    return make


@pytest.fixture
def read(tmp_path):
    """Load text or bytes as a user's file, with the numbers left as they are."""

    def load(content, name="table.csv", **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return load_file(path, FileOptions(**{"target": "y", "standardize": False} | options))

    return load
