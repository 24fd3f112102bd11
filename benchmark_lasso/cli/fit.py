"""``benchmark-lasso fit``: which of a table's variables predict its target, and how surely."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import click

from benchmark_lasso.cli.data_options import data_options, echo_notes
from benchmark_lasso.recovery.methods import METHODS
lazy from benchmark_lasso.recovery.answer import find_answer, target_notes
lazy from benchmark_lasso.report.answer import (
    CSV_FILE,
    PAGE_FILE,
    as_text,
    check_folder,
    write_answer,
)
lazy from benchmark_lasso.tables.files import load_file
lazy from benchmark_lasso.tables.options import FileOptions

DEFAULT_METHOD = "adaptive-lasso"


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@data_options
@click.option(
    "--method",
    type=click.Choice(list(METHODS)),
    default=DEFAULT_METHOD,
    show_default=True,
    metavar="NAME",
    help=f"How to select: {', '.join(METHODS)}.",
)
@click.option(
    "--keep", metavar="COLUMN", multiple=True, help="Leave a column unpenalised. Repeatable."
)
@click.option(
    "--seed",
    type=click.IntRange(0, 2**32 - 1),
    default=0,
    metavar="N",
    help="Draws the rows for stability, p-values and held-out error.",
)
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    required=True,
    metavar="DIR",
    help="Where to write coefficients.csv and index.html.",
)
def fit(
    file: Path, file_options: dict[str, Any], method: str, keep: Sequence[str], seed: int, out: Path
) -> None:
    """Find which variables of FILE predict the target, how large their effects are, and how sure.

    Coefficients are in the table's own units.
    """
    standardize = file_options.pop("standardize", True)
    table = load_file(file, FileOptions(**file_options, standardize=False))
    rows, features = table.X.shape
    shape = {"shape": f"{rows:,} rows x {features:,} features"}
    echo_notes(shape | table.public_notes | target_notes(table))
    check_folder(out, file)
    answer = find_answer(
        table,
        file.name,
        method,
        keep=keep,
        standardize=standardize,
        seed=seed,
        progress=_progress,
    )
    write_answer(answer, out)
    click.echo(f"\n{as_text(answer)}\nWrote {out / CSV_FILE} and {out / PAGE_FILE}")


def _progress(stage: str, steps: Sequence[Any]) -> Iterator[Any]:
    """A bar on a terminal, and elsewhere the stage's name."""
    with click.progressbar(steps, label=f"{stage:<14}", file=sys.stderr, width=30) as bar:
        yield from bar
