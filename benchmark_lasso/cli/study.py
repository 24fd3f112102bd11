"""``benchmark-lasso study``."""

from pathlib import Path

import click
lazy import numpy as np
lazy from matplotlib.figure import Figure

from benchmark_lasso.recovery.studies import STUDIES, load_study
lazy from benchmark_lasso.report.tables import write_csv


@click.command()
@click.argument("name", type=click.Choice(STUDIES, case_sensitive=False))
@click.option(
    "--out",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="Folder for NAME.png and NAME.csv.",
)
@click.option(
    "--trials",
    type=click.IntRange(min=2),
    help="Trials for each setting. By default, as many as the manual's figure has.",
)
@click.option("--seed", type=click.IntRange(min=0), default=0, show_default=True)
def study(name: str, out: Path, trials: int | None, seed: int) -> None:
    """Test a published finding on variable selection, and draw its figure."""
    out.mkdir(parents=True, exist_ok=True)
    module = load_study(name)
    trials = trials or module.TRIALS
    click.echo(f"{name}: {trials:,} trials for each setting, seed {seed}")
    table = module.measure(trials, np.random.default_rng(seed))
    click.echo(f"\n{table.to_string(index=False, float_format='{:.3g}'.format)}")
    click.echo(f"\n{module.conclude(table)}")
    write_csv(table, out / f"{name}.csv")
    figure = Figure(figsize=(8, 3), dpi=100, layout="constrained")
    module.draw(table, figure)
    figure.savefig(out / f"{name}.png")
    click.echo(f"\nFigure: {out / f'{name}.png'}")
