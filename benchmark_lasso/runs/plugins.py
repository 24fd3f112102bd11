"""Find and load plugins with benchopt's loader. Only a worker ever imports one."""

import pickle
import re
import sys
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import click
import joblib
from benchopt.benchmark import Benchmark, _list_parametrized_classes
from benchopt.utils.dynamic_modules import FailedImport, _load_class_from_module, skip_import_ctx
from benchopt.utils.parametrized_name_mixin import _check_patterns, is_matched

from benchmark_lasso.runs.status import Status
from benchmark_lasso.runs.worker import CallError, Worker, explain, time_limit

# One of benchopt's selectors: "name", "name[a=1]", "file.py[a=1]" or {"name": {"a": 1}}.
Selector = str | dict[str, Any]

# Seconds for what is not timed: importing a plugin, or set_objective and warm_up, which compile.
SETUP_LIMIT = 120.0


@dataclass(frozen=True)
class Source:
    """A plugin's file, and the selector that picks its parameters."""

    kind: str  # the class to load: Dataset, Objective or Solver
    name: str
    file: Path
    selector: Selector = field(hash=False)
    shipped: bool


@dataclass(frozen=True)
class Plugin:
    """One plugin with its parameters set, or the reason why it does not load."""

    source: Source
    name: str
    pickled: bytes = b""
    fingerprint: str = ""
    failure: tuple[Status, str] | None = None
    log: str = ""

    def instance(self) -> Any:
        return pickle.loads(self.pickled)


def benchmark_folder() -> Path:
    """Where the shipped plugins are: inside the wheel, or the checkout of an editable install."""
    return Path(str(files("benchmark_lasso") / "benchmark" / "objective.py")).parent


@cache
def open_benchmark(seed: int = 0) -> Benchmark:
    # Its own cache would write beside the plugins, and cannot hold a curve that was cut short.
    return Benchmark(benchmark_folder(), seed=seed, no_cache=True)


def split_file_selector(selector: Selector) -> tuple[Path, str] | None:
    """The file and the bracketed options of ``file.py[a=1]``; None for a plugin's name."""
    match = re.fullmatch(r"(.*\.py)(\[.*\])?", selector) if isinstance(selector, str) else None
    return (Path(match[1]).expanduser(), match[2] or "") if match else None


def find(kind: str, selector: Selector) -> list[Source]:
    """The files that a selector names. Names are read from the source, with no import."""
    if own := split_file_selector(selector):
        file, options = own
        if not file.is_file():
            raise ValueError(f"There is no {kind.lower()} file {file}")
        return [Source(kind, file.stem, file.resolve(), f"*{options}", shipped=False)]
    stubs, sources = _shipped_stubs(kind), []
    parts = [selector] if isinstance(selector, str) else [dict([item]) for item in selector.items()]
    for part in parts:
        part = "*" if part == "all" else part
        name = part if isinstance(part, str) else next(iter(part))
        try:
            matches = [stub for stub in stubs if is_matched(stub.name, [name])]
        except re.error:  # benchopt reads a name as a regular expression
            matches = []
        if not matches:
            choices = ", ".join(stub.name for stub in stubs)
            raise ValueError(f"Unknown {kind.lower()} {name!r}. Choose from: {choices}.")
        sources += [Source(kind, s.name, s._module_filename, part, shipped=True) for s in matches]
    return sources


@cache
def _shipped_stubs(kind: str) -> list[Any]:
    with skip_import_ctx():
        benchmark = Benchmark(benchmark_folder(), no_cache=True)
        if kind == "Objective":
            return [benchmark.get_benchmark_objective()]
        return benchmark.get_solvers() if kind == "Solver" else benchmark.get_datasets()


def load(source: Source, worker: Worker) -> list[Plugin]:
    """Import a plugin in `worker`, and return it once for each combination of its parameters."""
    try:
        loaded = worker.call(_load, source)
    except CallError as error:
        # A plugin that never finishes importing has no slow curve to show: it is broken.
        status = Status.FAILED if error.status == Status.TIMED_OUT else error.status
        failure = status, f"on import: {error.detail}"
        return [Plugin(source, source.name, failure=failure, log=error.log)]
    if isinstance(loaded, str):
        raise ValueError(loaded)
    return loaded


def _load(source: Source) -> list[Plugin] | str:
    """Runs in the worker. A string says what is wrong with the selector."""
    folder = open_benchmark().benchmark_dir
    with time_limit(SETUP_LIMIT):
        plugin_class = _load_class_from_module(folder, source.file, source.kind)
    if isinstance(plugin_class, FailedImport):
        error = plugin_class._exc
        missing = isinstance(error, ModuleNotFoundError)
        failure = Status.NOT_INSTALLED if missing else Status.FAILED, explain(error)
        return [Plugin(source, plugin_class.name, failure=failure, log=plugin_class._tb_to_print)]
    if getattr(plugin_class, "_base_class_name", None) != source.kind:
        raise TypeError(f"{source.kind} must derive from benchopt.Base{source.kind}")
    try:
        selected = _check_patterns([plugin_class], [source.selector], source.kind.lower())
    except (ValueError, click.BadParameter) as error:
        return str(error)
    imports = None if source.shipped else _imported_files()
    return [
        Plugin(source, str(instance), pickle.dumps(instance), joblib.hash((instance, imports)))
        for instance, _ in _list_parametrized_classes(*selected)
    ]


def _imported_files() -> list[tuple[str, int, int]]:
    """Changes when a library behind a user's plugin is edited, rebuilt or upgraded."""
    names = {getattr(module, "__dict__", {}).get("__file__") for module in [*sys.modules.values()]}
    paths = sorted(Path(name) for name in names if isinstance(name, str))
    stats = ((path, path.stat()) for path in paths if path.is_file())
    return [(str(path), stat.st_size, stat.st_mtime_ns) for path, stat in stats]
