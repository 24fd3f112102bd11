from importlib.resources import files
from pathlib import Path

import pytest
from benchopt.benchmark import Benchmark
from benchopt.utils.run_context import RunContext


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
