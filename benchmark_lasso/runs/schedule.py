"""Every (dataset, objective, solver) of a suite: what is left to run, and how each ended."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Any

import joblib

from benchmark_lasso.plugin.threads import thread_count
from benchmark_lasso.report.names import without_folders
from benchmark_lasso.runs.curve import Task, hash_data
from benchmark_lasso.runs.dispatch import Workers, dispatch, this_host
from benchmark_lasso.runs.folder import OutputFolder
from benchmark_lasso.runs.plugins import (
    SETUP_LIMIT,
    Plugin,
    Selector,
    Source,
    find,
    load,
    solver_files,
)
from benchmark_lasso.runs.rivals import LEFT_OUT, Rivals
from benchmark_lasso.runs.status import BROKEN, OF_DATASET, Outcome, Status, most_at_once, summarise
from benchmark_lasso.runs.suites import Suite
from benchmark_lasso.runs.worker import CallError, Worker


@dataclass
class Entry:
    """One solver on one problem."""

    dataset: Plugin
    objective: Plugin
    solver: Plugin
    threads: int
    repetitions: int
    outcomes: dict[int, Outcome] = field(default_factory=dict)

    @property
    def settled(self) -> bool:
        """Whether no repetition is left that is worth its cost."""
        hopeless = any(
            not outcome.points and outcome.status != Status.FAILED
            for outcome in self.outcomes.values()
        )
        return hopeless or len(self.outcomes) == self.repetitions

    def status(self) -> tuple[Status, str]:
        if not self.outcomes:
            return Status.SKIPPED, "the run was interrupted before it"
        return summarise(list(self.outcomes.values()), self.repetitions)

    def row(self) -> dict[str, Any]:
        status, detail = self.status()
        names = dict(
            dataset=self.dataset.name, objective=self.objective.name, solver=self.solver.name
        )
        return names | dict(status=str(status), detail=detail, threads=self.threads)


# Called with an entry, its newest outcome, and what the plugin printed if it broke.
Listener = Callable[[Entry, Outcome, str], None]


class Schedule:
    """Loads a suite's plugins, then runs the curves that `folder` does not already hold."""

    def __init__(
        self,
        suite: Suite,
        folder: OutputFolder,
        workers: Workers,
        parallel_config: dict[str, Any] | None = None,
        rivals: Rivals | None = None,
    ) -> None:
        self.suite, self.folder, self.parallel_config = suite, folder, parallel_config
        self._thread_counts = list(dict.fromkeys(suite.threads or [thread_count()]))
        self.workers = workers
        datasets, objectives, solvers = _load_all(
            self._loader, Dataset=suite.dataset, Objective=suite.objective, Solver=suite.solver
        )
        self.problems = [
            [
                Entry(dataset, objective, solver, threads, suite.n_repetitions)
                for solver in _field(dataset, objective, solvers, rivals)
            ]
            for dataset in datasets
            for objective in objectives
            for threads in self._thread_counts
        ]
        self.entries = [entry for problem in self.problems for entry in problem]
        if not self.entries:
            raise ValueError("Nothing to run: a parameter has an empty list of values")
        self.reused = 0
        self.finished = False
        self._hung_in_setup: set[str] = set()
        self._places: dict[str, tuple[Entry, int]] = {}

    def _loader(self, source: Source) -> Worker:
        return self.workers.of(source, self._thread_counts[0])

    def run(self, listener: Listener) -> None:
        tasks = self._tasks(listener)
        with closing(
            dispatch(tasks, self.workers, self.parallel_config, self.folder.scratch)
        ) as ended:
            for key, outcome, log in ended:
                entry, repetition = self._places[key]
                outcome = _publishable(outcome)
                if outcome.hung_in_setup:
                    self._hung_in_setup.add(entry.solver.name)
                elif outcome.status not in BROKEN:  # a failure is tried again by the next run
                    outcome = self.folder.keep(key, outcome)
                entry.outcomes[repetition] = outcome
                listener(entry, outcome, log)
        self.finished = True

    @property
    def has_curves(self) -> bool:
        return any(outcome.points for outcome in self._outcomes())

    def write_results(self, command: str) -> Path | None:
        """Returns where earlier results were moved, if there were any."""
        outcomes = self._outcomes()
        # One date marks one run, for benchopt and for the report, even if it was resumed.
        date = datetime.fromtimestamp(max((outcome.ended for outcome in outcomes), default=0))
        run_date = {"run_date": date.isoformat()}
        points = [point | run_date for outcome in outcomes for point in outcome.points]
        status = [entry.row() for entry in self.entries]
        archive = self.folder.write_results(points, status, command, most_at_once(outcomes))
        if self.finished:
            # Nothing can see all that a user's solver depends on, such as a program that it calls.
            # So its curves serve to resume an interrupted run, and no later one.
            self.folder.forget(
                key for key, (entry, _) in self._places.items() if not entry.solver.source.shipped
            )
        return archive

    def fault(self, required: Sequence[str]) -> str | None:
        """Why the run is no success. A solver may be missing unless it is among `required`."""
        needed = solver_files(required)
        statuses = [(entry.solver.source.file, entry.status()[0]) for entry in self.entries]
        if broken := sum(status in BROKEN for _, status in statuses):
            return f"{broken} of {len(statuses)} entries failed or crashed"
        if any(status == Status.NOT_INSTALLED and file in needed for file, status in statuses):
            return "A solver that you asked for is not installed"
        for file in needed:
            if all(status == Status.SKIPPED for own, status in statuses if own == file):
                return f"{file.name} skipped every problem"
        return None if self.has_curves else "No solver produced a curve"

    def _outcomes(self) -> list[Outcome]:
        return [outcome for entry in self.entries for _, outcome in sorted(entry.outcomes.items())]

    def _tasks(self, listener: Listener) -> Iterator[tuple[str, Task]]:
        for dataset, problems in groupby(self.problems, key=lambda problem: problem[0].dataset):
            dataset, data_hash = self._opened(dataset)
            for problem in problems:
                for entry in problem:
                    self._rule_out(entry, [dataset, entry.objective, entry.solver], listener)
                yield from self._problem_tasks(problem, data_hash, listener)

    def _problem_tasks(
        self, problem: list[Entry], data_hash: str, listener: Listener
    ) -> Iterator[tuple[str, Task]]:
        # Solvers take turns within a repetition, so that a busy spell slows them all alike.
        for repetition in range(self.suite.n_repetitions):
            for entry in problem:
                if entry.settled:
                    continue
                task = self._task(entry, repetition, data_hash)
                key = self._key(task)
                self._places[key] = entry, repetition
                if outcome := self.folder.recall(key):
                    self.reused += bool(outcome.points)
                    entry.outcomes[repetition] = outcome
                    listener(entry, outcome, "")
                else:
                    yield key, task

    def _opened(self, dataset: Plugin) -> tuple[Plugin, str]:
        """The dataset, with its failure if it gives no data, and the hash of that data."""
        if dataset.failure:
            status, detail = dataset.failure
            return replace(dataset, failure=(status, OF_DATASET + detail)), ""
        try:
            return dataset, self._loader(dataset.source).call(hash_data, dataset, self.suite.seed)
        except CallError as error:
            detail = OF_DATASET + error.detail.removeprefix(OF_DATASET)
            return replace(dataset, failure=(error.status, detail), log=error.log), ""

    def _rule_out(self, entry: Entry, plugins: list[Plugin], listener: Listener) -> None:
        for plugin in plugins:
            if plugin.failure:
                outcome = _publishable(Outcome(*plugin.failure))
                entry.outcomes = dict.fromkeys(range(entry.repetitions), outcome)
                listener(entry, outcome, plugin.log)
                return

    def _task(self, entry: Entry, repetition: int, data_hash: str) -> Task:
        suite = self.suite
        # A solver that hung in its set-up once does not get the long allowance on every problem.
        hung = entry.solver.name in self._hung_in_setup
        setup_limit = suite.timeout if hung else max(SETUP_LIMIT, suite.timeout)
        plugins = entry.dataset, entry.objective, entry.solver
        limits = suite.max_runs, suite.timeout, setup_limit
        return Task(*plugins, repetition, suite.seed, *limits, entry.threads, data_hash)

    def _key(self, task: Task) -> str:
        plugins = [(p.name, p.fingerprint) for p in (task.dataset, task.objective, task.solver)]
        settings = task.repetition, task.seed, task.max_runs, float(task.timeout), task.threads
        # Timings taken on another machine, or side by side, do not stand in for a quiet run here.
        place = self.parallel_config or this_host()
        return joblib.hash((plugins, task.data_hash, settings, place))


