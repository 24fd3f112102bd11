"""Every use of benchopt's private API. Its minor version is pinned for this.

tests/plugin/test_hooks.py names what has changed when that version is raised.
"""

import json
import warnings
from collections.abc import Collection
from functools import cache
from pathlib import Path
from typing import Any

from benchopt import BaseDataset, BaseObjective, BaseSolver, benchmark, runner
from benchopt import parallel_backends as parallel_backends
from benchopt._generate_runs import get_solver_kwargs
from benchopt.benchmark import Benchmark
from benchopt.cli import helpers
from benchopt.results.parquet import to_parquet as to_parquet
from benchopt.utils import dynamic_modules, parametrized_name_mixin
from benchopt.utils.pdb_helpers import exception_handler
from benchopt.utils.run_context import RunContext
from benchopt.utils.run_context_mixin import RunContextMixin
from benchopt.utils.sys_info import get_sys_info
from benchopt.utils.terminal_output import TerminalOutput

from .contestant import Entrant, Skipped, Supervisor
from .curve import Curve
from .fingerprint import code_hash, imports_hash
from .siblings import expose_siblings
from .threads import thread_count

# benchopt starts a shell for this, which costs more than most solves.
system_info = cache(get_sys_info)
# What `benchopt archive` leaves out of a benchmark that has a package and plots of its own.
ALSO_ARCHIVED = ["plots/*", "benchmark_lasso", "pyproject.toml", "meson.*", "LICENSE", "Makefile"]

_run_one_to_cvg = runner.run_one_to_cvg
_load_class = dynamic_modules._load_class_from_module
_combinations = benchmark._get_used_parameters


def install() -> None:
    """The patches. benchopt has no public hook for any of them."""
    runner.run_one_to_cvg = run_one_to_cvg
    benchmark._load_class_from_module = dynamic_modules._load_class_from_module = load_class
    benchmark._get_used_parameters = _distinct_combinations
    BaseSolver._get_state = _solver_state
    BaseSolver.__setstate__ = lambda solver, state: None
    helpers.ARCHIVE_ELEMENTS = list(dict.fromkeys(helpers.ARCHIVE_ELEMENTS + ALSO_ARCHIVED))


def _distinct_combinations(plugin_class: Any, *args: Any, **kwargs: Any) -> Any:
    """A parameter that a criterion ignores must not pose its problem twice."""
    combinations = _combinations(plugin_class, *args, **kwargs)
    if not issubclass(plugin_class, FingerprintedObjective):
        return combinations
    return list({str(plugin_class.get_instance(**c)): c for c in combinations}.values())


def _solver_state(solver: BaseSolver) -> dict[str, Any]:
    """benchopt hashes a solver's own file, but not the code that it imports."""
    packages = getattr(solver, "solver_packages", None)
    return {"imports": imports_hash(solver._module_filename), "packages": packages}


