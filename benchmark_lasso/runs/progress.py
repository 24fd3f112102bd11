"""What a run prints while it goes."""

import os
import shutil
import sys
import textwrap
from collections import Counter

import click

from benchmark_lasso.runs.rivals import LEFT_OUT
from benchmark_lasso.runs.schedule import Entry, Schedule
from benchmark_lasso.runs.status import BROKEN, OF_DATASET, Outcome, Status, is_of_other_criterion


class Progress:
    """A line for each finished problem, each fault once, and on a terminal a live count."""

    def __init__(self, schedule: Schedule) -> None:
        self._unfinished = {self.name(problem[0]): problem for problem in schedule.problems}
        self._total = len(schedule.problems)
        self._told: set[tuple[str, str]] = set()
        self._live = sys.stdout.isatty()

    def __call__(self, entry: Entry, outcome: Outcome, log: str) -> None:
        name = self.name(entry)
        culprit, detail = _culprit(entry, outcome.detail)
        if outcome.status in BROKEN and (culprit, detail) not in self._told:
            self._told.add((culprit, detail))
            where = f" on {name}" if culprit == entry.solver.name else ""
            self.say(f"{culprit} {outcome.status}{where}: {detail}")
            if log:
                self.say(indented_log(log))
        problem = self._unfinished.get(name)
        if problem is None:
            return
        number = f"[{self._total - len(self._unfinished) + 1}/{self._total}]"
        if all(other.settled for other in problem):
            self._unfinished.pop(name, None)
            counts = Counter(other.status()[0] for other in problem)
            tally = ", ".join(f"{counts[status]} {status}" for status in Status if counts[status])
            self.say(f"{number} {name}: {tally}")
        elif self._live:
            done = sum(o.repetitions if o.settled else len(o.outcomes) for o in problem)
            line = f"{number} {done}/{entry.repetitions * len(problem)} curves of {name}"
            say(f"\r\033[K{line[: shutil.get_terminal_size().columns - 1]}", nl=False)

    def say(self, message: str) -> None:
        say(f"\r\033[K{message}" if self._live else message)

    @staticmethod
    def name(entry: Entry) -> str:
        threads = f" on {entry.threads} threads" if entry.threads > 1 else ""
        return f"{entry.dataset.name} {entry.objective.name}{threads}"


def say(message: str = "", nl: bool = True) -> None:
    """Print. The run goes on when the reader of a pipe leaves, since its results are files."""
    try:
        click.echo(message.encode(errors="backslashreplace").decode(), nl=nl)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def indented_log(log: str, lines: int = 12) -> str:
    """The part of a plugin's output that names the line at fault."""
    if (start := max(log.rfind("Fatal Python error"), log.rfind("Stack (most recent"))) >= 0:
        shown = log[start:].splitlines()[:5]  # these list the innermost call first
    else:
        shown = log.splitlines()[-lines:]
    return textwrap.indent("\n".join(shown), "    | ", lambda _: True)


def _culprit(entry: Entry, detail: str) -> tuple[str, str]:
    if detail.startswith(OF_DATASET):
        return f"The dataset {entry.dataset.name}", detail.removeprefix(OF_DATASET)
    return entry.solver.name, detail


def troubles(schedule: Schedule) -> list[str]:
    """A line for each solver or dataset, and each reason for which it gave no ranked answer."""
    details: dict[tuple[str, Status, str], dict[str, str]] = {}
    for entry in schedule.entries:
        status, detail = entry.status()
        if status not in (Status.CONVERGED, Status.STALLED) and entry.outcomes:
            culprit, detail = _culprit(entry, detail)
            reason = detail if status == Status.SKIPPED else ""
            details.setdefault((culprit, status, reason), {})[Progress.name(entry)] = detail
    raced = {e.solver.name for e in schedule.entries if e.status()[0] != Status.SKIPPED}
    return [
        f"{culprit}: {status} on {len(listed)} of {len(schedule.problems)} problems "
        f"({next(iter(listed.values()))})"
        for (culprit, status, reason), listed in details.items()
        if reason != LEFT_OUT
        # A suite lists its solvers once for all its criteria, and each takes those that it solves.
        and not (culprit in raced and is_of_other_criterion(reason))
    ]


def plan(schedule: Schedule) -> list[str]:
    """What a run would do."""
    lines, absent, entries = [], {}, 0
    for problem in schedule.problems:
        solvers = [entry.solver for entry in problem]
        ready = [solver.name for solver in solvers if not solver.failure]
        lines += [Progress.name(problem[0]), f"    {', '.join(ready)}"]
        entries += len(ready)
        for plugin in (problem[0].dataset, *solvers):
            if plugin.failure and plugin.failure[1] != LEFT_OUT:
                absent[plugin.name] = ": ".join([plugin.name, *plugin.failure])
    suite = schedule.suite
    return [
        *lines,
        *absent.values(),
        f"Up to {entries * suite.n_repetitions} curves on {len(schedule.problems)} problems, with "
        f"{suite.timeout:g} s for a call. A solver skips a criterion that it does not solve.",
    ]