def _field(
    dataset: Plugin, objective: Plugin, solvers: list[Plugin], rivals: Rivals | None
) -> list[Plugin]:
    left_out = rivals.left_out(dataset, objective, solvers) if rivals else set()
    skip = Status.SKIPPED, LEFT_OUT
    return [replace(s, failure=skip, log="") if s.name in left_out else s for s in solvers]


def _publishable(outcome: Outcome) -> Outcome:
    """Messages and plugins' parameters can hold private paths, and bytes that are no text."""
    public = cache(lambda text: without_folders(text).encode(errors="backslashreplace").decode())
    points = [
        {
            column: public(str(value)) if isinstance(value, str | Path) else value
            for column, value in point.items()
        }
        for point in outcome.points
    ]
    return replace(outcome, detail=" ".join(public(outcome.detail).split()), points=points)


def _load_all(
    worker_of: Callable[[Source], Worker], **selectors: Sequence[Selector]
) -> list[list[Plugin]]:
    # Every name is looked up before the first import, so that a typing slip is told at once.
    sources = [
        [source for selector in listed for source in find(kind, selector)]
        for kind, listed in selectors.items()
    ]
    return [
        _named_apart([plugin for source in found for plugin in load(source, worker_of(source))])
        for found in sources
    ]


def _named_apart(plugins: list[Plugin]) -> list[Plugin]:
    """Results are grouped by name. A problem given twice runs once; a solver races itself."""
    seen: Counter[str] = Counter()
    if plugins and plugins[0].source.kind != "Solver":
        plugins = list({(plugin.name, plugin.fingerprint): plugin for plugin in plugins}.values())
    named = []
    for plugin in plugins:
        name = without_folders(plugin.name)
        seen[name] += 1
        named.append(replace(plugin, name=name if seen[name] == 1 else f"{name} #{seen[name]}"))
    return named
