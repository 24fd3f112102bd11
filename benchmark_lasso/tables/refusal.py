"""One refusal for all of a file's problems, which ends with the options that settle them."""

import shlex
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any

from benchmark_lasso.tables.options import COLUMN_LISTS, FileOptions

_MOST_LISTED = 100


@dataclass(frozen=True)
class Problem:
    text: str
    remedy: tuple[str, Any] | None = None  # an option and its value


class Doubt(ValueError):
    """Problems that options can settle. A plain ValueError is one that they cannot."""

    def __init__(self, *problems: Problem) -> None:
        self.problems = problems


class Refusal(ValueError):
    """The message ends with `command`, which a caller may replace, and the remedies."""

    def __init__(self, account: str, command: list[str], remedies: list[tuple[str, Any]]) -> None:
        super().__init__(account, command, remedies)
        self.account, self.command, self.remedies = account, command, remedies

    def __str__(self) -> str:
        words = [*self.command, *_as_flags(self.remedies)]
        return f"{self.account}\nThis reads it:\n  {shlex.join(words)}"


def _as_flags(options: Iterable[tuple[str, Any]]) -> list[str]:
    words = []
    for name, value in options:
        flag = name.replace("_", "-")
        if isinstance(value, bool):
            words.append(f"--{flag}" if value else f"--no-{flag}")
        else:
            words += [f"--{flag}", str(value)]
    return words


def read_or_refuse[T](name: str, read: Callable[[FileOptions], T], options: FileOptions) -> T:
    """Each doubt is settled and the data is read again, so the advice has been seen to work."""
    problems: list[Problem] = []
    remedies: dict[tuple[str, Any], None] = {}
    settled = options
    while True:
        try:
            result = read(settled)
        except ValueError as error:
            found = error.problems if isinstance(error, Doubt) else [Problem(str(error))]
        else:
            break
        problems += [problem for problem in found if problem not in problems]
        new = dict.fromkeys(p.remedy for p in found if p.remedy and p.remedy not in remedies)
        if not new:
            raise ValueError(_account(name, problems))
        remedies |= new
        settled = _with(settled, new)
    if not problems:
        return result
    given = [item for item in vars(options).items() if item[1] != getattr(FileOptions, item[0])]
    command = ["benchmark-lasso", "describe", name, *_as_flags(given)]
    raise Refusal(_account(name, problems), command, list(remedies))


def _with(options: FileOptions, remedies: Iterable[tuple[str, Any]]) -> FileOptions:
    for name, value in remedies:
        if name in COLUMN_LISTS and (earlier := getattr(options, name)):
            value = f"{earlier},{value}"
        options = replace(options, **{name: value})
    return options


def _account(name: str, problems: list[Problem]) -> str:
    lines = [problem.text for problem in problems[:_MOST_LISTED]]
    if len(problems) > _MOST_LISTED:
        lines[-1:] = [f"And {len(problems) - _MOST_LISTED:,} more.", problems[-1].text]
    return f"{name}: " + "\n  ".join(lines if len(lines) == 1 else ["Worst first:", *lines])
