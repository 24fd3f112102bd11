"""``benchmark-lasso describe``: how a file is read, and what its design is like."""

from pathlib import Path
from typing import Any

import click

from benchmark_lasso.cli.data_options import data_options, echo_notes
lazy from benchmark_lasso.criteria.design import CentredData
lazy from benchmark_lasso.tables.files import load_file
lazy from benchmark_lasso.tables.options import FileOptions
lazy from benchmark_lasso.theory.diagnostics import describe_design


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@data_options
def describe(file: Path, file_options: dict[str, Any]) -> None:
    """Show how FILE is read, and what its design is like.

    FILE is a text table, a spreadsheet, Parquet, Feather, ARFF, Stata, R, MATLAB, NumPy or LIBSVM.
    """
    loaded = load_file(file, FileOptions(**file_options))
    X, y = loaded.X, loaded.y
    assert y is not None
    n_samples, n_features = X.shape
    lambda_max = CentredData(X, y, fit_intercept=True).lambda_max
    lines = {
        "shape": f"{n_samples:,} rows x {n_features:,} features",
        **loaded.notes,
        "lambda_max": f"{lambda_max:.6g} (with an intercept; alpha = {lambda_max / n_samples:.6g})",
        **describe_design(X),
    }
    echo_notes(lines)
