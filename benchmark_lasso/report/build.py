"""Write a report: the page, its tables and its figures."""

from collections.abc import Sequence
from pathlib import Path

from benchmark_lasso.report.analysis import analyse
from benchmark_lasso.report.csv_tables import csv_tables
from benchmark_lasso.report.figures import as_pdfs
from benchmark_lasso.report.files import read_file
from benchmark_lasso.report.latex import latex_tables
from benchmark_lasso.report.leaderboards import as_text
from benchmark_lasso.report.page import render_page
from benchmark_lasso.report.selection import Selection, file_names, select
from benchmark_lasso.report.tables import as_csv
from benchmark_lasso.report.writing import write_together


def write_report(
    results_files: Sequence[Path],
    out: Path,
    selection: Selection | None = None,
    figure_size: tuple[float, float] | None = None,
    link: str | None = None,
) -> str:
    """Write the page, its tables and its figures in ``out``; return the leaderboards as text."""
    paths, out = list(map(Path, results_files)), Path(out)
    chosen = select(list(map(read_file, paths)), file_names(paths), selection or Selection())
    analysis = analyse(*chosen)
    files: dict[str, str | bytes] = {
        **{name: as_csv(table) for name, table in csv_tables(analysis).items()},
        **{f"figures/{name}": pdf for name, pdf in as_pdfs(analysis, figure_size).items()},
        **{f"latex/{name}": table for name, table in latex_tables(analysis)},
    }
    files["index.html"] = render_page(analysis, list(files), link)
    for name in files:
        (out / name).parent.mkdir(parents=True, exist_ok=True)
    write_together({out / name: content for name, content in files.items()})
    return as_text(analysis)
