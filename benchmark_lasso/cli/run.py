"""``benchmark-lasso run``."""

import shlex
import signal
from dataclasses import replace
from importlib.resources import files
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from benchmark_lasso.cli.data_options import data_options
from benchmark_lasso.cli.report import show_report
lazy from benchmark_lasso.criteria import find_criterion
lazy from benchmark_lasso.report.names import without_folders
lazy from benchmark_lasso.runs.dispatch import new_workers, read_parallel_config
lazy from benchmark_lasso.runs.folder import OutputFolder, claim
lazy from benchmark_lasso.runs.plugins import solver_files, split_file_selector
lazy from benchmark_lasso.runs.progress import Progress, plan, say, troubles
lazy from benchmark_lasso.runs.rivals import Rivals
lazy from benchmark_lasso.runs.schedule import Schedule
lazy from benchmark_lasso.runs.suites import Suite, default_suite, read_suite
lazy from benchmark_lasso.tables.files import load_file
lazy from benchmark_lasso.tables.options import FileOptions

INTERRUPTED = 130
PLANTED = 5
# Seconds. The quick suite's limit suits only its own small designs.
LEAST_TIMEOUT_ON_DATA = 20
_SUITES = sorted(Path(file.name).stem for file in (files(__package__) / "suites").iterdir())
_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command()
@click.option(
    "--suite",
    metavar="NAME",
    help=f"One of {', '.join(_SUITES)}; or a benchopt config file.  [default: quick]",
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
@click.option(
    "--rivals",
    metavar="best|FILE",
    help="Beside --solver, race only each problem's two fastest in the published results, or FILE.",
)
@click.option("--timeout", type=float, metavar="SECONDS", help="Hard limit for each call.")
@click.option("--repetitions", type=click.IntRange(min=1), metavar="N", help="Curves per solver.")
@click.option(
    "--threads",
    multiple=True,
    type=click.IntRange(min=1),
    metavar="N",
    help="Threads for every solver. Repeat it to sweep.  [default: 1]",
)
@click.option(
    "--intercept/--no-intercept", default=None, help="Pose every problem with, or without, one."
)
@click.option(
    "--dataset",
    multiple=True,
    metavar="NAME_OR_FILE.py",
    help="A dataset plugin, in place of the suite's. Repeatable.",
)
@click.option("--data", type=_FILE, help="Your own table, in place of the suite's datasets.")
@data_options
@click.option(
    "--plant",
    type=click.IntRange(min=1),
    metavar="K",
    help=f"With --data and recovery: the size of the planted truth.  [default: {PLANTED}]",
)
@click.option("--parallel-config", type=_FILE, help="benchopt's file for loky, dask or SLURM.")
@click.option("--dry-run", is_flag=True, help="List the work, and do none of it.")
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    help="Folder for the results. Running the same command again resumes.",
)
def run(out: Path | None, parallel_config: Path | None, dry_run: bool, **options: Any) -> None:
    """Race solvers on a suite or on your own data, then write the results and the report."""
    if out is None and not dry_run:
        raise click.UsageError("Missing option '--out'.")
    suite = _chosen_suite(**options)
    rivals = None
    if options["rivals"]:
        name = options["suite"] or default_suite(options["criterion"])
        rivals = Rivals(options["rivals"], name, invited=solver_files(options["solver"]))
    backend = read_parallel_config(parallel_config) if parallel_config else None
    if dry_run or out is None:
        with new_workers() as workers:
            say("\n".join(plan(Schedule(suite, OutputFolder(Path()), workers, rivals=rivals))))
        return
    with claim(out) as folder:
        with new_workers() as workers:
            schedule = Schedule(suite, folder, workers, backend, rivals)
            _run_until_interrupted(schedule)
        if schedule.finished or schedule.has_curves:
            _publish(schedule)
    if not schedule.finished:
        click.echo("Interrupted. Finished curves are kept: the same command resumes.", err=True)
        raise SystemExit(INTERRUPTED)
    if fault := schedule.fault(required=options["solver"]):
        raise click.ClickException(f"{fault}: see {out / 'status.csv'}")


