"""``benchmark-lasso run``."""

import shlex
import signal
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from benchmark_lasso.cli.report import show_report

if TYPE_CHECKING:
    from benchmark_lasso.runs.race import Race
    from benchmark_lasso.runs.suites import Suite

INTERRUPTED = 130
_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command()
@click.option(
    "--suite",
    metavar="NAME",
    help="quick (the default), full, speed, path, dantzig, sqrt, constrained, ridge, recovery, "
    "or a benchopt config file.",
)
@click.option("--criterion", multiple=True, metavar="NAME", help="Run this criterion. Repeatable.")
@click.option(
    "--reg",
    multiple=True,
    type=float,
    metavar="X",
    help="Penalty, as lambda / lambda_max for the lasso and Dantzig. Repeatable.",
)
@click.option(
    "--solver",
    multiple=True,
    metavar="NAME_OR_FILE.py",
    help="Names choose the solvers; files alone join those of the suite. Repeatable.",
)
@click.option("--timeout", type=float, metavar="SECONDS", help="Hard limit for each curve.")
@click.option("--repetitions", type=click.IntRange(min=1), metavar="N", help="Curves per solver.")
@click.option("--parallel-config", type=_FILE, help="benchopt's file for loky, dask or SLURM.")
@click.option(
    "--out",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="Folder for the results. Running the same command again resumes.",
)
def run(out: Path, parallel_config: Path | None, **options: Any) -> None:
    """Race solvers on a suite or on your own data, then write the results and the report."""
    from benchmark_lasso.runs.dispatch import WORKERS, read_parallel_config
    from benchmark_lasso.runs.folder import claim
    from benchmark_lasso.runs.race import Race

    suite = _chosen_suite(**options)
    backend = read_parallel_config(parallel_config) if parallel_config else None
    with claim(out) as folder:
        with WORKERS:
            race = Race(suite, folder, backend)
            _run_until_interrupted(race)
        if race.finished or race.has_curves:
            _publish(race)
    if not race.finished:
        click.echo("Interrupted. Finished curves are kept: the same command resumes.", err=True)
        raise SystemExit(INTERRUPTED)
    if fault := race.fault(required=options["solver"]):
        raise click.ClickException(f"{fault}: see {out / 'status.csv'}")


def _chosen_suite(
    suite: str | None,
    criterion: tuple[str, ...],
    reg: tuple[float, ...],
    solver: tuple[str, ...],
    timeout: float | None,
    repetitions: int | None,
) -> "Suite":
    from benchmark_lasso.criteria import find_criterion
    from benchmark_lasso.runs.suites import default_suite, read_suite

    for name in criterion:
        find_criterion(name)
    chosen = read_suite(suite or default_suite(criterion))
    if criterion:
        chosen = chosen.with_criteria(criterion)
    if reg:
        chosen = chosen.with_regs(reg)
    if timeout is not None:
        chosen = replace(chosen, timeout=timeout)
    if repetitions:
        chosen = replace(chosen, n_repetitions=repetitions)
    return chosen.with_solvers(solver)


def _run_until_interrupted(race: "Race") -> None:
    """Return early on Ctrl-C, or on the `kill` that a batch system sends."""
    from benchmark_lasso.runs.progress import Progress

    progress = Progress(race)
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        race.run(progress)
    except KeyboardInterrupt:
        progress.say("")
    finally:
        signal.signal(signal.SIGTERM, previous)


def _publish(race: "Race") -> None:
    from benchmark_lasso.runs.progress import troubles

    archive = race.write_results(_public_command())
    if race.reused:
        click.echo(f"Reused {race.reused} curves that had already been timed.")
    if archive:
        click.echo(f"Moved the earlier results to {archive}")
    for line in troubles(race):
        click.echo(line)
    if race.has_curves:
        click.echo()
        show_report((race.folder.results,), race.folder.path)


def _public_command() -> str:
    """The command as typed, with each file cut to its name."""
    from benchmark_lasso.runs.plugins import split_file_selector

    context = click.get_current_context()
    words = ["benchmark-lasso", "run"]
    for option in context.command.params:
        name = str(option.name)
        if name == "out" or context.get_parameter_source(name) != ParameterSource.COMMANDLINE:
            continue
        for value in context.params[name] if option.multiple else [context.params[name]]:
            if name == "solver" and (own := split_file_selector(value)):
                value = own[0].name + own[1]
            elif name == "suite" or isinstance(option.type, click.Path):
                value = Path(value).name
            words += [option.opts[0]] if value is True else [option.opts[0], str(value)]
    return shlex.join([*words, "--out", "results"])
