"""Find and load plugins with benchopt's loader. Only a worker ever imports one."""

import pickle
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import benchopt
import click
import joblib

from benchmark_lasso.plugin import benchopt_hooks
from benchmark_lasso.plugin.benchopt_hooks import Benchmark
from benchmark_lasso.runs.status import Status
from benchmark_lasso.runs.worker import CallError, Worker, explain, time_limit

# One of benchopt's selectors: "name", "name[a=1]", "file.py[a=1]" or {"name": {"a": 1}}.
Selector = str | dict[str, Any]

# Seconds for importing a plugin, and for a set-up: either may compile.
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


def split_file_selector(selector: Selector) -> tuple[Path, Selector] | None:
    """The file in ``file.py[a=1]`` or ``{"file.py": {"a": 1}}``, and a selector of its options."""
    name = selector if isinstance(selector, str) else next(iter(selector))
    match = re.fullmatch(r"(.*\.py)(\[.*\])?", name)
    if not match:
        return None
    options = f"*{match[2] or ''}" if isinstance(selector, str) else {"*": selector[name]}
    return Path(match[1]).expanduser(), options


def single_selectors(selector: Selector) -> list[Selector]:
    return [selector] if isinstance(selector, str) else [dict([item]) for item in selector.items()]


def find(kind: str, selector: Selector) -> list[Source]:
    """The files that a selector names. Names are read from the source, with no import."""
    return [source for part in single_selectors(selector) for source in _find(kind, part)]


def solver_files(selectors: Sequence[Selector]) -> set[Path]:
    return {source.file for selector in selectors for source in find("Solver", selector)}


def _find(kind: str, selector: Selector) -> list[Source]:
    if own := split_file_selector(selector):
        file, options = own
        if not file.is_file():
            raise ValueError(f"There is no {kind.lower()} file {file}")
        return [Source(kind, file.stem, file.resolve(), options, shipped=False)]
    selector = "*" if selector == "all" else selector
    wanted = selector if isinstance(selector, str) else next(iter(selector))
    shipped = _shipped(kind)
    try:
        found = [
            file for file, name in shipped.items() if benchopt_hooks.name_matches(name, wanted)
        ]
    except re.error:  # benchopt reads a name as a regular expression
        found = []
    if not found:
        choices = ", ".join(shipped.values())
        raise ValueError(f"Unknown {kind.lower()} {wanted!r}. Choose from: {choices}.")
    return [Source(kind, shipped[file], file, selector, shipped=True) for file in found]


@cache
def _shipped(kind: str) -> dict[Path, str]:
    return benchopt_hooks.plugin_files(benchmark_folder(), kind)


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
        plugin_class = benchopt_hooks.load_class(folder, source.file, source.kind)
    if failed := benchopt_hooks.import_failure(plugin_class):
        error, log = failed
        status = Status.NOT_INSTALLED if isinstance(error, ModuleNotFoundError) else Status.FAILED
        return [Plugin(source, plugin_class.name, failure=(status, explain(error)), log=log)]
    if not issubclass(plugin_class, getattr(benchopt, f"Base{source.kind}")):
        raise TypeError(f"{source.kind} must derive from benchopt.Base{source.kind}")
    try:
        instances = benchopt_hooks.instances(plugin_class, source.selector, source.kind)
    except (ValueError, click.BadParameter) as error:
        return str(error)
    # The same hash that keys benchopt's own cache.
    return [Plugin(source, str(one), pickle.dumps(one), joblib.hash(one)) for one in instances]
