"""``benchmark-lasso install``."""

import runpy
from pathlib import Path

import click

lazy from benchmark_lasso.plugin.environment import NotBuilt
lazy from benchmark_lasso.runs.plugins import find


@click.command("install")
@click.argument("solvers", metavar="NAME_OR_FILE.py...", nargs=-1, required=True)
def install(solvers: tuple[str, ...]) -> None:
    """Build the environments of solvers that run in one of their own. `all` takes every one.

    They go into the user's cache, and change nothing in this Python's packages.
    """
    files = {source.file: source.name for name in solvers for source in find("Solver", name)}
    failed = []
    for file, name in files.items():
        try:
            click.echo(f"{name}: {_install(name, file)}")
        except (OSError, ImportError) as error:
            click.echo(f"{name}: {error}", err=True)
            failed.append(name)
    if failed:
        raise click.ClickException(f"Could not install {', '.join(failed)}.")


def _install(name: str, file: Path) -> str:
    try:
        runpy.run_path(str(file))
    except NotBuilt as absent:
        environment = absent.environment
    else:
        return "ready"
    click.echo(f"{name}: installing {', '.join(environment.requirements)}")
    environment.build()
    return f"ready, in {environment.prefix}"
