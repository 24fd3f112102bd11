"""The options that say how to read a user's file, shared by `describe` and `run`."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

# Each name is a parameter of the `file` dataset.
_OPTIONS: dict[str, dict[str, Any]] = {
    "target": dict(metavar="COLUMN", help="The column to predict."),
    "exclude": dict(
        metavar="COLUMN",
        multiple=True,
        help="Leave out a column, such as an identifier. Repeatable.",
    ),
    "categorical": dict(
        metavar="COLUMN",
        multiple=True,
        help="One-hot encode a column, whatever it holds. Repeatable.",
    ),
    "drop_missing": dict(
        is_flag=True, default=None, help="Drop the rows with a missing or non-numeric value."
    ),
    "standardize": dict(
        default=None, help="Give the features mean 0 and variance 1.  [default: standardize]"
    ),
    "separator": dict(metavar="CHAR", help="What separates cells: a character, tab or space."),
    "decimal": dict(metavar="[point|comma]", help="The decimal mark, if the file leaves a doubt."),
    "sheet": dict(metavar="NAME", help="The spreadsheet's sheet, if several hold a table."),
    "encoding": dict(metavar="NAME", help="The text's encoding.  [default: utf-8]"),
}


def data_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Add the options to a command, which gets those that were given as `file_options`.

    `{"file": {"path": path, **file_options}}` selects the dataset in benchopt.
    """

    @wraps(command)
    def gather(*args: Any, **kwargs: Any) -> Any:
        values = {name: kwargs.pop(name) for name in _OPTIONS}
        given = {
            name: ",".join(value) if isinstance(value, tuple) else value
            for name, value in values.items()
            if value not in (None, ())
        }
        return command(*args, file_options=given, **kwargs)

    decorated: Callable[..., Any] = gather
    for name, settings in reversed(_OPTIONS.items()):
        flag = f"--{name.replace('_', '-')}"
        if name == "standardize":
            flag += "/--no-standardize"
        decorated = click.option(flag, **settings)(decorated)
    return decorated


def echo_notes(notes: dict[str, str]) -> None:
    width = max(map(len, notes), default=0)
    for label, text in notes.items():
        click.echo(f"{label:<{width}}  {text}")
