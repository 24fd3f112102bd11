"""``benchmark-lasso report``."""

from pathlib import Path
from typing import Any

import click

lazy from benchmark_lasso.report.build import write_report
lazy from benchmark_lasso.report.selection import Selection
lazy from benchmark_lasso.runs.progress import say


def _web_address(_context: click.Context, _option: click.Parameter, url: str | None) -> str | None:
    if url is not None and not url.startswith(("https://", "http://")):
        raise click.BadParameter("it must start with https:// or http://")
    return url


@click.command()
@click.argument(
    "results",
    nargs=-1,
    required=True,
    metavar="RESULTS.parquet...",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
)
@click.option(
    "--solver", "solvers", multiple=True, metavar="NAME", help="Keep this solver. Repeatable."
)
@click.option(
    "--problem",
    "problems",
    multiple=True,
    metavar="WORDS",
    help="Keep the problems whose names hold all these words. Repeatable.",
)
@click.option(
    "--rename",
    "renames",
    multiple=True,
    nargs=2,
    metavar="OLD NEW",
    help="Show a solver under another name. Repeatable.",
)
@click.option(
    "--side-by-side",
    multiple=True,
    metavar="NAME",
    help="Race this solver's results from each file against each other. Repeatable.",
)
@click.option(
    "--figure-size",
    nargs=2,
    type=click.FloatRange(1, 200),
    metavar="WIDTH HEIGHT",
    help="Of each page of the PDF figures, in inches.",
)
@click.option(
    "--link", metavar="URL", callback=_web_address, help="The project's address, for the page."
)
@click.option(
    "--out",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="Folder for the page, the tables and the figures.",
)
def report(
    results: tuple[Path, ...],
    out: Path,
    figure_size: tuple[float, float] | None,
    link: str | None,
    **chosen: Any,
) -> None:
    """Build the report from results files, those of a plain `benchopt run` included."""
    show_report(results, out, selection=Selection(**chosen), figure_size=figure_size, link=link)


def show_report(results: tuple[Path, ...], out: Path, **options: Any) -> None:
    """Write the report, then print its leaderboard and where to find it."""
    say(write_report(results, out, **options))
    say(f"\nReport: {out / 'index.html'}")