class FingerprintedObjective(BaseObjective):
    """An Objective whose cached curves go stale with the data, code and threads.

    benchopt keys its cache on the pickled Objective. It loads the data once, then copies the
    Objective for each repetition through the same state: so the copy knows the data's hash
    before it has seen any data, for a contributed dataset too.
    """

    data_hash: str | None = None

    def ignored_parameters(self) -> Collection[str]:
        return ()

    def __repr__(self) -> str:
        shown = sorted(self._parameters.keys() - set(self.ignored_parameters()))
        return f"{self.name}[{','.join(f'{key}={self._parameters[key]}' for key in shown)}]"

    def repetition_seed(self) -> int:
        return 0 if self._run_context is None else self.get_seed(use_repetition=True)

    def dataset_notes(self) -> dict[str, str]:
        return getattr(self._dataset, "notes", None) or {}

    def _set_dataset(self, dataset: BaseDataset) -> tuple[bool, str | None]:
        """benchopt gives a dataset no way to skip itself, and ends the whole run if one raises."""
        if hasattr(dataset, "skip_reason") and (reason := dataset.skip_reason()):
            return True, reason
        return super()._set_dataset(_initialised(dataset))

    def _get_state(self) -> dict[str, Any]:
        return {"data": self.data_hash, "code": code_hash(), "threads": thread_count()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.data_hash = state["data"]


class PublishingDataset(BaseDataset):
    """A dataset whose parameters are published in another form than they were given.

    benchopt uses `_parameters` both to publish a dataset and to rebuild it in another process.
    Here it holds the published form, and the user's own values travel beside it.
    """

    def public_form(self, parameters: dict[str, Any]) -> dict[str, Any]:
        return parameters

    def save_parameters(self, **parameters: Any) -> None:
        super().save_parameters(**parameters)
        self.given: dict[str, Any] = self._parameters
        self.shown = self.public_form(self.given)
        self._parameters: dict[str, Any] = self.shown

    def _get_mixin_args(self) -> tuple[Any, ...]:
        return (*super()._get_mixin_args()[:2], self.given)


def _initialised[P](plugin: P) -> P:
    """The public benchmark's plugins define `__init__`, and do not call benchopt's."""
    if not hasattr(plugin, "_used_seed"):
        RunContextMixin.__init__(plugin)
    return plugin


# Timing


def run_one_to_cvg(
    benchmark: Any,
    dataset: Any,
    objective: Any,
    solver: Any,
    repetition: int,
    meta: dict[str, Any],
    timeout: float | None,
    max_runs: int,
    force: bool = False,
    terminal: Any = None,
    run_context: Any = None,
) -> tuple[list[dict[str, Any]], tuple[str, ...], str, str]:
    """What `benchopt run` calls, and caches, for each curve."""
    if not isinstance(objective, FingerprintedObjective):
        return _run_one_to_cvg(**locals())
    run_context.attach(objective, dataset, solver)
    key = meta["dataset_name"], meta["objective_name"], meta["solver_name"]
    meta = meta | system_info()
    with exception_handler(terminal, pdb=run_context.pdb) as handled:
        try:
            skip, reason = objective._set_dataset(dataset)
            if skip:
                raise Skipped(reason)
            points, handled.status = draw_curve(
                objective, solver, meta, timeout, max_runs, Supervisor(), terminal
            )
        except Skipped as skipped:
            return [], key, "skip", str(skipped)
    if handled.status in runner.FAILURE_STATUS:
        raise runner.FailedRun(handled.status)
    if points and (reason := points[-1]["objective_unranked"]):
        warnings.warn(f"{solver} is not ranked: it {reason}.", stacklevel=1)
    return points, key, handled.status, ""


def draw_curve(
    objective: Any,
    solver: Any,
    meta: dict[str, Any],
    timeout: float | None,
    max_runs: int,
    supervisor: Supervisor,
    terminal: Any = None,
) -> tuple[list[dict[str, Any]], str]:
    """The rows of benchopt's table, and benchopt's word for how the curve ended."""
    solver._inherit_stopping_criterion(objective)
    key = meta["dataset_name"], meta["objective_name"], meta["solver_name"]

    def new_rule(instance: Any) -> Any:
        return solver._stopping_criterion.get_runner_instance(
            solver=instance, max_runs=max_runs, terminal=terminal, run_key=key
        )

    def score(result: dict[str, Any]) -> dict[str, Any]:
        (scores,) = objective(result)
        if packages := getattr(solver, "solver_packages", None):
            record = json.loads(scores["objective_provenance"]) | {"solver_packages": packages}
            scores["objective_provenance"] = json.dumps(record)
        return scores

    curve = Curve(entrant(solver, timeout, supervisor), objective.get_objective, score, new_rule)
    points = curve.draw(*key[:2])
    return [meta | point for point in points], curve.ending


def entrant(solver: Any, timeout: float | None, supervisor: Supervisor) -> Entrant:
    def new_solver() -> Any:
        instance = _initialised(solver.get_instance(**solver._parameters))
        instance._run_context = solver._run_context
        return instance

    return Entrant(str(solver), new_solver, solver._solver_strategy, timeout, supervisor)


# What `benchmark-lasso run` needs in order to go without benchopt's own loop


def dataset_data(dataset: Any, seed: int) -> dict[str, Any]:
    """The data of the first repetition."""
    RunContext().set_run_context(None, _initialised(dataset), None, 0, seed)
    return dataset._get_data()


def give_dataset(objective: Any, dataset: Any, repetition: int, seed: int) -> None:
    RunContext().set_run_context(objective, dataset, None, repetition, seed)
    skip, reason = objective._set_dataset(dataset)
    if skip:
        raise Skipped(reason or "")


def enter(folder: Benchmark, objective: Any, solver: Any, repetition: int) -> dict[str, Any]:
    """Bring a solver to an objective that has its data. Returns the columns that name them."""
    dataset = objective._dataset
    (arguments,) = get_solver_kwargs(
        folder, dataset, objective, solver, 1, 1, terminal=TerminalOutput()
    )
    RunContext().set_run_context(objective, dataset, solver, repetition, folder.seed)
    return arguments["meta"] | {"idx_rep": repetition} | system_info()


def load_class(folder: Path, file: Path, kind: str) -> Any:
    """A plugin's class, or a stand-in for it if `import_failure` has one."""
    file = Path(file).resolve()
    if not file.is_relative_to(Path(folder).resolve() / f"{kind.lower()}s") and kind != "Objective":
        expose_siblings(file)
    return _load_class(folder, file, kind)


def import_failure(plugin_class: Any) -> tuple[BaseException, str] | None:
    """The exception and its traceback."""
    failed = isinstance(plugin_class, dynamic_modules.FailedImport)
    return (plugin_class._exc, plugin_class._tb_to_print) if failed else None


def plugin_files(folder: Path, kind: str) -> dict[Path, str]:
    """The name in each of a benchmark's files, read from the source with no import."""
    with dynamic_modules.skip_import_ctx():
        found = Benchmark(folder, no_cache=True)
        if kind == "Objective":
            stubs = [found.get_benchmark_objective()]
        else:
            stubs = found.get_solvers() if kind == "Solver" else found.get_datasets()
    return {stub._module_filename: stub.name for stub in stubs}


def instances(plugin_class: Any, selector: Any, kind: str) -> list[Any]:
    """One for each combination of parameters that the selector picks."""
    selected = parametrized_name_mixin._check_patterns([plugin_class], [selector], kind.lower())
    return [instance for instance, _ in benchmark._list_parametrized_classes(*selected)]


def name_matches(name: str, selector: str) -> bool:
    return parametrized_name_mixin.is_matched(name, [selector])


def selector_parameters(selector: str) -> dict[str, Any]:
    return parametrized_name_mixin._extract_options(selector)[2]
