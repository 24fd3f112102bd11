"""One refusal for all of a file's problems, which ends with the options that settle them."""

import shlex
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from benchmark_lasso.tables.options import COLUMN_LISTS, FileOptions

_MOST_LISTED = 100

type Remedy = tuple[str, Any]  # an option and its value
type Problems = dict[str, Remedy | None]  # by what the user is told, worst first


class Doubt(ValueError):
    """Problems that options can settle. A plain ValueError is one that they cannot."""

    def __init__(self, problems: Problems) -> None:
        self.problems = problems


class Refusal(ValueError):
    """The message ends with `command`, which a caller may replace, and the remedies."""

    def __init__(self, account: str, command: list[str], remedies: list[Remedy]) -> None:
        super().__init__(account, command, remedies)
        self.account, self.command, self.remedies = account, command, remedies

    def __str__(self) -> str:
        words = [*self.command, *_as_flags(self.remedies)]
        return f"{self.account}\nThis reads it:\n  {shlex.join(words)}"


def _as_flags(options: Iterable[Remedy]) -> list[str]:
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
    problems: Problems = {}
    remedies: list[Remedy] = []
    while True:
        try:
            result = read(_with(options, remedies))
        except ValueError as error:
            found = error.problems if isinstance(error, Doubt) else {str(error): None}
        else:
            break
        problems |= found
        new = dict.fromkeys(r for r in found.values() if r and r not in remedies)
        if not new:
            raise ValueError(_account(name, problems))
        remedies += new
    if not problems:
        return result
    given = [item for item in vars(options).items() if item[1] != getattr(FileOptions, item[0])]
    command = ["benchmark-lasso", "describe", name, *_as_flags(given)]
    raise Refusal(_account(name, problems), command, remedies)


def _with(options: FileOptions, remedies: Iterable[Remedy]) -> FileOptions:
    for name, value in remedies:
        if name in COLUMN_LISTS and (earlier := getattr(options, name)):
            value = f"{earlier},{value}"
        options = replace(options, **{name: value})
    return options


def _account(name: str, problems: Problems) -> str:
    lines = list(problems)
    if len(lines) > _MOST_LISTED:
        lines[_MOST_LISTED - 1 : -1] = [f"And {len(lines) - _MOST_LISTED:,} more."]
    return f"{name}: " + "\n  ".join(lines if len(lines) == 1 else ["Worst first:", *lines])
