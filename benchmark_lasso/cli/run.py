"""``benchmark-lasso run``."""

import shlex
import signal
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from benchmark_lasso.cli.data_options import data_options
from benchmark_lasso.cli.report import show_report

if TYPE_CHECKING:
    from benchmark_lasso.runs.race import Race
    from benchmark_lasso.runs.suites import Suite

INTERRUPTED = 130
PLANTED = 5
# Seconds. The quick suite's limit suits only its own small designs.
LEAST_TIMEOUT_ON_DATA = 20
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
@click.option("--data", type=_FILE, help="Your own table, in place of the suite's datasets.")
@data_options
@click.option(
    "--plant",
    type=click.IntRange(min=1),
    metavar="K",
    help=f"With --data and recovery: the size of the planted truth.  [default: {PLANTED}]",
)
@click.option("--parallel-config", type=_FILE, help="benchopt's file for loky, dask or SLURM.")
@click.option(
    "--out",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="Folder for the results. Running the same command again resumes.",
)
def run(out: Path, parallel_config: Path | None, **options: Any) -> None:
    """Race solvers on a suite or on your own data, then write the results and the report."""
    from benchmark_lasso.runs.dispatch import new_workers, read_parallel_config
    from benchmark_lasso.runs.folder import claim
    from benchmark_lasso.runs.race import Race

    suite = _chosen_suite(**options)
    backend = read_parallel_config(parallel_config) if parallel_config else None
    with claim(out) as folder:
        with new_workers() as workers:
            race = Race(suite, folder, workers, backend)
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
    data: Path | None,
    plant: int | None,
    file_options: dict[str, Any],
) -> Suite:
    from benchmark_lasso.criteria import find_criterion
    from benchmark_lasso.runs.suites import default_suite, read_suite

    for name in criterion:
        find_criterion(name)
    chosen = read_suite(suite or default_suite(criterion))
    if criterion:
        chosen = chosen.with_criteria(criterion)
    if reg:
        chosen = chosen.with_regs(reg)
    if plant and not (data and chosen.covers(["recovery"])):
        raise ValueError("--plant needs --data, and --suite recovery or --criterion recovery")
    if data:
        chosen = _on_file(chosen, data, file_options, plant)
    elif file_options:
        raise ValueError(f"--{next(iter(file_options)).replace('_', '-')} needs --data FILE")
    if timeout is not None:
        chosen = replace(chosen, timeout=timeout)
    if repetitions:
        chosen = replace(chosen, n_repetitions=repetitions)
    return chosen.with_solvers(solver)


def _on_file(suite: Suite, path: Path, options: dict[str, Any], plant: int | None) -> Suite:
    """The suite on a user's file, which is read now so that its faults are told before the run."""
    from benchmark_lasso.tables.files import load_file
    from benchmark_lasso.tables.options import FileOptions

    loaded = load_file(path, FileOptions(**options), needs_target=not plant)
    n_samples, n_features = loaded.X.shape
    notes = dict(loaded.notes)
    plants = [] if loaded.y is None else [0]
    if suite.covers(["recovery"]):
        if plant and plant > n_features:
            raise ValueError(f"--plant {plant} is more than the {n_features} features")
        plants.append(plant or min(PLANTED, max(1, n_features // 2)))
        notes["planted truth"] = f"{plants[-1]} features, drawn afresh at each repetition"
    click.echo(f"{path.name}: {n_samples:,} rows x {n_features:,} features")
    for label, text in notes.items():
        click.echo(f"  {label}: {text}")
    dataset = {"file": {"path": str(path.absolute()), **options, "plant": plants}}
    return replace(suite, dataset=[dataset], timeout=max(suite.timeout, LEAST_TIMEOUT_ON_DATA))


def _run_until_interrupted(race: Race) -> None:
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


def _publish(race: Race) -> None:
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
    from benchmark_lasso.report.names import without_folders
    from benchmark_lasso.runs.plugins import split_file_selector

    context = click.get_current_context()
    words = ["benchmark-lasso", "run"]
    for option in context.command.params:
        name = str(option.name)
        if name == "out" or context.get_parameter_source(name) != ParameterSource.COMMANDLINE:
            continue
        given = context.params[name]
        for value in given if isinstance(given, tuple) else [given]:
            if name == "solver" and (own := split_file_selector(value)):
                value = own[0].name + without_folders(own[1])
            elif name == "suite" or isinstance(option.type, click.Path):
                value = Path(value).name
            if isinstance(value, bool):
                words.append(option.opts[0] if value else option.secondary_opts[0])
            else:
                words += [option.opts[0], str(value)]
    return shlex.join([*words, "--out", "results"])
