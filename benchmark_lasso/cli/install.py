"""``benchmark-lasso install``."""

import click

lazy from benchmark_lasso.plugin.benchopt_hooks import import_failure, load_class
lazy from benchmark_lasso.plugin.environment import NotBuilt
lazy from benchmark_lasso.runs.plugins import Source, benchmark_folder, find


@click.command("install")
@click.argument("solvers", metavar="NAME_OR_FILE.py...", nargs=-1, required=True)
def install(solvers: tuple[str, ...]) -> None:
    """Build the environments of solvers that run in one of their own. `all` takes every one.

    They go into the user's cache, and change nothing in this Python's packages.
    """
    sources = {source.file: source for name in solvers for source in find("Solver", name)}
    failed = []
    for source in sources.values():
        try:
            click.echo(f"{source.name}: {_install(source)}")
        except (OSError, ImportError) as error:
            click.echo(f"{source.name}: {error}", err=True)
            failed.append(source.name)
    if failed:
        raise click.ClickException(f"Could not install {', '.join(failed)}.")


def _install(source: Source) -> str:
    failure = import_failure(load_class(benchmark_folder(), source.file, "Solver"))
    if failure is None:
        return "ready"
    error = failure[0]
    if not isinstance(error, NotBuilt):
        raise ImportError(f"its plugin does not load: {type(error).__name__}: {error}")
    environment = error.environment
    click.echo(f"{source.name}: installing {', '.join(environment.requirements)}")
    environment.build()
    return f"ready, in {environment.prefix}"
