"""``benchmark-lasso report``."""

from pathlib import Path

import click


@click.command()
@click.argument(
    "results",
    nargs=-1,
    required=True,
    metavar="RESULTS.parquet...",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
)
@click.option(
    "--out",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="Folder for the page, the tables and the figures.",
)
def report(results: tuple[Path, ...], out: Path) -> None:
    """Build the report from results files, those of a plain `benchopt run` included."""
    show_report(results, out)


def show_report(results: tuple[Path, ...], out: Path) -> None:
    """Write the report, then print its leaderboard and where to find it."""
    from benchmark_lasso.report.build import write_report

    click.echo(write_report(results, out))
    click.echo(f"\nReport: {out / 'index.html'}")
