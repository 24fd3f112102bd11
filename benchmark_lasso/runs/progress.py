"""What a run prints while it goes."""

import shutil
import sys
import textwrap
from collections import Counter

import click

from benchmark_lasso.runs.race import Entry, Race
from benchmark_lasso.runs.status import BROKEN, Outcome, Status


class Progress:
    """A line for each finished problem, each fault once, and on a terminal a live count."""

    def __init__(self, race: Race) -> None:
        self._unfinished = {self._name(problem[0]): problem for problem in race.problems}
        self._total = len(race.problems)
        self._told: set[tuple[str, str]] = set()
        self._live = sys.stdout.isatty()

    def __call__(self, entry: Entry, outcome: Outcome, log: str) -> None:
        name = self._name(entry)
        if outcome.status in BROKEN and (entry.solver.name, outcome.detail) not in self._told:
            self._told.add((entry.solver.name, outcome.detail))
            self.say(f"{entry.solver.name} {outcome.status} on {name}: {outcome.detail}")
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
            click.echo(f"\r\033[K{line[: shutil.get_terminal_size().columns - 1]}", nl=False)

    def say(self, message: str) -> None:
        click.echo(f"\r\033[K{message}" if self._live else message)

    @staticmethod
    def _name(entry: Entry) -> str:
        return f"{entry.dataset.name} {entry.objective.name}"


def indented_log(log: str, lines: int = 12) -> str:
    """The part of a plugin's output that names the line at fault."""
    if (start := max(log.rfind("Fatal Python error"), log.rfind("Timeout ("))) >= 0:
        shown = log[start:].splitlines()[:5]  # these list the innermost call first
    else:
        shown = log.splitlines()[-lines:]
    return textwrap.indent("\n".join(shown), "    | ", lambda _: True)


def troubles(race: Race) -> list[str]:
    """A line for each solver and each way in which it fell short of an answer."""
    details: dict[tuple[str, Status], list[str]] = {}
    for entry in race.entries:
        status, detail = entry.status()
        if status in (*BROKEN, Status.TIMED_OUT, Status.NOT_INSTALLED):
            details.setdefault((entry.solver.name, status), []).append(detail)
    return [
        f"{solver}: {status} on {len(listed)} of {len(race.problems)} problems ({listed[0]})"
        for (solver, status), listed in details.items()
    ]
