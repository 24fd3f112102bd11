"""The ``benchmark-lasso`` command: parse, call, print.

Each module here that defines a click command of its own name is a subcommand. They import
the numerical stack lazily, so that ``--help`` answers at once.
"""

import pkgutil
from importlib import import_module
from typing import Any

import click


def _discover_commands() -> list[click.Command]:
    modules = {
        found.name: import_module(f"{__name__}.{found.name}")
        for found in pkgutil.iter_modules(__path__)
    }
    candidates = (getattr(module, name, None) for name, module in modules.items())
    return [command for command in candidates if isinstance(command, click.Command)]


class _Commands(click.Group):
    """Shows bad input, which the package raises as ValueError or OSError, without a traceback."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly when the reader of a pipe leaves
        except (ValueError, OSError) as error:
            raise click.ClickException(str(error)) from error


@click.group(
    cls=_Commands,
    commands=_discover_commands(),
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="benchmark_lasso")
def main() -> None:
    """Race lasso and Dantzig solvers to a certified optimum, and compare variable selectors."""