def _chosen_suite(
    suite: str | None,
    criterion: tuple[str, ...],
    reg: tuple[float, ...],
    solver: tuple[str, ...],
    rivals: str | None,
    timeout: float | None,
    repetitions: int | None,
    threads: tuple[int, ...],
    intercept: bool | None,
    dataset: tuple[str, ...],
    data: Path | None,
    plant: int | None,
    file_options: dict[str, Any],
) -> Suite:
    for name in criterion:
        find_criterion(name)
    chosen = read_suite(suite or default_suite(criterion))
    if criterion:
        chosen = chosen.with_criteria(criterion)
    if reg:
        chosen = chosen.with_regs(reg)
    if intercept is not None:
        chosen = chosen.with_parameters(fit_intercept=intercept)
    if plant and not (data and chosen.covers(["recovery"])):
        raise ValueError("--plant needs --data, and --suite recovery or --criterion recovery")
    if data:
        chosen = _on_file(chosen, data, file_options, plant)
    elif file_options:
        raise ValueError(f"--{next(iter(file_options)).replace('_', '-')} needs --data FILE")
    if dataset:
        chosen = replace(chosen, dataset=[*(chosen.dataset if data else ()), *dataset])
    if threads:
        chosen = replace(chosen, threads=threads)
    if timeout is not None:
        chosen = replace(chosen, timeout=timeout)
    if repetitions:
        chosen = replace(chosen, n_repetitions=repetitions)
    return chosen.with_solvers(solver, join=bool(rivals))


def _on_file(suite: Suite, path: Path, options: dict[str, Any], plant: int | None) -> Suite:
    """The suite on a user's file, which is read now so that its faults are told before the run."""
    loaded = load_file(path, FileOptions(**options), needs_target=not plant)
    n_samples, n_features = loaded.X.shape
    notes = dict(loaded.notes)
    plants = [] if loaded.y is None else [0]
    if suite.covers(["recovery"]):
        if plant and plant > n_features:
            raise ValueError(f"--plant {plant} is more than the {n_features} features")
        plants.append(plant or min(PLANTED, max(1, n_features // 2)))
        notes["planted truth"] = f"{plants[-1]} features, drawn afresh at each repetition"
    say(f"{path.name}: {n_samples:,} rows x {n_features:,} features")
    for label, text in notes.items():
        say(f"  {label}: {text}")
    dataset = {"file": {"path": str(path.absolute()), **options, "plant": plants}}
    return replace(suite, dataset=[dataset], timeout=max(suite.timeout, LEAST_TIMEOUT_ON_DATA))


def _run_until_interrupted(schedule: Schedule) -> None:
    """Return early on Ctrl-C, or on the `kill` that a batch system sends."""
    progress = Progress(schedule)
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        schedule.run(progress)
    except KeyboardInterrupt:
        progress.say("")
    finally:
        signal.signal(signal.SIGTERM, previous)


def _publish(schedule: Schedule) -> None:
    archive = schedule.write_results(_public_command())
    if schedule.reused:
        say(f"Reused {schedule.reused} curves that had already been timed.")
    if archive:
        say(f"Moved the earlier results to {archive}")
    for line in troubles(schedule):
        say(line)
    if schedule.has_curves:
        say()
        show_report((schedule.folder.results,), schedule.folder.path)


def _public_command() -> str:
    """The command as typed, with each file cut to its name."""
    context = click.get_current_context()
    words = ["benchmark-lasso", "run"]
    for option in context.command.params:
        name = str(option.name)
        if name == "out" or context.get_parameter_source(name) != ParameterSource.COMMANDLINE:
            continue
        given = context.params[name]
        for value in given if isinstance(given, tuple) else [given]:
            if name in ("solver", "dataset") and (own := split_file_selector(value)):
                value = own[0].name + without_folders(str(own[1])[1:])
            elif name == "dataset":
                value = without_folders(value)
            elif name in ("suite", "rivals") or isinstance(option.type, click.Path):
                value = Path(value).name
            if isinstance(value, bool):
                words.append(option.opts[0] if value else option.secondary_opts[0])
            else:
                words += [option.opts[0], str(value)]
    return shlex.join([*words, "--out", "results"])
