"""The options that say how to read a user's file, shared by the commands that take one."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click
from click.core import ParameterSource

from benchmark_lasso.tables.refusal import Refusal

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
    "numeric": dict(
        metavar="COLUMN",
        multiple=True,
        help="Use a column as numbers, even if it looks like an identifier. Repeatable.",
    ),
    "impute": dict(
        is_flag=True, default=None, help="Fill gaps with the median, or with a label of their own."
    ),
    "drop_missing": dict(
        is_flag=True, default=None, help="Drop the rows with a missing or non-numeric value."
    ),
    "standardize": dict(
        default=None, help="Give the features mean 0 and variance 1.  [default: standardize]"
    ),
    "header": dict(default=None, help="Whether the first row holds names, if there is a doubt."),
    "separator": dict(metavar="CHAR", help="What separates cells: a character, tab or space."),
    "decimal": dict(metavar="[point|comma]", help="The decimal mark, if the file leaves a doubt."),
    "sheet": dict(metavar="NAME", help="The sheet, object or archived file, if there are several."),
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
        try:
            return command(*args, file_options=given, **kwargs)
        except Refusal as refusal:
            refusal.command = _typed_command(click.get_current_context())
            raise

    decorated: Callable[..., Any] = gather
    for name, settings in reversed(_OPTIONS.items()):
        flag = f"--{name.replace('_', '-')}"
        if name in ("standardize", "header"):
            flag += f"/--no-{name}"
        decorated = click.option(flag, **settings)(decorated)
    return decorated


def _typed_command(context: click.Context) -> list[str]:
    words = ["benchmark-lasso", str(context.info_name)]
    for parameter in context.command.params:
        if context.get_parameter_source(str(parameter.name)) != ParameterSource.COMMANDLINE:
            continue
        given = context.params[str(parameter.name)]
        flag = parameter.opts[:1] if isinstance(parameter, click.Option) else []
        for value in given if isinstance(given, tuple) else [given]:
            if isinstance(value, bool):
                words += flag if value else parameter.secondary_opts[:1]
            else:
                words += [*flag, str(value)]
    return words


def echo_notes(notes: dict[str, str]) -> None:
    width = max(map(len, notes), default=0)
    for label, text in notes.items():
        click.echo(f"{label:<{width}}  {text}")
