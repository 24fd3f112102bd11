"""What benchopt_hooks.py needs of benchopt, and that no other module needs anything private."""

import ast
import inspect
import pkgutil
import tomllib
from importlib import metadata
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from benchmark_lasso.plugin import benchopt_hooks as hooks

ROOT = Path(__file__).parents[2]
ADVICE = "benchopt has changed {}: bring benchmark_lasso/plugin/benchopt_hooks.py into line"
# What the hooks call or override, and the parameters that each must start with.
PRIVATE = {
    "BaseDataset._get_data": "self",
    "BaseDataset._get_mixin_args": "self",
    "BaseDataset.save_parameters": "self parameters",
    "BaseObjective._get_state": "self",
    "BaseObjective._set_dataset": "self dataset",
    "BaseSolver._inherit_stopping_criterion": "objective",
    "_generate_runs.get_solver_kwargs": "benchmark dataset objective solver n_repetitions max_runs",
    "benchmark._list_parametrized_classes": "classes",
    "parallel_backends.parallel_run": "benchmark run run_kwargs_generator config",
    "runner.FailedRun": "status",
    "utils.dynamic_modules.skip_import_ctx": "skip",
    "utils.parametrized_name_mixin._check_patterns": "all_classes patterns name_type",
    "utils.parametrized_name_mixin._extract_options": "name",
    "utils.run_context.RunContext.attach": "self objective dataset solver",
    "utils.run_context.RunContext.set_run_context": "self objective dataset solver repetition",
}
# A patch takes effect only while this caller looks its name up in its own module.
PATCHED = {
    "runner._run_benchmark": "run_one_to_cvg",
    "benchmark._list_parametrized_classes": "_get_used_parameters",
    "utils.dynamic_modules._reconstruct_class": "_load_class_from_module",
    "cli.helpers.archive.callback": "ARCHIVE_ELEMENTS",
}


def parameters(function):
    return list(inspect.signature(function).parameters)


@pytest.mark.parametrize("name", PRIVATE)
def test_what_is_called_is_still_there(name):
    expected = PRIVATE[name].split()
    found = parameters(pkgutil.resolve_name(f"benchopt.{name}"))
    assert found[: len(expected)] == expected, ADVICE.format(name)


@pytest.mark.parametrize("caller", PATCHED)
def test_what_is_patched_is_still_used(caller):
    used = pkgutil.resolve_name(f"benchopt.{caller}").__code__.co_names
    assert PATCHED[caller] in used, ADVICE.format(caller)


def test_the_curve_loop_takes_benchopts_arguments():
    ours, theirs = map(parameters, (hooks.run_one_to_cvg, hooks._run_one_to_cvg))
    assert ours == theirs, ADVICE.format("run_one_to_cvg")


def test_the_minor_version_is_pinned():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    (allowed,) = [need.specifier for need in map(Requirement, listed) if need.name == "benchopt"]
    major, minor, *_ = metadata.version("benchopt").split(".")
    assert f"{major}.{int(minor) + 1}" not in allowed


def test_no_other_module_imports_benchopts_internals_or_a_mock():
    public = {"benchopt", "benchopt.stopping_criterion"}
    folders = [ROOT / name for name in ("benchmark_lasso", "datasets", "plots", "solvers")]
    for file in (file for folder in folders for file in folder.rglob("*.py")):
        nodes = list(ast.walk(ast.parse(file.read_bytes())))
        modules = {node.module or "" for node in nodes if isinstance(node, ast.ImportFrom)}
        modules |= {a.name for node in nodes if isinstance(node, ast.Import) for a in node.names}
        private = {name for name in modules - public if name.startswith(("benchopt.", "unittest"))}
        assert not private or file.name == "benchopt_hooks.py", file
